package instcombine

import (
	"math"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
)

// floatBinary has rules that change no result, but for the sign of a NaN, unless a flag allows it.
func (c *combiner) floatBinary(in *ir.Instr, x, y ir.Value) ir.Value {
	op, flags := in.Op(), in.Flags()
	a, b := match.Operand(x, ir.OpFNeg), match.Operand(y, ir.OpFNeg)
	k, constant := match.Float(y)
	minuend, fromConstant := match.Float(x)
	switch {
	case op == ir.OpFAdd && b != nil:
		return c.b.Binary(ir.OpFSub, flags, x, b)
	case op == ir.OpFAdd && a != nil:
		return c.b.Binary(ir.OpFSub, flags, y, a)
	case op == ir.OpFSub && b != nil:
		return c.b.Binary(ir.OpFAdd, flags, x, b)
	case op == ir.OpFSub && fromConstant && minuend == 0 && (math.Signbit(minuend) || in.Has(ir.NoSignedZeros)):
		return c.b.Fold(c.b.Plain.FNeg(y).With(flags))
	case (op == ir.OpFMul || op == ir.OpFDiv) && a != nil && b != nil:
		return c.b.Binary(op, flags, a, b)
	case op == ir.OpFMul && constant && k == -1:
		return c.b.Fold(c.b.Plain.FNeg(x).With(flags))
	case op == ir.OpFDiv && constant && isModerate(k) && in.Type().IsFloat():
		if fraction, _ := math.Frexp(k); math.Abs(fraction) == 0.5 || in.Has(ir.AllowReciprocal) {
			return c.b.Binary(ir.OpFMul, flags, x, ir.NewFloat(in.Type(), 1/k))
		}
	}
	return nil
}

// isModerate reports whether a number and its reciprocal are both normal as floats.
func isModerate(k float64) bool { return 0x1p-126 <= math.Abs(k) && math.Abs(k) <= 0x1p126 }

// asFloat returns the float that a double was extended from, or is equal to, or nil.
func asFloat(v ir.Value) ir.Value {
	if v.Type().Kind() != ir.TypeDouble {
		return nil
	}
	float := v.Type().Context().Simple(ir.TypeFloat)
	if x := match.Operand(v, ir.OpFPExt); x != nil && x.Type() == float {
		return x
	}
	if k, ok := match.Float(v); ok && float64(float32(k)) == k && (k == 0 || isModerate(k)) {
		return ir.NewFloat(float, k)
	}
	return nil
}

// narrowFloat does in floats one operation that C does in doubles. Rounding twice gives the same here, as a
// double has more than twice the digits.
func (c *combiner) narrowFloat(in, x *ir.Instr) ir.Value {
	op := x.Op()
	isBasic := op == ir.OpFAdd || op == ir.OpFSub || op == ir.OpFMul || op == ir.OpFDiv
	if !isBasic || !x.HasOneUse() || in.Type().Kind() != ir.TypeFloat {
		return nil
	}
	a, b := asFloat(x.Operand(0)), asFloat(x.Operand(1))
	if a == nil || b == nil {
		return nil
	}
	return c.b.Binary(op, x.Flags()&^(ir.NoInfs|ir.Contract), a, b)
}

func (c *combiner) floatCompare(in *ir.Instr) ir.Value {
	x, y := in.Operand(0), in.Operand(1)
	if ir.IsConstant(x) && !ir.IsConstant(y) {
		in.SetPredicate(in.Predicate().Swapped())
		return swapOperands(in, 0, 1)
	}
	if a := asFloat(x); a != nil {
		if b := asFloat(y); b != nil {
			return c.b.Fold(c.b.Plain.Cmp(in.Predicate(), a, b).With(in.Flags()))
		}
	}
	return c.intoChoices(in)
}
