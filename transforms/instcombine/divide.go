package instcombine

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
)

// divided matches x / k with a positive k, written as a division or as a shift that rounds alike.
func divided(v ir.Value) (x ir.Value, k apint.Int, signed, ok bool) {
	in, ok := v.(*ir.Instr)
	if !ok {
		return nil, k, false, false
	}
	switch op := in.Op(); {
	case op == ir.OpUDiv, op == ir.OpSDiv:
		x, k, ok = match.BinaryInt(v, op)
		return x, k, op == ir.OpSDiv, ok && k.IsPositive()
	case op == ir.OpLShr, op == ir.OpAShr && in.Has(ir.Exact):
		if x, n, ok := shifted(v, op); ok && n < widthOf(v)-1 {
			return x, apint.OneBit(widthOf(v), n), op == ir.OpAShr, true
		}
	}
	return nil, k, false, false
}

// divide has the rules for quotients and remainders.
func (c *combiner) divide(in *ir.Instr, x, y ir.Value) ir.Value {
	op := in.Op()
	k, constant := match.Int(y)
	if constant && k.IsPositive() && (op == ir.OpUDiv || op == ir.OpSDiv) {
		if v := c.quotient(x, k, op == ir.OpSDiv, in.Flags()); v != nil {
			return v
		}
	}
	one, amount, isShift := match.Binary(y, ir.OpShl)
	switch {
	case op == ir.OpSDiv && constant && k.IsAllOnes():
		return c.b.Binary(ir.OpSub, ir.NSW, small(x, 0), x)
	case op == ir.OpSDiv && constant && in.Has(ir.Exact) && k.IsPositive() && k.IsPowerOfTwo():
		return c.b.Binary(ir.OpAShr, ir.Exact, x, small(x, k.TrailingZeros()))
	case op == ir.OpSDiv && c.nonNegative(y) && c.nonNegative(x):
		return c.b.Binary(ir.OpUDiv, in.Flags(), x, y)
	case op == ir.OpSRem && c.nonNegative(y) && c.nonNegative(x):
		return c.b.Binary(ir.OpURem, 0, x, y)
	case op == ir.OpSDiv, op == ir.OpSRem:
		return nil
	case op == ir.OpUDiv && constant && k.IsPowerOfTwo():
		return c.b.Binary(ir.OpLShr, in.Flags(), x, small(x, k.TrailingZeros()))
	case op == ir.OpUDiv && isShift && match.IsOne(one):
		return c.b.Binary(ir.OpLShr, in.Flags(), x, amount)
	case constant && k.IsPowerOfTwo(), isShift && match.IsOne(one):
		return c.b.And(x, c.b.Add(y, small(y, -1)))
	}
	// A narrow division is quicker.
	a, b := match.Operand(x, ir.OpZExt), match.Operand(y, ir.OpZExt)
	if a != nil && b != nil && a.Type() == b.Type() && (match.OneUse(x) != nil || match.OneUse(y) != nil) {
		return c.b.Cast(ir.OpZExt, 0, c.b.Binary(op, in.Flags(), a, b), in.Type())
	}
	return nil
}

// quotient simplifies x / k, for a positive k, where x is a multiple or itself a quotient.
func (c *combiner) quotient(x ir.Value, k apint.Int, signed bool, exact ir.Flags) ir.Value {
	op := ir.OpUDiv
	if signed {
		op = ir.OpSDiv
	}
	if a, factor, flags := scaled(x); a != x && flags&wrapFlag(signed) != 0 && factor.IsPositive() {
		if factor.URem(k).IsZero() {
			return c.b.Binary(ir.OpMul, wrapFlag(signed), a, like(a, factor.UDiv(k)))
		}
		if k.URem(factor).IsZero() {
			return c.b.Binary(op, exact, a, like(a, k.UDiv(factor)))
		}
	}
	if a, inner, innerSigned, ok := divided(x); ok && innerSigned == signed {
		if product, wraps := inner.SMulOverflow(k); !wraps {
			return c.b.Binary(op, exact&match.Flags(x), a, like(a, product))
		}
	}
	// (a - a % k) / k
	if a, rest, ok := match.Binary(x, ir.OpSub); ok && !signed && match.Other(rest, ir.OpURem, like(a, k)) == a {
		return c.b.Binary(op, 0, a, like(a, k))
	}
	return nil
}
