package instcombine

import (
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
)

// extreme recognises a select of integers as a minimum, a maximum, a magnitude or a saturating difference.
func (c *combiner) extreme(cond, x, y ir.Value) ir.Value {
	p, a, b, ok := match.ICmp(cond)
	if !ok || p.IsEquality() && !ir.IsConstant(b) {
		return nil
	}
	if v := c.extremeWhere(p, a, b, x, y); v != nil {
		return v
	}
	return c.extremeWhere(p.Inverse(), a, b, y, x)
}

// guardedExtreme finds an extreme behind another test, as in "wrapped || n > most ? most : n".
func (c *combiner) guardedExtreme(cond, x, y ir.Value) ir.Value {
	op, first, second := match.Logical(match.OneUse(cond))
	if op == ir.OpInvalid {
		return nil
	}
	inner := c.extreme(match.OneUse(second), x, y)
	switch {
	case inner == nil:
		return nil
	case op == ir.OpOr:
		return c.b.Select(first, x, inner)
	}
	return c.b.Select(first, inner, y)
}

// extremeWhere is extreme for "a p b ? x : y", in one order of the arms.
func (c *combiner) extremeWhere(p ir.Predicate, a, b, x, y ir.Value) ir.Value {
	if k, ok := match.Int(b); ok {
		return c.extremeAt(valuefacts.Satisfying(p, apint.Single(k)), a, x, y)
	}
	if p.IsEquality() {
		return nil
	}
	if x == a && y == b {
		return c.b.MinMax(p, a, b)
	}
	for range 2 {
		isDifference := match.Other(x, ir.OpSub, b) == a
		switch {
		case isDifference && match.Strict(p) == ir.UGT && ir.IsZero(y):
			return c.b.Intrinsic(ir.IntrinsicUSubSat, a, b)
		case isDifference && match.Strict(p) == ir.SGT && match.Other(match.Flagged(y, ir.NSW), ir.OpSub, a) == b:
			if match.Flags(x) == ir.NSW {
				return c.magnitude(x, true)
			}
		}
		p, a, b = p.Swapped(), b, a
	}
	return nil
}

// extremeAt is extreme for "a lies in r ? x : y".
func (c *combiner) extremeAt(r apint.Range, a, x, y ir.Value) ir.Value {
	// The compare may have been narrowed, and the select not.
	if extension, narrow := match.Extension(x); narrow == a {
		if k, ok := match.Int(y); ok && match.OneUse(x) != nil {
			short := k.Trunc(widthOf(a))
			fits := extension == ir.OpZExt && short.ZExt(k.Width()) == k || extension == ir.OpSExt && short.SExt(k.Width()) == k
			if p, ok := picksIn(r, short); ok && fits {
				return c.b.Cast(extension, 0, c.b.MinMax(p, a, like(a, short)), x.Type())
			}
		}
	}
	// Or the select, and the compare not.
	if k, ok := match.Int(y); ok && match.Operand(x, ir.OpTrunc) == a {
		for _, long := range [...]apint.Int{k.ZExt(r.Width()), k.SExt(r.Width())} {
			if p, ok := picksIn(r, long); ok {
				return c.b.Cast(ir.OpTrunc, 0, c.b.MinMax(p, a, like(a, long)), x.Type())
			}
		}
	}
	if x.Type() != a.Type() {
		return nil
	}
	if x == a && match.Neg(y) == a {
		if p, ok := picksIn(r, apint.Zero(r.Width())); ok && p == ir.SGT {
			return c.magnitude(a, match.Flags(y)&ir.NSW != 0)
		}
	}
	k, ok := match.Int(y)
	if !ok {
		return nil
	}
	// a > n ? a - n : 0
	if base, step, _, ok := offset(x); ok && base == a && k.IsZero() {
		if p, ok := picksIn(r, step.Neg()); ok && p == ir.UGT {
			return c.b.Intrinsic(ir.IntrinsicUSubSat, a, like(a, step.Neg()))
		}
	}
	p, ok := picksIn(r, k)
	if !ok {
		return nil
	}
	if x == a {
		return c.b.MinMax(p, a, y)
	}
	// a < k ? max(a, low) : k, the outer half of a clamp
	picks, inner, other, _ := match.MinMax(x)
	if low, ok := match.Int(other); ok && inner == a && picks == p.Swapped() && p.Holds(low, k) {
		x.(*ir.Instr).DropPoisonFacts() // its result now matters beyond k too
		return c.b.MinMax(p, x, y)
	}
	return nil
}

// picksIn returns the strict order p for which "a p k" holds in r and nowhere else, whatever holds at k itself.
func picksIn(r apint.Range, k apint.Int) (p ir.Predicate, ok bool) {
	for _, p := range [...]ir.Predicate{ir.SLT, ir.SGT, ir.ULT, ir.UGT} {
		if r == valuefacts.Satisfying(p, apint.Single(k)) || r == valuefacts.Satisfying(match.OrEqual(p), apint.Single(k)) {
			return p, true
		}
	}
	return 0, false
}

func (c *combiner) magnitude(x ir.Value, leastIsPoison bool) ir.Value {
	return c.b.Intrinsic(ir.IntrinsicAbs, x, truth(x, leastIsPoison))
}

// minMax has the rules for a call that gives x where "x p y" holds, and else y.
func (c *combiner) minMax(in *ir.Instr, p ir.Predicate, x, y ir.Value) ir.Value {
	if ir.IsConstant(x) && !ir.IsConstant(y) {
		return c.b.MinMax(p, y, x)
	}
	if q, a, b, ok := match.MinMax(x); ok && q == p && ir.IsConstant(b) && ir.IsConstant(y) {
		return c.b.MinMax(p, a, c.b.MinMax(p, b, y))
	}
	extension, a := match.Extension(match.OneUse(x))
	if b := match.Operand(match.OneUse(y), extension); a != nil && b != nil && a.Type() == b.Type() {
		if extension == ir.OpZExt {
			p = p.Unsigned()
		}
		return c.b.Cast(extension, 0, c.b.MinMax(p, a, b), in.Type())
	}
	return nil
}
