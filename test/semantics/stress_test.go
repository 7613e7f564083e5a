package semantics

import (
	"flag"
	"math/rand/v2"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/passmgr"
)

var stressSeeds = flag.Int("stress", 20, "modules from llvm-stress to run through -O3 and random pipelines")

func TestStressModulesStayValid(t *testing.T) {
	stress, judge := llvmtools.Path(t, "llvm-stress"), llvmtools.Path(t, "opt")
	passes, err := registry()
	require.NoError(t, err)
	for seed := range uint64(*stressSeeds) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 2))
			source := command(t, "", stress, "-seed="+strconv.FormatUint(seed, 10), "-size="+strconv.Itoa(50+random.IntN(500)))
			lists := []string{strings.Join(randomPipeline(random), ","), "default<O3>"}
			options, flags := randomOptions(random)
			for _, list := range lists {
				m, err := parse(string(source))
				require.NoError(t, err)
				pipeline, err := passes.Parse(list, options)
				require.NoError(t, err)
				require.NoError(t, pipeline.Run(t.Context(), m, passmgr.Config{VerifyEach: true}), list+flags)
				verify := exec.CommandContext(t.Context(), judge, "-passes=verify", "-disable-output")
				verify.Stdin = strings.NewReader(text.String(m))
				complaints, err := verify.CombinedOutput()
				require.NoError(t, err, "%s%s: %s", list, flags, complaints)
			}
		})
	}
}
