package fold_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/internal/testkit/exprtest"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/utils/fold"
)

// checkReplacements runs a random function on all inputs, and returns how many instructions were simplified.
func checkReplacements(t *testing.T, seed uint64) int {
	f := exprtest.Function(seed)
	dom := domtree.New(f)
	replacements := map[*ir.Instr][]ir.Value{}
	for in := range f.Instrs() {
		for _, folder := range []fold.Folder{{}, {Dom: dom}} {
			if v := folder.Simplify(in); v != nil {
				require.True(t, dom.DominatesInstr(v, in), "seed %d", seed)
				replacements[in] = append(replacements[in], v)
			}
		}
	}
	exprtest.RunAll(f, func(in *ir.Instr, s exprtest.State) {
		for _, v := range replacements[in] {
			// Freezing poison may give any value but poison.
			if in.Op() == ir.OpFreeze && s.IsPoison(in.Operand(0)) && !s.IsPoison(v) {
				continue
			}
			if !s.IsPoison(in) && s.Of(v) != s.Of(in) {
				t.Fatalf("seed %d: %%%s is not refined by its replacement\n%s", seed, ir.NewLocalNames(f).Of(in), text.String(f.Module()))
			}
		}
	})
	return len(replacements)
}

func TestReplacementsRefineOnAllInputs(t *testing.T) {
	const seeds = 1500
	simplified := 0
	for seed := range uint64(seeds) {
		simplified += checkReplacements(t, seed)
	}
	require.Greater(t, simplified, 3*seeds)
}

func FuzzSimplify(f *testing.F) {
	f.Fuzz(func(t *testing.T, seed uint64) { checkReplacements(t, seed) })
}

func TestRemovable(t *testing.T) {
	for source, want := range map[string]bool{
		"load i8, ptr %p":                            true,
		"load volatile i8, ptr %p":                   false,
		"load atomic i8, ptr %p acquire, align 1":    false,
		"udiv i8 1, 0":                               true,
		"call i8 @g()":                               false,
		"call i8 @g() memory(read) nounwind":         false,
		"call i8 @g() memory(read) willreturn":       false,
		"call i8 @g() readonly nounwind willreturn":  true,
		"call ptr @malloc(i64 1)":                    true,
		"call ptr @malloc(i64 1) nobuiltin":          false,
		"call void @llvm.assume(i1 true)":            true,
		"call void @llvm.assume(i1 %c)":              false,
		`call void asm sideeffect "", ""() readnone`: false,
	} {
		f := exprtest.MustParse("declare i8 @g()\ndeclare ptr @malloc(i64) allockind(\"alloc\")\n" +
			"define void @f(ptr %p, i1 %c) {\n" + source + "\nret void\n}")
		require.Equal(t, want, fold.Removable(f.Entry().First()), source)
	}
}
