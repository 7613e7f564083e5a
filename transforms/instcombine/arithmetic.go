package instcombine

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
)

const noWrap = ir.NUW | ir.NSW

func (c *combiner) binary(in *ir.Instr) ir.Value {
	op, x, y := in.Op(), in.Operand(0), in.Operand(1)
	if op.IsCommutative() && ir.IsConstant(x) && !ir.IsConstant(y) {
		return swapOperands(in, 0, 1)
	}
	if v := c.intoChoices(in); v != nil {
		return v
	}
	switch {
	case !x.Type().Scalar().IsInt():
		return c.floatBinary(in, x, y)
	case op == ir.OpAnd, op == ir.OpOr, op == ir.OpXor:
		return c.bitwise(in, x, y)
	case isBools(x) && (op == ir.OpAdd || op == ir.OpSub):
		return c.b.Binary(ir.OpXor, 0, x, y)
	case isBools(x):
		return nil
	case op == ir.OpAdd:
		return c.add(in, x, y)
	case op == ir.OpSub:
		return c.sub(in, x, y)
	case op == ir.OpMul:
		return c.mul(in, x, y)
	case op == ir.OpShl, op == ir.OpLShr, op == ir.OpAShr:
		return c.shift(in, x, y)
	}
	return c.divide(in, x, y)
}

// offset matches x + k, with the flags that hold for the sum.
func offset(v ir.Value) (x ir.Value, k apint.Int, flags ir.Flags, ok bool) {
	x, y, flags, _ := match.Sum(v)
	k, ok = match.Int(y)
	return x, k, flags, ok
}

// scaled returns any integer as x * k, with the flags that hold for the product.
func scaled(v ir.Value) (x ir.Value, k apint.Int, flags ir.Flags) {
	if x, k, ok := match.BinaryInt(v, ir.OpMul); ok {
		return x, k, match.Flags(v)
	}
	if x, n, ok := shifted(v, ir.OpShl); ok && n < widthOf(v)-1 {
		return x, apint.OneBit(widthOf(v), n), match.Flags(v)
	}
	return v, apint.One(widthOf(v)), noWrap
}

// unlessWrapped takes from flags those for which an operation on constants has wrapped.
func unlessWrapped(flags ir.Flags, unsigned, signed bool) ir.Flags {
	if unsigned {
		flags &^= ir.NUW
	}
	if signed {
		flags &^= ir.NSW
	}
	return flags
}

func (c *combiner) add(in *ir.Instr, x, y ir.Value) ir.Value {
	if k, ok := match.Int(y); ok {
		return c.addConstant(in, x, k)
	}
	for range 2 {
		if negated := match.Neg(y); negated != nil {
			return c.b.Binary(ir.OpSub, in.Flags()&match.Flags(y)&ir.NSW, x, negated)
		}
		// (a - b) + (b - d)
		if a, b, ok := match.Binary(x, ir.OpSub); ok && match.Operand(y, ir.OpSub) == b {
			return c.b.Sub(a, y.(*ir.Instr).Operand(1))
		}
		x, y = y, x
	}
	return c.collectTerms(in, x, y)
}

func (c *combiner) addConstant(in *ir.Instr, x ir.Value, k apint.Int) ir.Value {
	if a, inner, flags, ok := offset(x); ok {
		sum, unsigned := inner.UAddOverflow(k)
		_, signed := inner.SAddOverflow(k)
		return c.b.Binary(ir.OpAdd, unlessWrapped(flags&in.Flags(), unsigned, signed), a, like(x, sum))
	}
	if a, b, ok := match.Binary(x, ir.OpSub); ok {
		if minuend, ok := match.Int(a); ok {
			sum, signed := minuend.SAddOverflow(k)
			return c.b.Binary(ir.OpSub, unlessWrapped(match.Flags(x)&in.Flags(), true, signed), like(x, sum), b)
		}
	}
	if a := match.Not(x); a != nil {
		return c.b.Sub(like(x, k.Dec()), a)
	}
	// ((a + inner) ± b) + k
	sum, ok := match.OneUse(x).(*ir.Instr)
	if ok && (sum.Op() == ir.OpAdd || sum.Op() == ir.OpSub) && mayRegroup(in) {
		if a, inner, _, ok := offset(match.OneUse(sum.Operand(0))); ok {
			return c.b.Add(c.b.Binary(sum.Op(), 0, a, sum.Operand(1)), like(x, inner.Add(k)))
		}
	}
	return nil
}

// mayRegroup reports whether a sum can do without its flags. A narrow one needs nsw to be widened as an index.
func mayRegroup(in *ir.Instr) bool { return !in.Has(ir.NSW) || widthOf(in) >= 64 }

func (c *combiner) sub(in *ir.Instr, x, y ir.Value) ir.Value {
	if k, ok := match.Int(y); ok {
		flags := in.Flags()
		if flags == ir.NUW && !k.IsNegative() && c.nonNegative(x) {
			flags = ir.NSW
		}
		return c.b.Binary(ir.OpAdd, unlessWrapped(flags, true, k.IsMinSigned()), x, like(x, k.Neg()))
	}
	bothSigned := in.Flags() & match.Flags(y) & ir.NSW
	if negated := match.Neg(y); negated != nil {
		return c.b.Binary(ir.OpAdd, bothSigned, x, negated)
	}
	if k, ok := match.Int(x); ok {
		if b, inner, _, ok := offset(y); ok {
			difference, signed := k.SSubOverflow(inner)
			return c.b.Binary(ir.OpSub, unlessWrapped(bothSigned, true, signed), like(x, difference), b)
		}
		if a, b, ok := match.Binary(match.OneUse(y), ir.OpSub); ok && k.IsZero() {
			return c.b.Binary(ir.OpSub, bothSigned, b, a)
		}
		if bit := match.Operand(y, ir.OpZExt); bit != nil && isBools(bit) && k.IsZero() {
			return c.b.Cast(ir.OpSExt, 0, bit, in.Type())
		}
	}
	if v := c.cancel(in, x, y); v != nil {
		return v
	}
	if v := c.distance(in, x, y); v != nil {
		return v
	}
	return c.collectTerms(in, x, y)
}

// cancel takes out of x - y what both have in common.
func (c *combiner) cancel(in *ir.Instr, x, y ir.Value) ir.Value {
	if rest := match.Other(y, ir.OpAdd, x); rest != nil {
		return c.b.Neg(rest)
	}
	if a, b, ok := match.Binary(x, ir.OpSub); ok && a == y {
		return c.b.Neg(b)
	}
	flags := in.Flags() & match.Flags(x) & match.Flags(y)
	if _, a, b := commonOperand(x, y, ir.OpAdd); a != nil {
		return c.b.Binary(ir.OpSub, flags, a, b)
	}
	if a, b, ok := match.Binary(x, ir.OpSub); ok {
		if d := match.Other(y, ir.OpSub, b); d != nil {
			return c.b.Binary(ir.OpSub, flags, a, d)
		}
	}
	// (b + k) * m - b * m, the length of a row
	if m, a, b := commonOperand(x, y, ir.OpMul); a != nil {
		if base, k, _, ok := offset(a); ok && base == b {
			return c.b.Mul(m, like(m, k))
		}
	}
	return nil
}

// commonOperand matches "common op a" and "common op b", for an operation that commutes.
func commonOperand(x, y ir.Value, op ir.Opcode) (common, a, b ir.Value) {
	common, a, ok := match.Binary(x, op)
	for i := 0; ok && i < 2; i++ {
		b = match.Other(y, op, common)
		if b != nil {
			return common, a, b
		}
		common, a = a, common
	}
	return nil, nil, nil
}

// collectTerms joins the multiples of one value, and the constants, in a sum or a difference.
func (c *combiner) collectTerms(in *ir.Instr, x, y ir.Value) ir.Value {
	join, joinSigned := apint.Int.Add, apint.Int.SAddOverflow
	if in.Op() == ir.OpSub {
		join, joinSigned = apint.Int.Sub, apint.Int.SSubOverflow
	}
	a, j, flagsX := scaled(x)
	b, k, flagsY := scaled(y)
	if a == b && (x == a || match.OneUse(x) != nil) && (y == b || match.OneUse(y) != nil) {
		factor, signed := joinSigned(j, k)
		return c.b.Binary(ir.OpMul, unlessWrapped(in.Flags()&flagsX&flagsY, true, signed), a, like(a, factor))
	}
	a, j, _, okX := offset(match.OneUse(x))
	b, k, _, okY := offset(match.OneUse(y))
	if okX && okY && mayRegroup(in) {
		return c.b.Add(c.b.Binary(in.Op(), 0, a, b), like(a, join(j, k)))
	}
	return nil
}

func (c *combiner) mul(in *ir.Instr, x, y ir.Value) ir.Value {
	k, ok := match.Int(y)
	if !ok {
		if a, b := match.Neg(x), match.Neg(y); a != nil && b != nil {
			return c.b.Mul(a, b)
		}
		return nil
	}
	if v := c.rescale(x, k, in.Flags()); v != nil {
		return v
	}
	switch {
	case k.IsAllOnes():
		return c.b.Binary(ir.OpSub, in.Flags()&ir.NSW, small(x, 0), x)
	case k.IsPowerOfTwo():
		return c.b.Binary(ir.OpShl, unlessWrapped(in.Flags(), false, k.IsMinSigned()), x, small(x, k.TrailingZeros()))
	}
	return nil
}

// rescale simplifies x * k where x is itself a multiple or an exact quotient.
func (c *combiner) rescale(x ir.Value, k apint.Int, flags ir.Flags) ir.Value {
	if a, inner, innerFlags := scaled(x); a != x {
		product, unsigned := inner.UMulOverflow(k)
		_, signed := inner.SMulOverflow(k)
		return c.b.Binary(ir.OpMul, unlessWrapped(flags&innerFlags, unsigned, signed), a, like(a, product))
	}
	if a, divisor, _, ok := divided(match.Flagged(x, ir.Exact)); ok && k.IsPositive() && k.URem(divisor).IsZero() {
		return c.b.Mul(a, like(a, k.UDiv(divisor)))
	}
	return nil
}
