package llvmtools

import (
	"errors"
	"os/exec"
	"strings"
	"testing"
)

// NeedRustc ends the test through [Unavailable] unless the rustc on PATH writes the IR of LLVM 22.
func NeedRustc(t testing.TB) {
	t.Helper()
	about, _ := exec.CommandContext(t.Context(), "rustc", "-vV").Output() // without rustc it is empty
	if !strings.Contains(string(about), "LLVM version: 22.") {
		Unavailable(t, errors.New("no rustc that is built on LLVM 22 is on PATH"))
	}
}
