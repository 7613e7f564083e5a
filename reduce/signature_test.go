package reduce

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCrashSignature(t *testing.T) {
	const llvmDump = "Stack dump:\n0.\tProgram arguments: opt in.ll\n1.\tRunning pass \"function(a,b)\" on module \"in.ll\"\n" +
		"2.\tRunning pass \"%s\" on function \"%s\"\n0  libLLVM.so 0x0000%s llvm::sys::PrintStackTrace() + 63\n1  libLLVM.so 0x0000%[3]s %s + 12\n"
	const goPanic = "panic: runtime error: index out of range [%d]\n\ngoroutine 1 [running]:\nmain.f(0x%[1]x)\n\t/src/pass.go:%d +0x1d\n"
	for name, c := range map[string]struct{ one, same, other string }{
		"assertion": {
			"remark: 4 loops\nopt: Sink.cpp:81: void f(): Assertion `ok' failed.",
			"opt: Sink.cpp:81: void f(): Assertion `ok' failed.",
			"opt: Sink.cpp:95: void f(): Assertion `ok' failed.",
		},
		"verifier": {
			"PHI nodes not grouped at top of basic block!\n  %a = phi i32\nLLVM ERROR: Broken module found, compilation aborted!",
			"PHI nodes not grouped at top of basic block!\n  %7 = phi i8\nLLVM ERROR: Broken module found, compilation aborted!",
			"Instruction does not dominate all uses!\n  %a = phi i32\nLLVM ERROR: Broken module found, compilation aborted!",
		},
		"pass": {
			fmt.Sprintf(llvmDump, "sink", "f", "7f0000001000", "llvm::Use::set"),
			fmt.Sprintf(llvmDump, "sink", "g", "7f1230001000", "llvm::Use::set"),
			fmt.Sprintf(llvmDump, "dce", "f", "7f0000001000", "llvm::Use::set"),
		},
		"frames": {
			fmt.Sprintf(llvmDump, "sink", "f", "7f0000001000", "llvm::Use::set"),
			fmt.Sprintf(llvmDump, "sink", "g", "7f1230001000", "llvm::Use::set"),
			fmt.Sprintf(llvmDump, "sink", "f", "7f0000001000", "llvm::Value::getType"),
		},
		"panic":   {fmt.Sprintf(goPanic, 5, 20), fmt.Sprintf(goPanic, 1, 20), fmt.Sprintf(goPanic, 5, 31)},
		"message": {"cannot fold %x.1 of @f at 17", "cannot fold %3 of @g at 2", "cannot sink %x.1 of @f at 17"},
	} {
		require.Equal(t, crashSignature(c.one), crashSignature(c.same), name)
		require.NotEqual(t, crashSignature(c.one), crashSignature(c.other), name)
	}
}
