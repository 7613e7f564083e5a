package ir_test

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/internal/testkit/llvmtools"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
)

func ExampleModule_DeclareIntrinsic() {
	ctx := ir.NewContext()
	m := ir.NewModule(ctx, "example")
	add := m.DeclareIntrinsic("llvm.sadd.with.overflow", ctx.Vector(4, ctx.Int(32)))
	fmt.Println(add.Name(), add.Signature().Result(), add.HasAttr(ir.AttrSpeculatable))
	// Output: llvm.sadd.with.overflow.v4i32 { <4 x i32>, <4 x i1> } true
}

func TestDeclareIntrinsicRefusesWhatDoesNotFit(t *testing.T) {
	ctx := ir.NewContext()
	m := ir.NewModule(ctx, "")
	assert.Nil(t, m.DeclareIntrinsic("llvm.nothing"))
	assert.Nil(t, m.DeclareIntrinsic("llvm.smax"))
	assert.Nil(t, m.DeclareIntrinsic("llvm.smax", ctx.Ptr()))
	assert.Nil(t, m.DeclareIntrinsic("llvm.assume", ctx.Int(1)))
	assert.Nil(t, m.DeclareIntrinsic("llvm.vector.interleave2", ctx.Vector(3, ctx.Int(8))))
}

func TestMatchIntrinsic(t *testing.T) {
	ctx := ir.NewContext()
	i64 := ctx.Int(64)
	name, attrs, ok := ir.MatchIntrinsic("llvm.memcpy.inline.p0i8", ctx.Func(ctx.Void(), ctx.Ptr(), ctx.PtrIn(3), i64, ctx.Int(1)))
	require.True(t, ok)
	assert.Equal(t, "llvm.memcpy.inline.p0.p3.i64", name)
	assert.True(t, attrs.Param(3).Has(ir.AttrImmArg))

	_, _, ok = ir.MatchIntrinsic("llvm.smax.i64", ctx.Func(i64, i64, ctx.Int(32)))
	assert.False(t, ok)
	assert.False(t, ir.IsKnownIntrinsic("llvm.assume.i1"))
}

// LLVM renames intrinsics and replaces their attributes as it reads, so it checks every row.
func TestIntrinsicTablesAgreeWithLLVM(t *testing.T) {
	m := ir.NewModule(ir.NewContext(), "<stdin>")
	require.Empty(t, ir.DeclareEveryIntrinsic(m))
	for f := range m.Functions() {
		name, attrs, ok := ir.MatchIntrinsic(f.Name(), f.Signature())
		require.True(t, ok && name == f.Name() && attrs == f.Attrs, f.Name())
		if strings.HasPrefix(name, "llvm.dbg.") { // LLVM drops these
			m.Remove(f)
		}
	}
	ours := text.String(m)
	opt := exec.Command(llvmtools.Path(t, "opt"), "-S", "-disable-verify")
	opt.Stdin = strings.NewReader(regexp.MustCompile(` #\d+\n|\nattributes .*`).ReplaceAllString(ours, "\n"))
	theirs, err := opt.CombinedOutput()
	require.NoError(t, err, string(theirs))
	assert.Equal(t, string(theirs), ours)
}
