package semantics

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/irgen"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/passmgr"
)

// requireSameWithReuse runs a pipeline as opt does, where erased instructions become new ones. The checker keeps
// that from happening, so its result serves as the model.
func requireSameWithReuse(t *testing.T, source string, pipeline *passmgr.Pipeline, want *ir.Module) error {
	m, err := parse(source)
	if err != nil {
		return err
	}
	m.ReuseErased()
	if err := pipeline.Run(t.Context(), m, passmgr.Config{Jobs: 1}); err != nil {
		return err
	}
	if text.String(m) != text.String(want) {
		return errors.New("the result differs when erased instructions are reused")
	}
	return nil
}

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
