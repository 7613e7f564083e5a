package passmgr_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

var (
	blocks = &passmgr.FunctionAnalysis[int]{
		Name: "blocks", CFGOnly: true,
		Run: func(_ *passmgr.Context, f *ir.Function) int { return f.NumBlocks() },
	}
	size = &passmgr.FunctionAnalysis[int]{
		Name: "size",
		Run:  func(_ *passmgr.Context, f *ir.Function) int { return f.NumInstrs() },
		Verify: func(f *ir.Function, cached int) error {
			if cached != f.NumInstrs() {
				return fmt.Errorf("%d is not %d", cached, f.NumInstrs())
			}
			return nil
		},
	}
	density = &passmgr.FunctionAnalysis[int]{
		Name: "density",
		Run:  func(c *passmgr.Context, f *ir.Function) int { return size.Get(c, f) / blocks.Get(c, f) },
	}
	census = &passmgr.ModuleAnalysis[int]{
		Name: "census",
		Run:  func(_ *passmgr.Context, m *ir.Module) int { return len(slices.Collect(m.Functions())) },
	}
)

func TestWhatSurvivesAPass(t *testing.T) {
	for want, preserved := range map[string]passmgr.Preserved{
		"blocks size density ": passmgr.Unchanged(),
		"":                     passmgr.Changed(),
		"blocks ":              passmgr.Changed(passmgr.CFG, density), // it depends on size
		"size ":                passmgr.Changed(size, passmgr.CFG).Intersect(passmgr.Changed(size)),
		"blocks size ":         passmgr.Changed(passmgr.CFG).With(size).Intersect(passmgr.Changed(blocks, size, density)),
	} {
		out, err := run(t, module(1), passmgr.Config{},
			functionPass("use", func(c *passmgr.Context, f *ir.Function) passmgr.Preserved {
				density.Get(c, f)
				return preserved
			}),
			functionPass("list", func(c *passmgr.Context, f *ir.Function) passmgr.Preserved {
				for _, a := range []*passmgr.FunctionAnalysis[int]{blocks, size, density} {
					if _, ok := a.Cached(c, f); ok {
						_, _ = fmt.Fprint(c.Out(), a.Name, " ")
					}
				}
				return passmgr.Unchanged()
			}))
		require.NoError(t, err)
		require.Equal(t, want, out)
	}
}

func TestALyingPassIsCaught(t *testing.T) {
	liar := functionPass("liar", func(c *passmgr.Context, f *ir.Function) passmgr.Preserved {
		if size.Get(c, f) > 1 {
			f.Entry().First().Erase()
		}
		return passmgr.Changed(size)
	})
	for _, config := range []passmgr.Config{{VerifyEach: true}, {VerifyAnalyses: []string{"size"}}} {
		_, err := run(t, module(2), config, liar)
		require.EqualError(t, err, "pass 'liar' went wrong on function f1: it claims to preserve the analysis 'size' of f1, but broke it: 2 is not 1")
	}
}

func TestModuleAnalysisFromAFunctionPass(t *testing.T) {
	count := functionPass("count", func(c *passmgr.Context, _ *ir.Function) passmgr.Preserved {
		_, _ = fmt.Fprint(c.Out(), census.Get(c, c.Module()))
		return passmgr.Unchanged()
	})
	_, err := run(t, module(3), passmgr.Config{}, count)
	require.ErrorContains(t, err, "list it in the pass's Uses")

	count.Uses = []passmgr.Key{census}
	out, err := run(t, module(3), passmgr.Config{Jobs: 3}, count)
	require.NoError(t, err)
	require.Equal(t, "333", out)
}

func TestOnlyCoarserPassesSeeOtherFunctions(t *testing.T) {
	peek := functionPass("peek", func(c *passmgr.Context, _ *ir.Function) passmgr.Preserved {
		_, _ = fmt.Fprint(c.Out(), size.Get(c, c.Module().Func("f0")))
		return passmgr.Unchanged()
	})
	_, err := run(t, module(4), passmgr.Config{}, peek)
	require.ErrorContains(t, err, "a pass on function 'f1' asked for an analysis of 'f0'")

	out, err := run(t, module(4), passmgr.Config{Jobs: 4}, sccPass(peek))
	require.NoError(t, err)
	require.Equal(t, "1111", out)
}

func TestAResultIsReleasedOnceNoPassCanReachIt(t *testing.T) {
	for reuses, want := range map[bool]string{false: "get1 get2 end get2 end ", true: "get1 get2 end release1 get2 end release2 "} {
		var log string
		runs := 0
		counted := &passmgr.FunctionAnalysis[int]{
			Name:    "counted",
			Run:     func(*passmgr.Context, *ir.Function) int { runs++; return runs },
			Release: func(result int) { log += fmt.Sprint("release", result, " ") },
		}
		use := functionPass("use", func(c *passmgr.Context, f *ir.Function) passmgr.Preserved {
			if runs == 0 {
				log += fmt.Sprint("get", counted.Get(c, f), " ")
				c.Invalidate(f, passmgr.Changed())
			}
			log += fmt.Sprint("get", counted.Get(c, f), " end ")
			return passmgr.Unchanged()
		})
		m := module(1)
		if reuses {
			m.ReuseErased()
		}
		_, err := run(t, m, passmgr.Config{}, use, use)
		require.NoError(t, err)
		require.Equal(t, want, log)
	}
}
