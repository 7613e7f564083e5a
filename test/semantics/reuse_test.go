package semantics

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/irgen"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/passmgr"
)

// The checker keeps erased instructions from being reused, so the other tests never see that happen.
func TestWorkersAndReusedMemoryChangeNothing(t *testing.T) {
	passes, err := registry()
	require.NoError(t, err)
	pipeline, err := passes.Parse("default<O1>,partial-inliner,default<O3>", nil)
	require.NoError(t, err)
	for seed := range uint64(*programs / 5) {
		var outputs [2]strings.Builder
		for i, jobs := range []int{1, 4} {
			m, err := parse(irgen.Program(seed))
			require.NoError(t, err)
			if jobs > 1 {
				m.ReuseErased()
			}
			require.NoError(t, pipeline.Run(t.Context(), m, passmgr.Config{Jobs: jobs, VerifyEach: true}))
			require.NoError(t, text.Print(&outputs[i], m, text.PrintOptions{}))
		}
		require.Equal(t, outputs[0].String(), outputs[1].String(), "seed %d", seed)
	}
}
