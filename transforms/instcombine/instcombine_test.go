package instcombine_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/internal/testkit/exprtest"
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/interp"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/ir/verify"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/instcombine"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/cloning"
)

var rounds = flag.Int("rounds", 4, "mutants of each example, and hundreds of random functions")

func printed(t *testing.T, f *ir.Function) string {
	var b strings.Builder
	require.NoError(t, text.PrintFunction(&b, f))
	return b.String()
}

// checkRefines runs the pass on each function of a module, and compares it with what it was. It returns how many
// functions changed.
func checkRefines(t *testing.T, m *ir.Module, seed uint64) (changed int) {
	registry, err := passmgr.NewRegistry(passmgr.Plugin{Passes: []passmgr.Pass{instcombine.Pass}})
	require.NoError(t, err)
	pipeline, err := registry.Parse("instcombine", nil)
	require.NoError(t, err)
	var functions, originals []*ir.Function
	for f := range m.Functions() {
		if !f.IsDeclaration() {
			functions, originals = append(functions, f), append(originals, cloning.Snapshot(f, new(cloning.Map)))
		}
	}
	require.NoError(t, pipeline.Run(t.Context(), m, passmgr.Config{Jobs: 1}))
	for i, f := range functions {
		before, after := printed(t, originals[i]), printed(t, f)
		if before == after {
			continue
		}
		changed++
		require.NoError(t, verify.Function(f), before)
		result, err := interp.Compare(t.Context(), originals[i], f, interp.CompareOptions{Seed: seed, Trials: 64})
		require.NoError(t, err)
		if result.Mismatch != nil {
			t.Errorf("%v\n%s\nbecame\n%s", result.Mismatch, before, after)
		}
	}
	return changed
}

// mutate changes some constants, flags, predicates and opcodes, so that rules meet what they almost match.
func mutate(f *ir.Function, random *rand.Rand) {
	for in := range f.Instrs() {
		op := in.Op()
		if op == ir.OpGEP || op == ir.OpSwitch || op == ir.OpAlloca || in.Type().IsVoid() || in.Type().Scalar().IsFloat() {
			continue
		}
		for i, v := range in.Operands() {
			if k, ok := ir.IntValue(v); ok && random.IntN(3) == 0 {
				near := []int64{k.Int64() - 1, k.Int64() + 1, -k.Int64(), 0, 1, -1, 1 << random.IntN(8), random.Int64()}
				in.SetOperand(i, ir.NewInt(v.Type(), near[random.IntN(len(near))]))
			}
		}
		if op != ir.OpFCmp && random.IntN(2) == 0 {
			in.SetFlags(ir.Flags(random.Uint32()) & op.AllowedFlags() & ir.PoisonFlags &^ ir.FastMath)
		}
		if op == ir.OpICmp && random.IntN(2) == 0 {
			in.SetPredicate(ir.EQ + ir.Predicate(random.IntN(int(ir.SLE-ir.EQ)+1)))
		}
		if twin, ok := twins[op]; ok && random.IntN(5) == 0 {
			other := f.NewInstr(twin, in.Type())
			for _, v := range in.Operands() {
				other.AddOperand(v)
			}
			in.ReplaceWith(ir.Before(in).Insert(other).With(in.Flags() & twin.AllowedFlags()))
		}
	}
}

var twins = map[ir.Opcode]ir.Opcode{
	ir.OpAdd: ir.OpSub, ir.OpSub: ir.OpAdd, ir.OpAnd: ir.OpOr, ir.OpOr: ir.OpAnd, ir.OpMul: ir.OpShl, ir.OpShl: ir.OpMul,
	ir.OpLShr: ir.OpAShr, ir.OpAShr: ir.OpLShr, ir.OpUDiv: ir.OpSDiv, ir.OpSDiv: ir.OpUDiv, ir.OpURem: ir.OpSRem,
	ir.OpSRem: ir.OpURem, ir.OpZExt: ir.OpSExt, ir.OpSExt: ir.OpZExt,
}

func TestMutantsOfTheExamplesAreRefined(t *testing.T) {
	for _, name := range []string{"arithmetic", "bits", "compare", "select"} {
		source, err := os.ReadFile(filepath.Join("../../test/instcombine", name+".ll"))
		require.NoError(t, err)
		changed := 0
		for seed := range uint64(*rounds) {
			m, random := irtest.Parse(t, string(source)), rand.New(rand.NewPCG(seed, 0))
			for f := range m.Functions() {
				if !f.IsDeclaration() && !loopinfo.MayHaveLoops(f) { // a mutant may never end
					mutate(f, random)
				}
			}
			changed += checkRefines(t, m, seed)
		}
		require.Greater(t, changed, 10**rounds, name)
	}
}

func TestRandomFunctionsAreRefined(t *testing.T) {
	changed := 0
	for seed := range uint64(100 * *rounds) {
		f := exprtest.Function(seed)
		// Without its back edge the function ends on every input.
		latch := f.LastBlock().Prev()
		cfgedit.BranchTo(latch, f.LastBlock())
		changed += checkRefines(t, f.Module(), seed)
	}
	require.Greater(t, changed, 50**rounds)
}
