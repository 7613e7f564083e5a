package semantics

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
	"github.com/loopopt/loopopt/internal/testkit/workload"
	"github.com/loopopt/loopopt/ir/strip"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/passmgr"
)

// metadata matches nodes and their numbers, which differ since a loop ID with locations is copied by inlining.
var metadata = regexp.MustCompile(`(?m)^!.*\n|!\d+`)

// requireSameCode checks that it makes no difference whether debug information is stripped before a pipeline or after.
func requireSameCode(t *testing.T, source []byte) {
	passes, err := registry()
	require.NoError(t, err)
	for _, list := range []string{"default<O3>", "mem2reg,partial-inliner,loop-rotate,simple-loop-unswitch<nontrivial>,loop-unroll<runtime>,loop-extract"} {
		pipeline, err := passes.Parse(list, nil)
		require.NoError(t, err)
		var lines [2][]string
		for i, stripFirst := range []bool{true, false} {
			m, err := parse(string(source))
			require.NoError(t, err)
			require.NotNil(t, m.Func("main"))
			if stripFirst {
				strip.DebugInfo(m)
			}
			require.NoError(t, pipeline.Run(t.Context(), m, passmgr.Config{}))
			strip.DebugInfo(m)
			lines[i] = slices.Collect(strings.Lines(metadata.ReplaceAllString(text.String(m), "")))
		}
		for i := range min(len(lines[0]), len(lines[1])) {
			require.Equal(t, lines[0][i], lines[1][i], "%s, line %d", list, i+1)
		}
		require.Equal(t, len(lines[0]), len(lines[1]), list)
	}
}

func TestDebugInfoChangesNoCode(t *testing.T) {
	clang := llvmtools.Path(t, "clang")
	t.Run("front end", func(t *testing.T) {
		requireSameCode(t, command(t, "", clang, "-w", "-g", "-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o", "-",
			filepath.Join("..", "programs", "image.c")))
	})
	if *workloads {
		eachWorkload(t, workload.SSADebug, requireSameCode)
	}
}
