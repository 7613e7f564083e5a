package semantics

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/irgen"
	"github.com/loopopt/loopopt/interp"
	"github.com/loopopt/loopopt/passmgr"
)

// The passes that reason about counters get loops whose counters wrap, on many inputs each.
func TestCounterPassesKeepTheMeaning(t *testing.T) {
	passes, err := registry()
	require.NoError(t, err)
	for _, list := range []string{
		"indvars", "loop-deletion", "loop-idiom", "irce",
		"loop(indvars<no-exit-tests>,irce,loop-idiom,indvars,loop-deletion),loop-unroll<runtime>",
	} {
		t.Run(list, func(t *testing.T) {
			pipeline, err := passes.Parse(list, passmgr.Options{"irce-min-eliminated-checks": "0"})
			require.NoError(t, err)
			checked := 0
			for i := range uint64(*programs) {
				seed := *firstSeed + i
				source := irgen.Counted(seed)
				m, err := parse(source)
				require.NoError(t, err, source)
				summary, err := runChecked(t, m, pipeline, interp.CompareOptions{Seed: seed, Trials: 24, MaxSteps: 6000})
				if err != nil {
					t.Fatalf("-passes='%s' on seed %d: %v\n%s", list, seed, err, source)
				}
				yes, _, _ := summary.Counts()
				checked += yes
			}
			require.Positive(t, checked)
		})
	}
}
