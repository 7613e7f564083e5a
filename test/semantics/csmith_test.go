package semantics

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/driver"
	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
)

// eachCsmithProgram runs a parallel subtest on the unoptimised IR of each seed. The IR is kept in the user's cache.
func eachCsmithProgram(t *testing.T, check func(t *testing.T, path string)) {
	csmith, err := exec.LookPath("csmith")
	if err != nil {
		llvmtools.Unavailable(t, err)
	}
	clang, scratch := llvmtools.Path(t, "clang"), t.TempDir()
	versions := append(command(t, scratch, csmith, "--version"), command(t, scratch, clang, "--version")...)
	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	cache = filepath.Join(cache, "loopopt", fmt.Sprintf("csmith-%.6x", sha256.Sum256(versions)))
	require.NoError(t, os.MkdirAll(cache, 0o755))
	for seed := 1; seed <= *csmithSeeds; seed++ {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(cache, strconv.Itoa(seed)+".ll")
			cached(t, path, func() []byte {
				dir := t.TempDir()
				command(t, dir, csmith, "--seed", strconv.Itoa(seed), "-o", "program.c")
				return frontEnd(t, filepath.Join(dir, "program.c"))
			})
			check(t, path)
		})
	}
}

// cached returns the contents of a file, and first writes it if it is missing.
func cached(t *testing.T, path string, produce func() []byte) []byte {
	if data, err := os.ReadFile(path); err == nil {
		return data
	}
	data, partial := produce(), fmt.Sprintf("%s.%d.%x", path, os.Getpid(), sha256.Sum256([]byte(t.Name())))
	require.NoError(t, os.WriteFile(partial, data, 0o644))
	require.NoError(t, os.Rename(partial, path))
	return data
}

var errOutOfTime = errors.New("out of time")

// runCompiled compiles IR without optimisation and runs it, for so many seconds of processor time at most.
func runCompiled(t *testing.T, module []byte, seconds int) ([]byte, error) {
	script := fmt.Sprintf(`ulimit -c 0; ulimit -t %d; exec "$0" -O0 -jit-kind=mcjit -relocation-model=pic`, seconds)
	cmd := exec.CommandContext(t.Context(), "sh", "-c", script, llvmtools.Path(t, "lli"))
	cmd.Stdin, cmd.Stderr = bytes.NewReader(module), t.Output()
	out, err := cmd.Output()
	if cmd.ProcessState.String() == "signal: killed" { // on a busy machine the time reported falls short of the limit
		return out, errOutOfTime
	}
	return out, err
}

func TestCsmithPrintsTheSameAtEachLevel(t *testing.T) {
	const referenceSeconds, optimisedSeconds = 2, 10
	eachCsmithProgram(t, func(t *testing.T, path string) {
		want := cached(t, path+".out", func() []byte {
			module, err := os.ReadFile(path)
			require.NoError(t, err)
			out, err := runCompiled(t, module, referenceSeconds)
			if errors.Is(err, errOutOfTime) {
				return nil
			}
			require.NoError(t, err)
			require.NotEmpty(t, out)
			return out
		})
		for _, level := range []string{"-O1", "-O2", "-O3", "-Os"} {
			var module bytes.Buffer
			opt := driver.Command{Args: []string{level, "-S", "-j=1", path}, Stdout: &module, Stderr: t.Output()}
			require.Zero(t, opt.Run(t.Context()), "opt %s %s", level, path)
			if len(want) > 0 {
				got, err := runCompiled(t, module.Bytes(), optimisedSeconds)
				assert.NoError(t, err, "opt %s %s", level, path)
				assert.Equal(t, string(want), string(got), "opt %s %s", level, path)
			}
		}
		if len(want) == 0 {
			t.Skip("Csmith writes some programs that never end")
		}
	})
}
