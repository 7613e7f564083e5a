package simplifycfg_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/exprtest"
	"github.com/loopopt/loopopt/interp"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/cse"
	"github.com/loopopt/loopopt/transforms/dce"
	"github.com/loopopt/loopopt/transforms/instsimplify"
	"github.com/loopopt/loopopt/transforms/mem2reg"
	"github.com/loopopt/loopopt/transforms/simplifycfg"
	"github.com/loopopt/loopopt/utils/cloning"
)

// tangle returns a function of short blocks with random edges, irreducible loops included, whose variables
// live in stack slots. A jump backwards counts down, so that it ends.
func tangle(seed uint64) string {
	const variables = 3
	r := rand.New(rand.NewPCG(seed, 0))
	blocks, temps := 3+r.IntN(12), 0
	var out strings.Builder
	define := func(format string, args ...any) string {
		temps++
		fmt.Fprintf(&out, "  %%t%d = %s\n", temps, fmt.Sprintf(format, args...))
		return fmt.Sprintf("%%t%d", temps)
	}
	variable := func() string { return fmt.Sprintf("%%v%d", r.IntN(variables)) }
	load := func() string { return define("load i2, ptr %s", variable()) }
	out.WriteString("declare void @use(i2)\ndefine i2 @f(i2 %a0, i2 %a1, i2 %a2) {\n  %fuel = alloca i8\n  store i8 6, ptr %fuel\n")
	for v := range variables {
		fmt.Fprintf(&out, "  %%v%d = alloca i2\n  store i2 %%a%[1]d, ptr %%v%[1]d\n", v)
	}
	out.WriteString("  br label %b0\n")
	for b := range blocks {
		ahead := func() string { return fmt.Sprintf("label %%b%d", min(blocks, b+1+r.IntN(4))) }
		fmt.Fprintf(&out, "b%d:\n", b)
		switch r.IntN(6) {
		case 0, 1:
			fmt.Fprintf(&out, "  store i2 %d, ptr %s\n", r.IntN(4), variable())
		case 2:
			fmt.Fprintf(&out, "  store i2 %s, ptr %s\n", define("add i2 %s, %s", load(), load()), variable())
		case 3:
			fmt.Fprintf(&out, "  call void @use(i2 %s)\n", load())
		}
		switch kind := r.IntN(24); {
		case kind == 0:
			out.WriteString("  unreachable\n")
		case kind < 4:
			left := define("sub i8 %s, 1", define("load i8, ptr %%fuel"))
			fmt.Fprintf(&out, "  store i8 %s, ptr %%fuel\n", left)
			fmt.Fprintf(&out, "  br i1 %s, label %%b%d, %s\n", define("icmp sgt i8 %s, 0", left), r.IntN(b+1), ahead())
		case kind < 8:
			first := r.IntN(3)
			fmt.Fprintf(&out, "  switch i2 %s, %s [ i2 %d, %s i2 %d, %s ]\n", load(), ahead(), first, ahead(), first+1, ahead())
		case kind < 18:
			cond := define("icmp %s i2 %s, %d", []string{"eq", "ne", "ult", "sgt"}[r.IntN(4)], load(), r.IntN(4))
			fmt.Fprintf(&out, "  br i1 %s, %s, %s\n", cond, ahead(), ahead())
		default:
			fmt.Fprintf(&out, "  br %s\n", ahead())
		}
	}
	fmt.Fprintf(&out, "b%d:\n", blocks)
	fmt.Fprintf(&out, "  ret i2 %s\n}\n", load())
	return out.String()
}

// checkTangle returns the number of inputs on which a random function was compared, and of blocks removed.
func checkTangle(t *testing.T, seed uint64) (inputs, removed int) {
	pipelines := [][]passmgr.Pass{
		{mem2reg.Pass, simplifycfg.Pass},
		{simplifycfg.Pass, cse.Pass, mem2reg.SROAPass, instsimplify.Pass, simplifycfg.Pass, dce.Pass},
		{mem2reg.Pass, passmgr.With(simplifycfg.Pass, "no-keep-loops;hoist-common-insts;switch-range-to-icmp;bonus-inst-threshold=3")},
	}
	source := tangle(seed)
	f := exprtest.MustParse(source)
	original := cloning.Snapshot(f, nil)
	pipeline, err := passmgr.NewPipeline(nil, pipelines[seed%3]...)
	require.NoError(t, err)
	require.NoError(t, pipeline.Run(context.Background(), f.Module(), passmgr.Config{Jobs: 1, VerifyEach: true}), source)
	result, err := interp.Compare(context.Background(), original, f, interp.CompareOptions{Seed: seed, Trials: 40})
	require.NoError(t, err)
	if result.Mismatch != nil {
		t.Fatalf("seed %d: %v\n%s\n%s", seed, result.Mismatch, source, text.String(f.Module()))
	}
	return result.Agreed, original.NumBlocks() - f.NumBlocks()
}

func TestRandomControlFlowKeepsItsMeaning(t *testing.T) {
	const seeds = 300
	var inputs, removed int
	for seed := range uint64(seeds) {
		i, r := checkTangle(t, seed)
		inputs, removed = inputs+i, removed+r
	}
	require.Greater(t, inputs, 20*seeds)
	require.Greater(t, removed, 3*seeds)
}

func FuzzControlFlow(f *testing.F) {
	f.Fuzz(func(t *testing.T, seed uint64) { checkTangle(t, seed) })
}
