package ssaupdate_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/internal/testkit/cfgtest"
	"github.com/loopopt/loopopt/internal/testkit/property"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/ssaupdate"
)

func ExampleUpdater() {
	f, b := cfgtest.Parse("entry -> then join; then -> join; join -> exit; exit ->")
	i32 := f.Context().Int(32)
	u := ssaupdate.New(domtree.New(f))
	u.Reset(i32, "x")
	u.Define(b["entry"], ir.NewInt(i32, 1))
	u.Define(b["then"], ir.NewInt(i32, 2))

	phi := u.AtEnd(b["exit"]).(*ir.Instr)
	fmt.Println(phi.Op(), phi.Name(), "in", phi.Block().Name(), "with", phi.NumOperands(), "entries")
	// Output: phi x in join with 2 entries
}

// Each store to a slot gets a copy of its value to stand for it, and each load is rewritten as a use.
func TestPromotingSlotsKeepsMeaning(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		r := cfgtest.Source(t)
		f := cfgtest.Program(r, 2+r.IntN(40))
		check, i32 := cfgtest.Observe(t, f), f.Context().Int(32)
		u := ssaupdate.New(domtree.New(f))
		for _, slot := range slices.Collect(f.Entry().Instrs()) {
			if slot.Op() != ir.OpAlloca {
				continue
			}
			u.Reset(i32, "v")
			var reads []*ir.Instr
			for b := range f.Blocks() {
				var last ir.Value = ir.Poison(i32)
				defined := false
				for in := range b.Instrs() {
					switch {
					case in.Address() != ir.Value(slot):
					case in.Op() == ir.OpStore:
						last, defined = ir.Before(in).Add(in.Operand(0), ir.Zero(i32)), true
						u.Define(b, last)
						in.Erase()
					default:
						read := ir.Before(in).Add(last, ir.Zero(i32))
						if in.ReplaceWith(read); !defined {
							reads = append(reads, read)
						}
					}
				}
			}
			for _, read := range reads {
				u.RewriteUse(read.OperandUse(0))
			}
			for _, phi := range u.Phis() {
				require.True(t, phi.HasUses())
			}
		}
		check()
	})
}

func TestDebugRecordsCauseNoPhi(t *testing.T) {
	for _, used := range []bool{false, true} {
		f, b := cfgtest.Parse("entry -> left right; left -> join; right -> join; join ->")
		x, end := f.Params()[0], b["join"].Terminator()
		left, right := ir.Before(b["left"].Terminator()).Add(x, x), ir.Before(b["right"].Terminator()).Mul(x, x)
		record := f.NewDebugRecord(ir.RecordValue, left)
		end.AddDebugRecord(record)
		if used {
			ir.Before(end).Add(left, x)
		}
		u := ssaupdate.New(domtree.New(f))
		u.Reset(x.Type(), "v")
		u.Define(b["left"], left)
		u.Define(b["right"], right)
		u.RewriteAllUses(left)
		if used {
			require.Same(t, u.Phis()[0], record.Operand(0))
		} else {
			require.Empty(t, u.Phis())
			require.Same(t, ir.Poison(x.Type()), record.Operand(0))
		}
	}
}

func TestWithinFindsTheJoinsBelowTop(t *testing.T) {
	f, b := cfgtest.Parse("entry -> top out; top -> left right; left -> join; right -> join; join -> top out; out ->")
	i32 := f.Context().Int(32)
	u := ssaupdate.New(domtree.New(f))
	u.Reset(i32, "v")
	u.Within(b["top"])
	u.Define(b["left"], ir.NewInt(i32, 1))
	u.Define(b["right"], ir.NewInt(i32, 2))
	merged := u.AtEnd(b["join"])
	require.Same(t, b["join"].First(), merged)
	require.Len(t, u.Phis(), 1)
}

func TestLadderGetsPhisOnlyWhereTheyAreNeeded(t *testing.T) {
	const rungs = 100
	graph := "entry -> l0 r0"
	for i := range rungs {
		graph += fmt.Sprintf("; l%d -> l%d r%[2]d; r%[1]d -> l%[2]d r%[2]d", i, i+1)
	}
	f, b := cfgtest.Parse(graph + fmt.Sprintf("; l%d ->; r%[1]d ->", rungs))
	x := f.Params()[0]
	left, right := ir.Before(b["l0"].Terminator()).Add(x, x), ir.Before(b["r0"].Terminator()).Mul(x, x)
	user := ir.Before(b["l30"].Terminator()).Add(left, x)
	u := ssaupdate.New(domtree.New(f))
	u.Reset(x.Type(), "v")
	u.Define(b["l0"], left)
	u.Define(b["r0"], right)
	u.RewriteAllUses(left)
	require.Same(t, b["l30"].First(), user.Operand(0))
	require.Len(t, u.Phis(), 2*30-1)

	// A later question gets the joins that the first had no use for.
	last := u.AtEnd(b["l100"])
	require.Same(t, b["l100"].First(), last)
	require.Len(t, u.Phis(), 2*rungs-1)
}
