package loopedit_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/internal/testkit/cfgtest/looptest"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
	"github.com/loopopt/loopopt/utils/loopedit"
)

// check tries an edit on the loops of random programs. Scalar evolution is asked about all loops beforehand,
// so that what it keeps is verified too.
func check(t *testing.T, edit func(e loopedit.Editor, l *loopinfo.Loop) bool) {
	looptest.Check(t, nil, looppass.Pass{
		Name: "edit",
		Run: func(c *looppass.Context, l *loopinfo.Loop) (passmgr.Preserved, error) {
			e := loopedit.For(c, l.Func())
			for _, each := range e.Loops.Preorder() {
				e.Evolution.BackedgeCount(each)
			}
			if c.KeepsForms(); !l.IsSimplified() || l.Func().NumBlocks() > 40 || !edit(e, l) {
				return passmgr.Unchanged(), nil
			}
			return loopedit.Preserved(), nil
		},
	})
}

func TestVersion(t *testing.T) {
	check(t, func(e loopedit.Editor, l *loopinfo.Loop) bool {
		version, err := e.Version(l, l.Func().Params()[1], loopedit.Copy{Suffix: ".v"})
		if err == nil {
			require.Equal(t, l.NumBlocks(), version.NumBlocks())
			require.Same(t, l.Parent(), version.Parent())
		}
		return err == nil
	})
}

func TestVersionsCopyWhatIsReached(t *testing.T) {
	check(t, func(e loopedit.Editor, l *loopinfo.Loop) bool {
		if loopedit.CanCopy(l) != nil {
			return false
		}
		cond := l.Func().Params()[1]
		taken := func(term *ir.Instr) *ir.Block {
			if term.Op() == ir.OpCondBr && term.Cond() == ir.Value(cond) {
				return term.Succ(0)
			}
			return nil
		}
		e.Versions(l, []loopedit.Case{{Taken: taken}}, func(b *ir.Builder, entries []*ir.Block) {
			b.CondBr(b.Freeze(cond), entries[0], entries[1])
		})
		return true
	})
}

func TestSplitRange(t *testing.T) {
	check(t, func(e loopedit.Editor, l *loopinfo.Loop) bool {
		n := l.Func().Params()[0]
		trips := ir.Before(l.Preheader().Terminator()).Binary(ir.OpAnd, n, ir.NewInt(n.Type(), 3))
		if _, err := e.SplitRange(l, trips, loopedit.Copy{Suffix: ".first"}); err != nil {
			trips.Erase()
			return false
		}
		return true
	})
}

func TestGuard(t *testing.T) {
	check(t, func(e loopedit.Editor, l *loopinfo.Loop) bool {
		return e.Guard(l, l.Func().Context().Bool(true), func(phi *ir.Instr) ir.Value { return ir.Zero(phi.Type()) }) == nil
	})
}

func TestBuild(t *testing.T) {
	check(t, func(e loopedit.Editor, l *loopinfo.Loop) bool {
		t32 := l.Func().Params()[0].Type()
		r := loopedit.Range{From: ir.Zero(t32), To: ir.NewInt(t32, 1), Step: ir.NewInt(t32, 1), While: ir.SLT}
		built := e.Build(l.Header().Terminator(), "i", r)
		require.Same(t, l, built.Parent())
		require.Equal(t, 1, e.Evolution.BackedgeCount(built.Loop).Trips())
		return true
	})
}

func TestFoldBranches(t *testing.T) {
	check(t, func(e loopedit.Editor, l *loopinfo.Loop) bool { return e.FoldBranches(l) })
}
