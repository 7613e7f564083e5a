package funcattrs

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
)

// deduceResult adds nonnull and noalias to a result, and returned to the parameter that it always is.
func deduceResult(f *ir.Function) {
	t, ctx := f.Signature().Result(), f.Context()
	if t.IsVoid() {
		return
	}
	var returns []*ir.Instr
	for b := range f.Blocks() {
		if term := b.Terminator(); term.Op() == ir.OpRet {
			returns = append(returns, term)
		}
	}
	if len(returns) == 0 {
		return
	}
	always := func(holds func(ret *ir.Instr) bool) bool {
		return !slices.ContainsFunc(returns, func(ret *ir.Instr) bool { return !holds(ret) })
	}
	addIfAlways := func(kind ir.AttrKind, holds func(ret *ir.Instr) bool) {
		if t.IsPointer() && !f.Attrs.Ret().Has(kind) && always(holds) {
			f.Attrs = f.Attrs.WithRet(ctx, f.Attrs.Ret().With(ctx, ir.Attr{Kind: kind}))
		}
	}
	addIfAlways(ir.AttrNonNull, func(ret *ir.Instr) bool { return valuefacts.At(ret, nil).NonZero(ret.Operand(0)) })
	addIfAlways(ir.AttrNoAlias, func(ret *ir.Instr) bool { return eachObject(ret.Operand(0), isFresh) })

	param, isParam := returns[0].Operand(0).(*ir.Param)
	if isParam && canBeReturned(param) && always(func(ret *ir.Instr) bool { return ret.Operand(0) == ir.Value(param) }) {
		f.Attrs = f.Attrs.WithParam(ctx, param.Index(), param.Attrs().With(ctx, ir.Attr{Kind: ir.AttrReturned}))
	}
}

// isFresh reports whether an object is null, or new memory of which the function leaves no other trace.
func isFresh(object ir.Value) bool {
	call, ok := object.(*ir.Instr)
	if !ok || !call.Op().IsCall() {
		return ir.IsZero(object) && object.Type().AddrSpace() == 0
	}
	_, isNew := call.RetAttr(ir.AttrNoAlias)
	return isNew && !alias.Escapes(call)
}

func canBeReturned(param *ir.Param) bool {
	isTaken := slices.ContainsFunc(param.Func().Attrs.Params(), func(s *ir.AttrSet) bool { return s.Has(ir.AttrReturned) })
	attrs := param.Attrs()
	return !isTaken && !attrs.Has(ir.AttrByVal) && !attrs.Has(ir.AttrSRet) && !isCallersMemory(param)
}
