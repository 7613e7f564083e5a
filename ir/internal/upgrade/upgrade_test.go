package upgrade_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/upgrade"
)

// Most upgrades are tested through the text reader, against LLVM's output: see ir/text/testdata/read.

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
