package semantics

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
	"github.com/loopopt/loopopt/internal/testkit/workload"
	"github.com/loopopt/loopopt/interp"
)

func eachWorkload(t *testing.T, stage string, check func(t *testing.T, source []byte)) {
	llvmtools.Path(t, "clang")
	corpus, err := workload.Open(filepath.Join("..", "programs"))
	require.NoError(t, err)
	for _, name := range corpus.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path, err := corpus.Module(t.Context(), name, stage, workload.Text)
			require.NoError(t, err)
			source, err := os.ReadFile(path)
			require.NoError(t, err)
			check(t, source)
		})
	}
}

func TestNoFalseAlarmOnWorkloads(t *testing.T) {
	if !*workloads {
		t.Skip("it takes minutes: pass -workloads")
	}
	passes, err := registry()
	require.NoError(t, err)
	pipeline, err := passes.Parse("default<O3>", nil)
	require.NoError(t, err)
	eachWorkload(t, workload.Raw, func(t *testing.T, source []byte) {
		m, err := parse(string(source))
		require.NoError(t, err)
		summary, err := runChecked(t, m, pipeline, interp.CompareOptions{})
		require.NoError(t, err)
		t.Log(summary)
		checked, inconclusive, skipped := summary.Counts()
		require.GreaterOrEqual(t, 100*checked, 70*(checked+inconclusive+skipped))
	})
}
