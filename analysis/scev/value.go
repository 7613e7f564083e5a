package scev

import (
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// Of returns the formula of v where it is defined, or nil unless [Info.Describes] its type.
func (s *Info) Of(v ir.Value) *Expr {
	if c, ok := ir.IntValue(v); ok {
		return s.Const(c)
	}
	if known := s.values.get(v); s.recall(known.origin) {
		return known.expr
	}
	if !s.Describes(v.Type()) {
		return nil
	}
	outer := s.begin(0)
	in, isInstr := v.(*ir.Instr)
	if isInstr {
		s.read(in.Block())
	}
	var e *Expr
	if s.depth++; s.depth <= maxDepth {
		e = s.analyse(v)
	}
	s.depth--
	if e == nil || e.size > maxExprSize {
		e = s.opaque(v)
	} else if isInstr && e == s.newest && e.source == nil && len(e.operands) > 0 {
		e.source = in
	}
	s.remember(v, e, s.end(outer))
	return e
}

// OfIn is like [Info.Of] for a use of v in the loop scope, or outside all loops if that is nil.
// The result has no recurrence of a loop that has ended by then.
func (s *Info) OfIn(v ir.Value, scope *loopinfo.Loop) *Expr {
	e := s.Of(v)
	if e == nil || !e.varies || s.loops.IsVisible(v, scope) {
		return e
	}
	if final := s.finalValue(e, scope, false); final != nil {
		return final
	}
	return s.opaque(v)
}

// RecurrenceOf returns the formula of v in l if that is a recurrence of l itself, and else nil.
func (s *Info) RecurrenceOf(v ir.Value, l *loopinfo.Loop) *Expr {
	if e := s.OfIn(v, l); e != nil && e.Loop() == l {
		return e
	}
	return nil
}

// analyse returns the formula of v, or nil if there is none.
func (s *Info) analyse(v ir.Value) *Expr {
	in, ok := v.(*ir.Instr)
	if !ok {
		return s.ofConstant(v)
	}
	if !s.dom.Reachable(in.Block()) {
		return nil
	}
	scope := s.loops.LoopOf(in.Block())
	switch op := in.Op(); {
	case op == ir.OpPhi:
		return s.ofPhi(in, scope)
	case op.IsBinary():
		return s.ofBinary(in, scope)
	case op.IsCast():
		return s.ofCast(in, scope)
	case op == ir.OpGEP:
		return s.ofGEP(in, in.ElemType(), in.Flags(), scope)
	case op == ir.OpSelect:
		return s.ofSelect(in, scope)
	case op == ir.OpCall:
		return s.ofIntrinsic(in, scope)
	case op == ir.OpExtractValue:
		return s.ofCheckedArithmetic(in, scope)
	}
	return nil
}

// operation is an instruction or a constant expression.
type operation interface {
	NumOperands() int
	Operand(i int) ir.Value
}

type constantOperation []ir.Constant

func (c constantOperation) NumOperands() int       { return len(c) }
func (c constantOperation) Operand(i int) ir.Value { return c[i] }

func (s *Info) ofConstant(v ir.Value) *Expr {
	c, ok := v.(*ir.Const)
	switch {
	case ok && c.Op() == ir.OpGEP:
		return s.ofGEP(constantOperation(c.Operands()), c.Expr().ElemType, c.Expr().Flags, nil)
	case ok && c.Op() == ir.OpPtrToInt:
		if t := c.Operands()[0].Type(); s.Describes(t) && !s.layout.IsNonIntegral(t.AddrSpace()) {
			return s.ZExt(s.PtrToInt(s.Of(c.Operands()[0])), c.Type().Width())
		}
	}
	return nil
}

func wrapFlags(flags ir.Flags) (result Flags) {
	if flags&ir.NUW != 0 {
		result |= NUW
	}
	if flags&ir.NSW != 0 {
		result |= NSW
	}
	return result
}

func (s *Info) ofBinary(in *ir.Instr, scope *loopinfo.Loop) *Expr {
	op, flags := in.Op(), wrapFlags(in.Flags())
	constant, isConst := ir.IntValue(in.Operand(1))
	switch op {
	case ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpAnd, ir.OpXor:
		if !isConst {
			return nil
		}
		return s.ofBitwise(in, constant, scope)
	case ir.OpOr:
		if !in.Has(ir.Disjoint) {
			return nil
		}
		op, flags = ir.OpAdd, NUW|NSW
	}
	a, b := s.OfIn(in.Operand(0), scope), s.OfIn(in.Operand(1), scope)
	if (op == ir.OpSDiv || op == ir.OpSRem) && (!s.isNonNegative(a) || !s.isNonNegative(b)) {
		return nil
	}
	switch op {
	case ir.OpAdd:
		return s.add(flags, a, b)
	case ir.OpSub:
		if s.quick().of(b).SMin().IsMinSigned() {
			flags = 0
		}
		return s.add(flags&NSW, a, s.mul(flags&NSW, s.small(b, -1), b))
	case ir.OpMul:
		return s.mul(flags, a, b)
	case ir.OpUDiv, ir.OpSDiv:
		return s.UDiv(a, b)
	}
	return s.urem(a, b)
}

// ofBitwise handles a shift or a logical operation whose second operand is a constant.
func (s *Info) ofBitwise(in *ir.Instr, constant apint.Int, scope *loopinfo.Loop) *Expr {
	width := constant.Width()
	a, amount := s.OfIn(in.Operand(0), scope), int(constant.Limited(uint64(width)))
	switch op := in.Op(); {
	case op == ir.OpXor && constant.IsAllOnes():
		return s.Sub(s.Const(constant), a)
	case op == ir.OpAnd && !constant.IsZero() && constant.OnesCount() == constant.BitLen()-constant.TrailingZeros():
		unit := s.Const(apint.OneBit(width, constant.TrailingZeros()))
		return s.mul(NUW, unit, s.lowBits(s.UDiv(a, unit), constant.OnesCount()))
	case op == ir.OpXor || op == ir.OpAnd || amount == width:
		return nil
	case op == ir.OpShl:
		flags := wrapFlags(in.Flags())
		if amount == width-1 {
			flags &^= NSW
		}
		return s.mul(flags, a, s.Const(apint.OneBit(width, amount)))
	case op == ir.OpLShr || s.isNonNegative(a):
		return s.UDiv(a, s.Const(apint.OneBit(width, amount)))
	}
	shl := ir.AsInstr(in.Operand(0), ir.OpShl)
	if shl != nil && shl.Operand(1) == in.Operand(1) && s.loops.IsVisible(shl, scope) {
		return s.SExt(s.Trunc(s.OfIn(shl.Operand(0), scope), width-amount), width)
	}
	return nil
}

func (s *Info) ofCast(in *ir.Instr, scope *loopinfo.Loop) *Expr {
	if in.Op() == ir.OpIntToPtr || in.Op() == ir.OpAddrSpaceCast {
		return nil
	}
	a, width := s.OfIn(in.Operand(0), scope), s.widthOf(in.Type())
	switch {
	case a == nil:
		return nil
	case in.Op() == ir.OpBitCast:
		return a
	case a.IsPointer() && s.layout.IsNonIntegral(a.pointer.AddrSpace()): // its bits may change
		return nil
	case in.Op() == ir.OpSExt, in.Has(ir.NonNeg) && a.kind == KindRec && a.flags&(NSW|NUW) == NSW:
		return s.SExt(a, width)
	case in.Op() == ir.OpTrunc && a.kind == KindRec:
		return s.truncRec(a, width, wrapFlags(in.Flags()))
	}
	return s.ZExt(s.PtrToInt(a), width)
}

// truncRec truncates a recurrence whose value is promised to fit, in the senses that flags name.
func (s *Info) truncRec(rec *Expr, width int, flags Flags) *Expr {
	for _, operand := range rec.operands {
		r := s.quick().of(operand)
		if r.UMax().BitLen() > width {
			flags &^= NUW
		}
		if max(r.SMin().SignificantBits(), r.SMax().SignificantBits()) > width {
			flags &^= NSW
		}
	}
	return s.rec(flags&rec.flags, s.Trunc(rec.Start(), width), s.Trunc(rec.Step(), width), rec.loop)
}

func (s *Info) ofGEP(gep operation, indexed *ir.Type, gepFlags ir.Flags, scope *loopinfo.Loop) *Expr {
	if !s.layout.HasFixedSize(indexed) {
		return nil
	}
	base := s.OfIn(gep.Operand(0), scope)
	flags, offset := wrapFlags(gepFlags), s.small(base, 0)
	if gepFlags&ir.NUSW != 0 {
		flags |= NSW
	}
	for i := 1; i < gep.NumOperands(); i++ {
		if i > 1 && indexed.Kind() == ir.TypeStruct {
			field, _ := ir.IntValue(gep.Operand(i))
			offset = s.add(flags, offset, s.small(base, int64(s.layout.FieldOffset(indexed, int(field.Uint64())))))
			indexed = indexed.At(field.Uint64())
			continue
		}
		if i > 1 {
			indexed = indexed.Elem()
		}
		index := s.SExt(s.OfIn(gep.Operand(i), scope), base.Width())
		offset = s.add(flags, offset, s.mul(flags, index, s.small(base, int64(s.layout.AllocSize(indexed)))))
	}
	flags &= NUW
	if gepFlags&ir.NUSW != 0 {
		if flags |= NUSW; s.isNonNegative(offset) {
			flags |= NUW
		}
	}
	return s.add(flags, base, offset)
}

// ofSelect recognises a minimum or a maximum.
func (s *Info) ofSelect(in *ir.Instr, scope *loopinfo.Loop) *Expr {
	cmp, ok := in.Cond().(*ir.Instr)
	if !ok || cmp.Op() != ir.OpICmp || !in.Type().IsInt() || cmp.Predicate().IsEquality() {
		return nil
	}
	pred, a, b := cmp.Predicate(), cmp.Operand(0), cmp.Operand(1)
	if in.Operand(1) == b && in.Operand(2) == a {
		pred = pred.Inverse()
	} else if in.Operand(1) != a || in.Operand(2) != b {
		return nil
	}
	return s.MinMax(extremeKind(pred.IsSigned(), isGreater(pred)), s.OfIn(a, scope), s.OfIn(b, scope))
}

func isGreater(pred ir.Predicate) bool { return pred.Unsigned() == ir.UGT || pred.Unsigned() == ir.UGE }
func isStrict(pred ir.Predicate) bool  { return pred.Unsigned() == ir.UGT || pred.Unsigned() == ir.ULT }

func extremeKind(signed, maximum bool) Kind {
	switch {
	case signed && maximum:
		return KindSMax
	case signed:
		return KindSMin
	case maximum:
		return KindUMax
	}
	return KindUMin
}

func (s *Info) ofIntrinsic(in *ir.Instr, scope *loopinfo.Loop) *Expr {
	argument := func(i int) *Expr { return s.OfIn(in.Operand(i), scope) }
	if _, ok := in.Traits().Picks(); ok {
		return s.MinMax(extremeKind(in.HasTrait(ir.Signed), in.HasTrait(ir.Maximum)), argument(0), argument(1))
	}
	switch in.Intrinsic() {
	case ir.IntrinsicUSubSat:
		return s.Sub(argument(0), s.MinMax(KindUMin, argument(0), argument(1)))
	case ir.IntrinsicAbs:
		return s.MinMax(KindSMax, argument(0), s.neg(argument(0)))
	}
	return nil
}

// ofCheckedArithmetic handles the result of an intrinsic that also reports overflow.
func (s *Info) ofCheckedArithmetic(in *ir.Instr, scope *loopinfo.Loop) *Expr {
	call, ok := in.Operand(0).(*ir.Instr)
	if !ok || !call.HasTrait(ir.Checked) || in.Indices()[0] != 0 || !s.loops.IsVisible(call, scope) {
		return nil
	}
	operate := s.Mul
	switch call.Traits().Op() {
	case ir.OpAdd:
		operate = s.Add
	case ir.OpSub:
		operate = s.Sub
	}
	return operate(s.OfIn(call.Operand(0), scope), s.OfIn(call.Operand(1), scope))
}
