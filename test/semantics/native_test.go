package semantics

import (
	"context"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
	"github.com/loopopt/loopopt/interp"
)

var (
	csmithSeeds = flag.Int("csmith", 4, "compare the interpreter with native execution on Csmith seeds 1 to N")
	workloads   = flag.Bool("workloads", false, "also run the tests on test/programs, which take minutes")
)

func command(t *testing.T, dir, program string, args ...string) []byte {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = dir, t.Output()
	out, err := cmd.Output()
	require.NoError(t, err, cmd)
	return out
}

// agreesWithNative compiles C to IR, and runs that both natively and in the interpreter.
func agreesWithNative(t *testing.T, source string, maxSteps uint64) {
	const nativeTime = 10 * time.Second
	clang, dir := llvmtools.Path(t, "clang"), t.TempDir()
	command(t, dir, clang, "-w", "-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-I/usr/include/csmith", source, "-o", "program.ll")
	listing, err := os.ReadFile(filepath.Join(dir, "program.ll"))
	require.NoError(t, err)
	m, err := parse(string(listing))
	require.NoError(t, err)
	var got strings.Builder
	status, err := interp.Run(t.Context(), m, interp.Options{Stdout: &got, MaxSteps: maxSteps, Misaligned: func(fault *interp.Error) { t.Log(fault) }})
	if stopped, ok := errors.AsType[*interp.Error](err); ok && stopped.Cause == interp.Limit && maxSteps != 0 {
		t.Skip(err)
	}
	require.NoError(t, err)
	require.Zero(t, status)

	command(t, dir, clang, "-w", "program.ll", "-lm", "-o", "program")
	ctx, cancel := context.WithTimeout(t.Context(), nativeTime)
	defer cancel()
	want, err := exec.CommandContext(ctx, filepath.Join(dir, "program")).Output()
	require.NoError(t, err)
	require.NotEmpty(t, want)
	require.Equal(t, string(want), got.String())
}

func TestCsmithAgreesWithNative(t *testing.T) {
	const maxSteps = 50_000_000 // Csmith writes some programs that never end
	csmith, err := exec.LookPath("csmith")
	if err != nil {
		llvmtools.Unavailable(t, err)
	}
	for seed := 1; seed <= *csmithSeeds; seed++ {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			command(t, dir, csmith, "--seed", strconv.Itoa(seed), "-o", "program.c")
			agreesWithNative(t, filepath.Join(dir, "program.c"), maxSteps)
		})
	}
}

func TestImageAgreesWithNative(t *testing.T) {
	if !*workloads {
		t.Skip("it takes a minute: pass -workloads")
	}
	source, err := filepath.Abs("../programs/image.c")
	require.NoError(t, err)
	agreesWithNative(t, source, 0)
}
