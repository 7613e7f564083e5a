package sccp

import (
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/utils/fold"
)

// A form builds what replaces an instruction.
type form func(b *fold.Builder) ir.Value

func operandForm(in *ir.Instr, i int) form {
	return func(*fold.Builder) ir.Value { return in.Operand(i) }
}

func binaryForm(in *ir.Instr, op ir.Opcode, flags ir.Flags) form {
	return func(b *fold.Builder) ir.Value { return b.Binary(op, flags, in.Operand(0), in.Operand(1)) }
}

func isNonNegative(r apint.Range) bool { return !r.SMin().IsNegative() }

func holds(p ir.Predicate, x, y apint.Range) bool {
	value, ok := valuefacts.CompareRanges(p, x, y)
	return ok && value
}

// cheaperForm returns what the ranges of its operands allow in place of an instruction, or nil.
func (r *rewriter) cheaperForm(in *ir.Instr) form {
	operand := func(i int) apint.Range { return r.facts.RangeAt(in, i) }
	switch in.Op() {
	case ir.OpSExt:
		if isNonNegative(operand(0)) {
			return func(b *fold.Builder) ir.Value { return b.Cast(ir.OpZExt, ir.NonNeg, in.Operand(0), in.Type()) }
		}
	case ir.OpAShr:
		if isNonNegative(operand(0)) {
			return binaryForm(in, ir.OpLShr, in.Flags())
		}
	case ir.OpAnd:
		mask, isConstant := operand(1).SingleValue()
		if isConstant && operand(0).UMax().BitLen() <= mask.TrailingOnes() {
			return operandForm(in, 0)
		}
	case ir.OpSDiv, ir.OpSRem, ir.OpUDiv, ir.OpURem:
		return divisionForm(in, operand(0), operand(1))
	case ir.OpSelect:
		if cond, known := operand(0).SingleValue(); known && in.Cond().Type().IsBool() {
			return operandForm(in, 2-int(cond.Uint64()))
		}
	case ir.OpCall:
		if in.Intrinsic() != "" && in.NumArgs() == 2 && in.Operand(0).Type().IsInt() && !in.Has(ir.MustTail) {
			return intrinsicForm(in, operand)
		}
	}
	return nil
}

// narrowDivision is the width at which machines divide faster than in wider integers.
const narrowDivision = 32

func divisionForm(in *ir.Instr, x, y apint.Range) form {
	op := in.Op()
	switch {
	case op != ir.OpSDiv && op != ir.OpSRem:
	case !isNonNegative(x) || !isNonNegative(y):
		return nil
	case op == ir.OpSDiv:
		op = ir.OpUDiv
	default:
		op = ir.OpURem
	}
	isNarrow := max(x.UMax().BitLen(), y.UMax().BitLen()) <= narrowDivision && x.Width() > narrowDivision
	switch {
	case op == ir.OpURem && holds(ir.ULT, x, y):
		return operandForm(in, 0)
	case !y.UMin().IsZero() && x.UMax().LShr(1).Cmp(y.UMin()) < 0 && in.Type().IsInt():
		return func(b *fold.Builder) ir.Value { return divideOnce(b, op, in.Operand(0), in.Operand(1)) }
	case isNarrow && !ir.IsConstant(in.Operand(1)):
		return func(b *fold.Builder) ir.Value {
			narrow := func(i int) ir.Value {
				return b.Cast(ir.OpTrunc, ir.NUW, in.Operand(i), in.Type().Context().Int(narrowDivision))
			}
			return b.Cast(ir.OpZExt, 0, b.Binary(op, in.Flags(), narrow(0), narrow(1)), in.Type())
		}
	case op != in.Op():
		return binaryForm(in, op, in.Flags())
	}
	return nil
}

// divideOnce computes a udiv or urem whose quotient is 0 or 1.
func divideOnce(b *fold.Builder, op ir.Opcode, x, y ir.Value) ir.Value {
	if op == ir.OpUDiv {
		return b.Cast(ir.OpZExt, 0, b.Cmp(ir.UGE, x, y), x.Type())
	}
	x, y = b.Freeze(x), b.Freeze(y)
	return b.Select(b.Cmp(ir.ULT, x, y), x, b.Sub(x, y))
}

func intrinsicForm(in *ir.Instr, operand func(int) apint.Range) form {
	traits := in.Traits()
	if p, ok := traits.Picks(); ok {
		if holds(match.OrEqual(p), operand(0), operand(1)) {
			return operandForm(in, 0)
		} else if holds(p.Inverse(), operand(0), operand(1)) {
			return operandForm(in, 1)
		}
		return nil
	}
	if in.Intrinsic() == ir.IntrinsicAbs {
		return absoluteForm(in, operand(0))
	}
	if !traits.Has(ir.Checked | ir.Saturating) {
		return nil
	}
	needed, flags := ir.NUW, valuefacts.NoWrapFlags(traits.Op(), operand(0), operand(1))
	if traits.Has(ir.Signed) {
		needed = ir.NSW
	}
	if flags&needed == 0 {
		return nil
	}
	plain := binaryForm(in, traits.Op(), flags)
	if traits.Has(ir.Saturating) {
		return plain
	}
	return func(b *fold.Builder) ir.Value { return b.InsertValue(ir.Zero(in.Type()), plain(b), 0) }
}

func absoluteForm(in *ir.Instr, x apint.Range) form {
	switch {
	case isNonNegative(x):
		return operandForm(in, 0)
	case !x.SMax().IsPositive():
		return func(b *fold.Builder) ir.Value { return b.Neg(in.Operand(0)) }
	}
	return nil
}

// provenFlags returns the flags that the ranges of its operands prove for an instruction.
func (r *rewriter) provenFlags(in *ir.Instr) (flags ir.Flags) {
	switch op := in.Op(); op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl:
		if x := r.facts.RangeAt(in, 0); !x.IsFull() && !in.Has(ir.NUW|ir.NSW) {
			return valuefacts.NoWrapFlags(op, x, r.facts.RangeAt(in, 1))
		}
	case ir.OpZExt, ir.OpUIToFP:
		if isNonNegative(r.facts.RangeAt(in, 0)) {
			return ir.NonNeg
		}
	case ir.OpTrunc:
		x, width := r.facts.RangeAt(in, 0), in.Type().Scalar().Width()
		if x.UMax().BitLen() <= width {
			flags |= ir.NUW
		}
		if max(x.SMin().SignificantBits(), x.SMax().SignificantBits()) <= width {
			flags |= ir.NSW
		}
	}
	return flags
}
