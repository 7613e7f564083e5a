package test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/driver"
	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/nest/schedule"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/nestopt"
)

// The tutorial's console blocks hold commands with their output. A "cat" writes the file that it shows.
func TestNestTutorialHolds(t *testing.T) {
	dir, commands := t.TempDir(), 0
	require.NoError(t, os.CopyFS(dir, os.DirFS("../examples")))
	page := manual(t)[filepath.FromSlash("../docs/nests.md")]
	for _, block := range regexp.MustCompile("(?s)```console\n\\$ (.*?)```").FindAllStringSubmatch(page, -1) {
		for turn := range strings.SplitSeq(block[1], "$ ") {
			line, want, _ := strings.Cut(turn, "\n")
			words := strings.Fields(line)
			if words[0] == "cat" {
				require.NoError(t, os.WriteFile(filepath.Join(dir, words[1]), []byte(want), 0o644))
				continue
			}
			require.Equal(t, "opt", words[0])
			var got strings.Builder
			driver.Command{Args: words[1:], Dir: dir, Stdout: &got, Stderr: &got}.Run(t.Context())
			assert.Regexp(t, "^"+strings.ReplaceAll(regexp.QuoteMeta(want), `\.\.\.`, ".*")+"$", got.String(), line)
			commands++
		}
	}
	require.Positive(t, commands)
}

// Each example of the reference is a tree, "=> STEP", and the tree after it.
func TestStepReferenceHolds(t *testing.T) {
	source, err := exec.Command(llvmtools.Path(t, "clang"), "--target=x86_64-linux-gnu", "-O1", "-fno-discard-value-names",
		"-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o", "-", "nests/Inputs/steps.c").Output()
	require.NoError(t, err)
	m, err := text.Parse("steps.ll", source, text.ParseOptions{})
	require.NoError(t, err)
	page, shown := manual(t)[filepath.FromSlash("../docs/steps.md")], map[string]bool{}
	show := nestopt.Pass{Name: "show", Run: func(_ *passmgr.Context, s *schedule.Schedule) error {
		name := s.Nest().Func.Name()
		example := regexp.MustCompile("```\n([^`]*)=> (" + name + " .*)\n([^`]*)```").FindStringSubmatch(page)
		if shown[name] || !assert.NotNil(t, example, name) {
			return nil
		}
		step, err := schedule.ParseStep(example[2])
		before := s.Nest().String()
		if shown[name] = true; assert.NoError(t, err) && assert.NoError(t, s.Apply(step)) {
			assert.Equal(t, example[1]+example[3], before+s.Nest().String(), name)
		}
		return nil
	}}
	passes, err := passmgr.NewRegistry(driver.Builtins(), passmgr.Plugin{Name: "show", Passes: []passmgr.Pass{show}})
	require.NoError(t, err)
	pipeline, err := passes.Parse("sroa,instcombine,simplifycfg,loop-rotate,instcombine,show", nil)
	require.NoError(t, err)
	require.NoError(t, pipeline.Run(t.Context(), m, passmgr.Config{Jobs: 1}))
	assert.Len(t, shown, strings.Count(page, "\n=> "))
}
