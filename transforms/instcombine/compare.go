package instcombine

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
)

func (c *combiner) intCompare(in *ir.Instr) ir.Value {
	p, x, y := in.Predicate(), in.Operand(0), in.Operand(1)
	if ir.IsConstant(x) && !ir.IsConstant(y) {
		in.SetPredicate(p.Swapped())
		return swapOperands(in, 0, 1)
	}
	if v := c.intoChoices(in); v != nil {
		return v
	}
	if x.Type().Scalar().IsPointer() {
		return c.comparePointers(p, x, y)
	}
	if k, ok := match.Int(y); ok {
		return c.compareConstant(p, x, k)
	}
	if v := c.firstTripOnly(in); v != nil {
		return v
	}
	if v := c.compareAlike(p, x, y); v != nil {
		return v
	}
	if v := c.compareWithPart(p, x, y); v != nil {
		return v
	}
	return c.compareWithPart(p.Swapped(), y, x)
}

// keepsOrder reports whether an operation with some flags can be taken off both sides of a compare.
func keepsOrder(p ir.Predicate, flags ir.Flags) bool {
	return p.IsEquality() || flags&wrapFlag(p.IsSigned()) != 0
}

// compareAlike takes the same operation off both sides.
func (c *combiner) compareAlike(p ir.Predicate, x, y ir.Value) ir.Value {
	left, ok := x.(*ir.Instr)
	if !ok {
		return nil
	}
	right := ir.AsInstr(y, left.Op())
	if right == nil || !left.Op().IsCast() && !left.Op().IsBinary() {
		return nil
	}
	a, b, flags := left.Operand(0), right.Operand(0), left.Flags()&right.Flags()
	if a.Type() != b.Type() {
		return nil
	}
	switch op := left.Op(); op {
	case ir.OpZExt:
		return c.b.Cmp(p.Unsigned(), a, b)
	case ir.OpSExt:
		return c.b.Cmp(p, a, b)
	case ir.OpPtrToInt:
		if c.holdsAddress(x.Type(), a.Type()) {
			return c.b.Cmp(p, a, b)
		}
	case ir.OpAdd:
		// A counter that has just been stepped is left in the test that ends its loop.
		if _, a, b := commonOperand(x, y, op); a != nil && keepsOrder(p, flags) && !isStep(x) && !isStep(y) {
			return c.b.Cmp(p, a, b)
		}
	case ir.OpShl:
		if left.Operand(1) == right.Operand(1) && (flags&ir.NSW != 0 || flags&ir.NUW != 0 && !p.IsSigned()) {
			return c.b.Cmp(p, a, b)
		}
	case ir.OpLShr, ir.OpAShr:
		keeps := flags&ir.Exact != 0 && (op == ir.OpAShr || !p.IsSigned())
		if keeps && left.Operand(1) == right.Operand(1) && left.HasOneUse() && right.HasOneUse() {
			return c.b.Cmp(p, a, b)
		}
	}
	return nil
}

// isStep reports whether a sum may be the next value of a counter.
func isStep(sum ir.Value) bool {
	return match.OneUse(sum) == nil && ir.AsInstr(sum.(*ir.Instr).Operand(0), ir.OpPhi) != nil
}

// compareWithPart simplifies "x p y" where x is computed from y.
func (c *combiner) compareWithPart(p ir.Predicate, x, y ir.Value) ir.Value {
	if rest := match.Other(x, ir.OpAdd, y); rest != nil && keepsOrder(p, match.Flags(x)) {
		return c.b.Cmp(p, rest, small(rest, 0))
	}
	if a, b, ok := match.Binary(x, ir.OpSub); ok && a == y && keepsOrder(p, match.Flags(x)) {
		return c.b.Cmp(p, small(b, 0), b)
	}
	if picks, a, b, ok := match.MinMax(x); ok && (a == y || b == y) {
		other := a
		if a == y {
			other = b
		}
		switch p {
		case picks, ir.NE:
			return c.b.Cmp(picks, other, y)
		case picks.Inverse(), ir.EQ:
			return c.b.Cmp(picks.Inverse(), other, y)
		}
	}
	// a + 1 <= y is a < y, which a branch may have tested.
	if a, k, flags, ok := offset(x); ok && k.IsOne() && !isBools(x) && !p.IsEquality() && keepsOrder(p, flags) {
		if q, ok := withoutIncrement(p); ok {
			if value, known := c.facts.Compare(q, a, y); known && x.Type().IsInt() {
				return truth(x, value)
			}
		}
	}
	return nil
}

// withoutIncrement returns the q for which "a + 1 p y" is "a q y", if the sum does not wrap.
func withoutIncrement(p ir.Predicate) (q ir.Predicate, ok bool) {
	switch p.Unsigned() {
	case ir.ULE:
		return match.Strict(p), true
	case ir.UGT:
		return match.OrEqual(p), true
	}
	return p, false
}
