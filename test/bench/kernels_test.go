package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/driver"
	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
)

// A machine is a target that the tests can run programs for.
type machine struct {
	name                     string
	flags, linkFlags, runner []string
}

var machines = []machine{
	{name: "native", flags: []string{"-march=native"}},
	{
		name: "aarch64", flags: []string{"--target=aarch64-linux-gnu"},
		linkFlags: []string{"--target=aarch64-linux-gnu", "-static"}, runner: []string{"qemu-aarch64"},
	},
}

// smallAndPortable chooses the small sizes, and settles what C leaves to the target.
var smallAndPortable = []string{"-DSMALL", "-ffp-contract=off", "-fsigned-char"}

func TestKernelsKeepTheirChecksumsInVectorCode(t *testing.T) {
	if runtime.GOOS != "linux" || testing.Short() {
		t.Skip("it builds and runs whole programs with Linux's tools")
	}
	llvm := filepath.Dir(llvmtools.Path(t, "clang"))
	for _, suite := range suites {
		sources := suiteSources("kernels", suite)
		require.NotEmpty(t, sources)
		for _, source := range sources {
			t.Run(filepath.Base(source), func(t *testing.T) {
				t.Parallel()
				if isRust(source) {
					checkRust(t, llvm, source)
				} else {
					checkC(t, llvm, source)
				}
			})
		}
	}
}

func checkC(t *testing.T, llvm, source string) {
	plain, program := toolchain{llvm: llvm, flags: smallAndPortable}, filepath.Join(t.TempDir(), "plain")
	require.NoError(t, plain.compileWith(t.Context(), []string{plain.tool("clang"), "-O0"}, source, program))
	want := checksums(t, program)
	for _, m := range machines {
		t.Run(m.name, func(t *testing.T) {
			if m.runner != nil {
				for _, tool := range []string{m.runner[0], m.name + "-linux-gnu-gcc"} {
					if _, err := exec.LookPath(tool); err != nil {
						llvmtools.Unavailable(t, err)
					}
				}
			}
			tools := toolchain{llvm: llvm, flags: slices.Concat([]string{"-O3"}, smallAndPortable, m.flags), linkFlags: m.linkFlags}
			checkOurs(t, tools, m.runner, source, want)
		})
	}
}

// checkRust stays on this machine, since rustc comes with no library for another.
func checkRust(t *testing.T, llvm, source string) {
	llvmtools.NeedRustc(t)
	plain, program := toolchain{llvm: llvm, rustFlags: []string{"--cfg=small"}}, filepath.Join(t.TempDir(), "plain")
	require.NoError(t, plain.compileRust(t.Context(), []string{"rustc"}, source, program))
	tools := toolchain{llvm: llvm, rustFlags: []string{"--cfg=small", "-Copt-level=3", "-Ctarget-cpu=native", "-Ccodegen-units=1"}}
	checkOurs(t, tools, nil, source, checksums(t, program))
}

var vectorArithmetic = regexp.MustCompile(`= (f?add|f?sub|f?mul|[fi]cmp)( \w+)* <\d+ x `)

func checkOurs(t *testing.T, tools toolchain, runner []string, source string, want map[string]string) {
	optimise := func(in, out string) error {
		var said strings.Builder
		if (driver.Command{Args: []string{"-O3", "-S", in, "-o", out}, Stderr: &said}).Run(t.Context()) != 0 {
			return fmt.Errorf("opt failed: %s", &said)
		}
		return nil
	}
	program := filepath.Join(t.TempDir(), "ours")
	require.NoError(t, tools.compileThrough(t.Context(), optimise, source, program))
	assert.Equal(t, want, checksums(t, append(slices.Clip(runner), program)...))

	listing, err := os.ReadFile(program + ".ll")
	require.NoError(t, err)
	functions := strings.Split(string(listing), "\ndefine ")
	vectorised := slices.DeleteFunc(functions, func(f string) bool { return !vectorArithmetic.MatchString(f) })
	t.Logf("%d kernels, %d functions with vector arithmetic", len(want), len(vectorised))
	assert.Greater(t, 3*len(vectorised), len(want), "too few functions have vector code")
}

// checksums runs a program, and returns the checksum of each kernel.
func checksums(t *testing.T, command ...string) map[string]string {
	timings, err := runKernels(t.Context(), command...)
	require.NoError(t, err)
	sums := map[string]string{}
	for _, timing := range timings {
		sums[timing.kernel] = timing.checksum
	}
	return sums
}
