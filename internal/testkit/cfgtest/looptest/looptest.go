// Package looptest tries a loop pass on random programs.
package looptest

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/internal/testkit/cfgtest"
	"github.com/loopopt/loopopt/internal/testkit/property"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
	"github.com/loopopt/loopopt/utils/loopform"
)

// Check fails unless the pass keeps the meaning of programs, their analyses, and the canonical forms of
// all their loops, and changes some of them.
func Check(t *testing.T, options passmgr.Options, pass passmgr.Pass) {
	pipeline, err := passmgr.NewPipeline(options, pass)
	require.NoError(t, err)
	changes := 0
	inForm := passmgr.Instrument{Pass: func(x passmgr.Execution) func(passmgr.Preserved, error) error {
		return func(p passmgr.Preserved, _ error) error {
			if unit, ok := x.Unit.(looppass.Unit); ok && !p.IsUnchanged() {
				changes++
				return checkForms(x.Context, unit.Loop.Func())
			}
			return nil
		}
	}}
	config := passmgr.Config{Jobs: 1, VerifyEach: true, Instruments: []passmgr.Instrument{inForm}}
	property.Check(t, func(rt *rapid.T) {
		r := cfgtest.Source(rt)
		for range 5 {
			f := cfgtest.Program(r, 3+r.IntN(14))
			check, before := cfgtest.Observe(rt, f), text.String(f.Module())
			rt.Log(before)
			require.NoError(rt, pipeline.Run(t.Context(), f.Module(), config))
			check()
		}
	})
	require.Positive(t, changes)
}

func checkForms(c *passmgr.Context, f *ir.Function) error {
	dom := domtree.Analysis.Get(c, f)
	for _, l := range loopinfo.Analysis.Get(c, f).Preorder() {
		if simplified, closed := l.IsSimplified(), loopform.IsLCSSA(dom, l); !simplified || !closed {
			return fmt.Errorf("%s: simplified %v, LCSSA %v in\n%s", l, simplified, closed, text.String(f.Module()))
		}
	}
	return nil
}
