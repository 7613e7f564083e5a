package cloning

import (
	"strings"

	"github.com/loopopt/loopopt/ir"
)

// constrained returns what does the work of in, which is in no block, in a strictfp function: a
// constrained intrinsic that assumes the default floating-point environment, or in itself.
func constrained(in *ir.Instr) *ir.Instr {
	f := in.Func()
	m, ctx := f.Module(), f.Context()
	name, operands := in.Op().String(), in.NumOperands()
	switch in.Op() {
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFRem, ir.OpFCmp,
		ir.OpFPExt, ir.OpFPTrunc, ir.OpSIToFP, ir.OpUIToFP, ir.OpFPToSI, ir.OpFPToUI:
	case ir.OpCall:
		name, operands = strings.TrimPrefix(in.Intrinsic(), "llvm."), in.NumArgs()
	default:
		return markStrict(in)
	}
	text := func(s string) ir.Value { return ctx.MetadataOperand(m.MetadataString(s)) }
	args := make([]ir.Value, operands, operands+3)
	for i := range args {
		args[i] = in.Operand(i)
	}
	if in.Op() == ir.OpFCmp {
		if predicate := in.Predicate().String(); predicate == "true" || predicate == "false" {
			return in // it does not look at its operands
		}
		args = append(args, text(in.Predicate().String()))
	}
	// Only operations whose result can be inexact take a rounding mode.
	for _, modes := range [][]ir.Value{{text("round.tonearest"), text("fpexcept.ignore")}, {text("fpexcept.ignore")}} {
		all := append(args[:len(args):len(args)], modes...)
		types := make([]*ir.Type, len(all))
		for i, arg := range all {
			types[i] = arg.Type()
		}
		signature := ctx.Func(in.Type(), types...)
		fullName, attrs, ok := ir.MatchIntrinsic("llvm.experimental.constrained."+name, signature)
		if !ok {
			continue
		}
		call := f.NewInstr(ir.OpCall, in.Type(), append(all, m.Declare(fullName, signature, attrs))...)
		call.SetSignature(signature)
		call.CopyMetadata(in)
		if in.Type().Scalar().IsFloat() {
			call.SetFlags(in.Flags() & ir.FastMath)
		}
		in.Erase()
		return markStrict(call)
	}
	return markStrict(in)
}

func markStrict(in *ir.Instr) *ir.Instr {
	if ctx := in.Func().Context(); in.Op().IsCall() {
		in.SetAttrs(in.Attrs().WithFn(ctx, in.Attrs().Fn().With(ctx, ir.Attr{Kind: ir.AttrStrictFP})))
	}
	return in
}
