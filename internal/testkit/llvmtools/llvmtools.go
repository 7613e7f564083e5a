// Package llvmtools finds LLVM 22's tools for the tests and benchmarks that compare with them.
package llvmtools

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// RequireEnv names the variable that, when set to 1, turns a skip for want of LLVM into a failure.
const RequireEnv = "LOOPOPT_REQUIRE_LLVM"

var binDir = sync.OnceValues(func() (string, error) {
	out, err := exec.Command("llvm-config-22", "--bindir").Output()
	if err != nil {
		return "", fmt.Errorf("LLVM 22 not found: %w", err)
	}
	return strings.TrimSpace(string(out)), nil
})

// BinDir returns the folder of LLVM's tools, as llvm-config-22 reports it.
func BinDir() (string, error) { return binDir() }

// Find returns the path of the LLVM tool called name, such as "opt" or "clang".
func Find(name string) (string, error) {
	dir, err := BinDir()
	if err != nil {
		return "", err
	}
	path, err := exec.LookPath(filepath.Join(dir, name))
	if err != nil {
		return "", fmt.Errorf("LLVM 22's %s not found: %w", name, err)
	}
	return path, nil
}

// Path is [Find] for tests: without the tool it ends the test through [Unavailable].
func Path(t testing.TB, name string) string {
	t.Helper()
	path, err := Find(name)
	if err != nil {
		Unavailable(t, err)
	}
	return path
}

// Unavailable skips the test with the given reason, or fails it if [RequireEnv] is 1.
func Unavailable(t testing.TB, reason error) {
	t.Helper()
	if os.Getenv(RequireEnv) == "1" {
		t.Fatalf("%v (and %s=1)", reason, RequireEnv)
	} else {
		t.Skipf("%v", reason)
	}
}
