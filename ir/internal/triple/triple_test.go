package triple_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/triple"
)

var triples = strings.Fields(`
	x86_64-pc-linux-gnu x86_64-pc-linux-gnux32 x86_64-apple-darwin x86_64-pc-win32 x86_64-pc-windows-elf
	i686-pc-linux i686-apple-darwin i686-pc-windows-msvc i686-pc-windows-gnu i386-pc-elfiamcu
	aarch64 aarch64_be arm64-apple-ios arm64_32-apple-watchos aarch64-pc-windows-msvc aarch64-pc-linux-gnu_ilp32
	armeb armv7-apple-ios thumbv7m-apple-darwin armv7k-apple-watchos armv7-pc-windows-msvc armv7-pc-netbsd
	powerpc powerpc64-pc-linux-gnu powerpc64le-pc-linux-gnu powerpc64-pc-freebsd13 powerpc-ibm-aix powerpc64-ibm-aix
	riscv32 riscv64 loongarch64 wasm32 wasm64-pc-emscripten amdgcn r600 nvptx nvptx64 hexagon mipsel mips64
	mips64-pc-linux-gnuabin32 sparc sparcv9 s390x s390x-ibm-zos bpfeb avr msp430 spirv32 spirv64 spirv`)

func TestDefaultLayoutParses(t *testing.T) {
	for _, name := range triples {
		layout := triple.DefaultLayout(name)
		require.NotEmpty(t, layout, name)
		_, err := ir.ParseDataLayout(layout)
		assert.NoError(t, err, name)
	}
	assert.Empty(t, triple.DefaultLayout("unheard-of"))
}

func TestDefaultLayoutIsLLVMs(t *testing.T) {
	opt := llvmtools.Path(t, "opt")
	for _, name := range triples {
		out, err := exec.Command(opt, "-S", "-mtriple="+name).Output()
		require.NoError(t, err)
		assert.Contains(t, string(out), `datalayout = "`+triple.DefaultLayout(name)+`"`, name)
	}
}

func TestDataLayout(t *testing.T) {
	for name, old := range map[string]string{
		"x86_64-pc-linux-gnu":  "e-m:e-i64:64-f80:128-n8:16:32:64-S128",
		"i686-pc-windows-msvc": "e-m:x-p:32:32-i64:64-f80:32-n8:16:32-a:0:32-S32",
		"arm64-apple-ios":      "e-m:o-i64:64-i128:128-n32:64-S128",
		"riscv64":              "e-m:e-p:64:64-i64:64-i128:128-n64-S128",
		"wasm32":               "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-n32:64-S128-ni:1:10:20",
	} {
		assert.Equal(t, triple.DefaultLayout(name), triple.UpgradeLayout(old, name))
	}
	for _, name := range []string{"x86_64", "i686", "aarch64", "amdgcn", "mipsel", "powerpc64le", "powerpc-ibm-aix"} {
		current := triple.DefaultLayout(name)
		assert.Equal(t, current, triple.UpgradeLayout(current, name))
	}
}
