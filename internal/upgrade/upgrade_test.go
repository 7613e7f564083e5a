package upgrade_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
	"github.com/loopopt/loopopt/internal/upgrade"
	"github.com/loopopt/loopopt/ir"
)

// Most upgrades are tested through the text reader, against LLVM's output: see ir/text/testdata/read.

var triples = strings.Fields(`
	x86_64-pc-linux-gnu x86_64-pc-linux-gnux32 x86_64-apple-darwin x86_64-pc-win32 x86_64-pc-windows-elf
	i686-pc-linux i686-apple-darwin i686-pc-windows-msvc i686-pc-windows-gnu i386-pc-elfiamcu
	aarch64 aarch64_be arm64-apple-ios arm64_32-apple-watchos aarch64-pc-windows-msvc aarch64-pc-linux-gnu_ilp32
	armeb armv7-apple-ios thumbv7m-apple-darwin armv7k-apple-watchos armv7-pc-windows-msvc armv7-pc-netbsd
	powerpc powerpc64-pc-linux-gnu powerpc64le-pc-linux-gnu powerpc64-pc-freebsd13 powerpc-ibm-aix powerpc64-ibm-aix
	riscv32 riscv64 loongarch64 wasm32 wasm64-pc-emscripten amdgcn r600 nvptx nvptx64 hexagon mipsel mips64
	mips64-pc-linux-gnuabin32 sparc sparcv9 s390x s390x-ibm-zos bpfeb avr msp430 spirv32 spirv64 spirv`)

func TestDefaultLayoutParses(t *testing.T) {
	for _, triple := range triples {
		layout := upgrade.DefaultLayout(triple)
		require.NotEmpty(t, layout, triple)
		_, err := ir.ParseDataLayout(layout)
		assert.NoError(t, err, triple)
	}
	assert.Empty(t, upgrade.DefaultLayout("unheard-of"))
}

func TestDefaultLayoutIsLLVMs(t *testing.T) {
	opt := llvmtools.Path(t, "opt")
	for _, triple := range triples {
		out, err := exec.Command(opt, "-S", "-mtriple="+triple).Output()
		require.NoError(t, err)
		assert.Contains(t, string(out), `datalayout = "`+upgrade.DefaultLayout(triple)+`"`, triple)
	}
}

func TestDataLayout(t *testing.T) {
	for triple, old := range map[string]string{
		"x86_64-pc-linux-gnu":  "e-m:e-i64:64-f80:128-n8:16:32:64-S128",
		"i686-pc-windows-msvc": "e-m:x-p:32:32-i64:64-f80:32-n8:16:32-a:0:32-S32",
		"arm64-apple-ios":      "e-m:o-i64:64-i128:128-n32:64-S128",
		"riscv64":              "e-m:e-p:64:64-i64:64-i128:128-n64-S128",
		"wasm32":               "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-n32:64-S128-ni:1:10:20",
	} {
		assert.Equal(t, upgrade.DefaultLayout(triple), upgrade.DataLayout(old, triple))
	}
	for _, triple := range []string{"x86_64", "i686", "aarch64", "amdgcn", "mipsel", "powerpc64le", "powerpc-ibm-aix"} {
		current := upgrade.DefaultLayout(triple)
		assert.Equal(t, current, upgrade.DataLayout(current, triple))
	}
}

func TestFnAttrs(t *testing.T) {
	ctx := ir.NewContext()
	old := ctx.AttrSet(ir.StringAttr("no-frame-pointer-elim", "true"), ir.StringAttr("null-pointer-is-valid", "true"))
	want := ctx.AttrSet(ir.StringAttr("frame-pointer", "all"), ir.Attr{Kind: ir.AttrNullPointerIsValid})
	assert.Same(t, want, upgrade.FnAttrs(ctx, old))
	assert.Same(t, want, upgrade.FnAttrs(ctx, want))
}

func TestModuleTurnsDebugCallsIntoRecords(t *testing.T) {
	ctx := ir.NewContext()
	m := ir.NewModule(ctx, "m")
	metadata := ctx.Simple(ir.TypeMetadata)
	intrinsic := m.AddFunction("llvm.dbg.addr", ctx.Func(ctx.Void(), metadata, metadata, metadata))
	f := m.AddFunction("f", ctx.Func(ctx.Void(), ctx.Ptr()))
	variable := m.Tuple()
	b := ir.AtEnd(f.AddBlock(""))
	b.Call(intrinsic, f.Params()[0], ctx.MetadataOperand(variable), ctx.MetadataOperand(m.Node(ir.DIExpression, nil, nil)))
	ret := b.Ret(nil)

	upgrade.Module(m, upgrade.Options{NoDebugInfo: true})
	assert.False(t, intrinsic.InModule())
	require.Same(t, ret, f.Entry().First())
	require.True(t, ret.HasDebugRecords())
	for record := range ret.DebugRecords() {
		assert.Same(t, variable, record.Variable)
		assert.Same(t, f.Params()[0], record.Operand(0))
		assert.Equal(t, []uint64{6}, record.Expr.Nums(), "DW_OP_deref")
	}
}
