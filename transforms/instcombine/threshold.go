package instcombine

import (
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
)

// testFor returns the canonical compare that holds exactly in a range, if there is one: an equality, or else a
// strict order, by preference a signed one.
func testFor(r apint.Range) (p ir.Predicate, k apint.Int, ok bool) {
	if r.IsEmpty() || r.IsFull() {
		return 0, k, false
	}
	first, last := r.Bounds()
	before, after := first.Dec(), last.Inc()
	switch {
	case first == last:
		return ir.EQ, first, true
	case before == after:
		return ir.NE, after, true
	case first.IsMinSigned():
		return ir.SLT, after, true
	case after.IsMinSigned():
		return ir.SGT, before, true
	case first.IsZero():
		return ir.ULT, after, true
	}
	return ir.UGT, before, after.IsZero()
}

// compareConstant has the rules for "x p k".
func (c *combiner) compareConstant(p ir.Predicate, x ir.Value, k apint.Int) ir.Value {
	r := valuefacts.Satisfying(p, apint.Single(k))
	q, bound, ok := testFor(r)
	switch {
	case !ok:
		return nil
	case isBools(x) && bound.IsZero():
		return c.b.Not(x)
	case isBools(x):
		return x
	case q != p || bound != k:
		return c.b.Cmp(q, x, like(x, bound))
	}
	in, ok := x.(*ir.Instr)
	if !ok {
		return nil
	}
	if v := c.compareThrough(p, in, k, r); v != nil {
		return v
	}
	// A value that is used elsewhere may bound a loop. Then the loop's guard has to go on speaking of it.
	if !in.HasOneUse() {
		return nil
	}
	if v := c.compareScaled(p, in, k); v != nil {
		return v
	}
	return c.compareOperands(p, in, k)
}

// compareThrough looks through what only offsets or converts a value. r holds the values that pass the test.
func (c *combiner) compareThrough(p ir.Predicate, x *ir.Instr, k apint.Int, r apint.Range) ir.Value {
	if a, step, flags, ok := offset(x); ok && !isStep(x) {
		if q, bound, ok := testFor(r.Sub(apint.Single(step))); ok && (x.HasOneUse() || !p.IsEquality()) {
			return c.b.Cmp(q, a, like(a, bound))
		}
		bound, wraps := k.USubOverflow(step)
		if p.IsSigned() {
			bound, wraps = k.SSubOverflow(step)
		}
		if !wraps && !p.IsEquality() && keepsOrder(p, flags) {
			return c.b.Cmp(p, a, like(a, bound))
		}
	}
	if x.NumOperands() == 0 {
		return nil
	}
	switch a := x.Operand(0); x.Op() {
	case ir.OpZExt:
		if k.BitLen() <= widthOf(a) {
			return c.b.Cmp(p.Unsigned(), a, like(a, k.Trunc(widthOf(a))))
		}
	case ir.OpSExt:
		if k.SignificantBits() <= widthOf(a) {
			return c.b.Cmp(p, a, like(a, k.Trunc(widthOf(a))))
		}
	case ir.OpPtrToInt:
		if k.IsZero() && p.IsEquality() && c.holdsAddress(x.Type(), a.Type()) {
			return c.b.Cmp(p, a, ir.Zero(a.Type()))
		}
	case ir.OpCall:
		return c.compareOrdering(x, r)
	}
	return nil
}

// compareOrdering replaces the test of a three-way comparison by a plain one.
func (c *combiner) compareOrdering(call *ir.Instr, r apint.Range) ir.Value {
	name := call.Intrinsic()
	if name != ir.IntrinsicSCmp && name != ir.IntrinsicUCmp {
		return nil
	}
	set := 0
	for i := range 3 {
		if r.Contains(apint.NewSigned(r.Width(), int64(i-1))) {
			set |= 1 << i
		}
	}
	if set == 0 || set == len(orders) {
		return nil
	}
	p := orders[set]
	if name == ir.IntrinsicSCmp {
		p = p.Signed()
	}
	return c.b.Cmp(p, call.Operand(0), call.Operand(1))
}

// compareScaled takes a constant factor or divisor to the other side.
func (c *combiner) compareScaled(p ir.Predicate, x *ir.Instr, k apint.Int) ir.Value {
	if a, factor, flags := scaled(x); a != ir.Value(x) && factor.IsPositive() {
		switch {
		case flags&ir.NSW != 0 && !p.IsUnsigned() && k.SRem(factor).IsZero():
			return c.b.Cmp(p, a, like(a, k.SDiv(factor)))
		case flags&ir.NUW != 0 && !p.IsSigned() && k.URem(factor).IsZero():
			return c.b.Cmp(p, a, like(a, k.UDiv(factor)))
		}
	}
	a, divisor, signed, ok := divided(x)
	if !ok {
		return nil
	}
	if signed {
		if bound, wraps := k.SMulOverflow(divisor); !wraps && x.Has(ir.Exact) {
			return c.b.Cmp(p, a, like(a, bound))
		}
		return nil
	}
	lowest, wraps := k.UMulOverflow(divisor)
	highest, wrapsLater := lowest.UAddOverflow(divisor.Dec())
	switch {
	case wraps || wrapsLater || p.IsSigned():
		return nil
	case p == ir.ULT || x.Has(ir.Exact):
		return c.b.Cmp(p, a, like(a, lowest))
	case p == ir.UGT, p == ir.NE && k.IsZero():
		return c.b.Cmp(ir.UGT, a, like(a, highest))
	case k.IsZero():
		return c.b.Cmp(ir.ULE, a, like(a, highest))
	}
	return nil
}

// compareOperands tests the operands of x in place of x, which has no other use.
func (c *combiner) compareOperands(p ir.Predicate, x *ir.Instr, k apint.Int) ir.Value {
	if !x.Op().IsBinary() {
		return c.compareExtreme(p, x, k)
	}
	op, a, b := x.Op(), x.Operand(0), x.Operand(1)
	j, constant := match.Int(b)
	minuend, fromConstant := match.Int(a)
	switch {
	case op == ir.OpSub && x.Has(ir.NSW) && p.IsSigned() && k.IsZero():
		return c.b.Cmp(p, a, b)
	case op == ir.OpSub && x.Has(ir.NSW) && p == ir.SGT && k.IsAllOnes():
		return c.b.Cmp(ir.SGE, a, b)
	case op == ir.OpSub && x.Has(ir.NSW) && p == ir.SLT && k.IsOne():
		return c.b.Cmp(ir.SLE, a, b)
	case !p.IsEquality():
		return nil
	case (op == ir.OpSub || op == ir.OpXor) && k.IsZero():
		return c.b.Cmp(p, a, b)
	case op == ir.OpSub && fromConstant:
		return c.b.Cmp(p, b, like(b, minuend.Sub(k)))
	case op == ir.OpXor && constant:
		return c.b.Cmp(p, a, like(a, j.Xor(k)))
	case op == ir.OpAnd && constant && j == k && k.IsPowerOfTwo():
		return c.b.Cmp(p.Inverse(), x, small(x, 0))
	case op == ir.OpSRem && constant && k.IsZero() && j.IsPowerOfTwo():
		return c.b.Cmp(p, c.b.And(a, like(a, j.Dec())), like(a, k))
	}
	return nil
}

// compareExtreme simplifies the test of a minimum or maximum whose second operand cannot sway it.
func (c *combiner) compareExtreme(p ir.Predicate, x *ir.Instr, k apint.Int) ir.Value {
	picks, a, b, ok := match.MinMax(x)
	if !ok || p != picks && p != picks.Swapped() {
		return nil
	}
	// min(a, b) < k is a < k || b < k, and min(a, b) > k is a > k && b > k.
	if value, known := c.facts.Compare(p, b, like(b, k)); known && value != (p == picks) {
		return c.b.Cmp(p, a, like(a, k))
	}
	return nil
}
