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
	checkOnBytes(t, irgen.Counted, "indvars", "loop-deletion", "irce", "correlated-propagation",
		"loop(indvars<no-exit-tests>,irce,loop-idiom,indvars,loop-deletion),loop-unroll<runtime>")
}

func TestIdiomsKeepTheMeaning(t *testing.T) { checkOnBytes(t, irgen.Sweeping, "loop-idiom") }

func TestRangePassesKeepTheMeaning(t *testing.T) {
	checkOnBytes(t, irgen.Ranged, "sccp", "correlated-propagation", "ipsccp", "loop-rotate,indvars,loop-deletion")
}

func checkOnBytes(t *testing.T, generate func(seed uint64) string, lists ...string) {
	passes, err := registry()
	require.NoError(t, err)
	prepare, err := passes.Parse("mem2reg,loop-simplify,lcssa", nil)
	require.NoError(t, err)
	count := *programs / 2
	for _, list := range lists {
		t.Run(list, func(t *testing.T) {
			pipeline, err := passes.Parse(list, passmgr.Options{"irce-min-eliminated-checks": "0"})
			require.NoError(t, err)
			checked := 0
			for i := range uint64(count) {
				seed := *firstSeed + i
				source := generate(seed)
				m, err := parse(source)
				require.NoError(t, err, source)
				require.NoError(t, prepare.Run(t.Context(), m, passmgr.Config{Jobs: 1}))
				summary, err := runChecked(t, m, pipeline, interp.CompareOptions{Seed: seed, Trials: 24, MaxSteps: 6000})
				if err != nil {
					t.Fatalf("-passes='mem2reg,%s' on seed %d: %v\n%s", list, seed, err, source)
				}
				yes, _, _ := summary.Counts()
				checked += yes
			}
			t.Logf("%d changed functions checked", checked)
			require.Greater(t, checked, count/10, "the pass changes too few programs to mean anything")
		})
	}
}
