package unroll_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/internal/testkit/cfgtest/looptest"
	"github.com/loopopt/loopopt/internal/testkit/irgen"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
	"github.com/loopopt/loopopt/transforms/mem2reg"
	"github.com/loopopt/loopopt/transforms/rotate"
	"github.com/loopopt/loopopt/transforms/unroll"
	"github.com/loopopt/loopopt/utils/loopform"
)

// onSmallLoops returns a pass that calls a transform on each loop of a few blocks.
func onSmallLoops(transform func(*domtree.Tree, *loopinfo.Loop) (unroll.Result, error)) looppass.Pass {
	return looppass.Pass{Name: "transform", Doc: "a test", Run: func(c *looppass.Context, l *loopinfo.Loop) (passmgr.Preserved, error) {
		if c.KeepsForms(); l.NumBlocks() > 24 {
			return passmgr.Unchanged(), nil
		}
		_, err := transform(c.Dom, l)
		return passmgr.ChangedIf(err == nil), nil
	}}
}

func TestUnrollingRandomPrograms(t *testing.T) {
	looptest.Check(t, nil, onSmallLoops(func(dom *domtree.Tree, l *loopinfo.Loop) (unroll.Result, error) {
		return unroll.Loop(dom, l, unroll.Options{Count: 2})
	}))
}

func TestPeelingRandomPrograms(t *testing.T) {
	looptest.Check(t, nil, onSmallLoops(func(dom *domtree.Tree, l *loopinfo.Loop) (unroll.Result, error) {
		return unroll.Peel(dom, l, 2)
	}))
}

func TestFullPassOnRandomPrograms(t *testing.T) { looptest.Check(t, nil, unroll.FullPass) }

func TestRefusalsLeaveTheLoopAlone(t *testing.T) {
	m, err := text.Parse("test.ll", []byte(countingLoop), text.ParseOptions{})
	require.NoError(t, err)
	before, dom := text.String(m), domtree.New(m.Func("f"))
	l := loopinfo.New(dom).TopLevel()[0]

	_, err = unroll.Loop(dom, l, unroll.Options{})
	require.EqualError(t, err, "the trip count has no constant bound")
	_, err = unroll.Loop(dom, l, unroll.Options{Count: -1})
	require.EqualError(t, err, "the count -1 is negative")
	_, err = unroll.Peel(dom, l, 0)
	require.EqualError(t, err, "the count 0 is not positive")
	for _, remainder := range []unroll.Remainder{unroll.NoRemainder, unroll.Epilog} {
		_, err = unroll.Loop(dom, l, unroll.Options{Count: unroll.MaxInstrs, Remainder: remainder})
		require.ErrorIs(t, err, unroll.ErrLimit)
	}
	require.Equal(t, before, text.String(m))
}

// These programs have counted loops, which those of looptest lack.
func TestCountedLoopsKeepTheirForms(t *testing.T) {
	runtime := 0
	for seed := range uint64(100) {
		m, err := text.Parse("test.ll", []byte(irgen.Program(seed)), text.ParseOptions{})
		require.NoError(t, err)
		options := unroll.Options{Count: 2 + int(seed%3), Remainder: unroll.Epilog + unroll.Remainder(seed%2), UnrollRemainder: seed%5 == 0}
		pipeline, err := passmgr.NewPipeline(nil, mem2reg.Pass, rotate.Pass, onSmallLoops(func(dom *domtree.Tree, l *loopinfo.Loop) (unroll.Result, error) {
			result, err := unroll.Loop(dom, l, options)
			if result.Runtime {
				runtime++
			}
			for _, l := range l.Info().Preorder() {
				assert.True(t, l.IsSimplified() && loopform.IsLCSSA(dom, l), "seed %d: %s", seed, l)
			}
			return result, err
		}))
		require.NoError(t, err)
		require.NoError(t, pipeline.Run(t.Context(), m, passmgr.Config{Jobs: 1, VerifyEach: true}), "seed %d", seed)
	}
	require.Positive(t, runtime)
}
