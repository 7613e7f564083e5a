package semantics

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
	"github.com/loopopt/loopopt/interp"
)

var (
	csmithSeeds = flag.Int("csmith", 4, "run the Csmith tests on seeds 1 to N")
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

// frontEnd returns the unoptimised IR of a C file.
func frontEnd(t *testing.T, source string) []byte {
	return command(t, filepath.Dir(source), llvmtools.Path(t, "clang"), "-w", "-O2", "-Xclang", "-disable-llvm-passes",
		"-S", "-emit-llvm", "-I/usr/include/csmith", filepath.Base(source), "-o", "-")
}

// agreesWithNative runs IR both natively and in the interpreter.
func agreesWithNative(t *testing.T, listing []byte, maxSteps uint64) {
	const nativeSeconds = 10
	m, err := parse(string(listing))
	require.NoError(t, err)
	var got strings.Builder
	status, err := interp.Run(t.Context(), m, interp.Options{Stdout: &got, MaxSteps: maxSteps, Misaligned: func(fault *interp.Error) { t.Log(fault) }})
	if stopped, ok := errors.AsType[*interp.Error](err); ok && stopped.Cause == interp.Limit && maxSteps != 0 {
		t.Skip(err)
	}
	require.NoError(t, err)
	require.Zero(t, status)

	want, err := runCompiled(t, listing, nativeSeconds)
	require.NoError(t, err)
	require.NotEmpty(t, want)
	require.Equal(t, string(want), got.String())
}

func TestCsmithAgreesWithNative(t *testing.T) {
	const maxSteps = 50_000_000 // Csmith writes some programs that never end
	eachCsmithProgram(t, func(t *testing.T, path string) {
		listing, err := os.ReadFile(path)
		require.NoError(t, err)
		agreesWithNative(t, listing, maxSteps)
	})
}

func TestImageAgreesWithNative(t *testing.T) {
	if !*workloads {
		t.Skip("it takes a minute: pass -workloads")
	}
	source, err := filepath.Abs("../programs/image.c")
	require.NoError(t, err)
	agreesWithNative(t, frontEnd(t, source), 0)
}
