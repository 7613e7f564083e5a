package fold

import (
	"math"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
)

func (s *simplifier) intCompare(p ir.Predicate, x, y ir.Value) ir.Value {
	if ir.IsConstant(x) {
		p, x, y = p.Swapped(), y, x
	}
	switch {
	case match.IsPoison(x) || match.IsPoison(y):
		return ir.Poison(s.in.Type())
	case ir.IsUndefined(y): // it may be taken to equal the other
		y = x
	}
	if value, ok := s.facts.Compare(p, x, y); ok {
		return s.boolean(value)
	}
	// A test that only recovers the condition from which a two-valued number was made.
	c, ok := match.Int(y)
	cond, ifTrue, ifFalse := twoValued(x)
	switch {
	case !ok || cond == nil || cond.Type() != s.in.Type() || p.Holds(ifTrue, c) == p.Holds(ifFalse, c):
		return nil
	case p.Holds(ifTrue, c):
		return cond
	}
	return match.Not(cond)
}

// twoValued returns an integer as a choice between two constants, or a nil condition.
func twoValued(v ir.Value) (cond ir.Value, ifTrue, ifFalse apint.Int) {
	width := v.Type().Scalar().Width()
	if width == 1 {
		return v, apint.One(1), apint.Zero(1)
	}
	in, ok := v.(*ir.Instr)
	switch {
	case !ok:
	case in.Op() == ir.OpZExt || in.Op() == ir.OpSExt:
		if cond, ifTrue, ifFalse = twoValued(in.Operand(0)); cond == nil {
			break
		} else if in.Op() == ir.OpZExt {
			return cond, ifTrue.ZExt(width), ifFalse.ZExt(width)
		}
		return cond, ifTrue.SExt(width), ifFalse.SExt(width)
	case in.Op() == ir.OpSelect:
		a, okA := match.Int(in.Operand(1))
		if b, okB := match.Int(in.Operand(2)); okA && okB {
			return in.Cond(), a, b
		}
	}
	return nil, ifTrue, ifFalse
}

func (s *simplifier) floatCompare(x, y ir.Value) ir.Value {
	if match.IsPoison(x) || match.IsPoison(y) {
		return ir.Poison(s.in.Type())
	}
	p := s.in.Predicate()
	if ir.IsConstant(x) {
		p, x, y = p.Swapped(), y, x
	}
	possible := ir.FloatTrue // as a set of outcomes
	c, constant := match.Float(y)
	switch {
	case ir.IsUndefined(y) || constant && math.IsNaN(c):
		possible = ir.FloatUNO
	case x == y:
		possible = ir.FloatUEQ
	case constant && math.IsInf(c, 1):
		possible = ir.FloatULE
	case constant && math.IsInf(c, -1):
		possible = ir.FloatUGE
	}
	if s.in.Has(ir.NoNaNs) {
		possible &= ir.FloatORD
	}
	if p&possible == 0 || possible&^p == 0 {
		return s.boolean(p&possible != 0)
	}
	return nil
}

func (s *simplifier) choice(cond, x, y ir.Value) ir.Value {
	switch {
	case match.IsPoison(cond):
		return ir.Poison(x.Type())
	case x == y, match.IsOne(cond), match.IsPoison(y), ir.IsUndefined(y) && s.facts.NotPoison(x):
		return x
	case ir.IsZero(cond), ir.IsUndefined(cond), match.IsPoison(x), ir.IsUndefined(x) && s.facts.NotPoison(y):
		return y
	}
	if value, ok := s.facts.Tested(cond); ok && value {
		return x
	} else if ok {
		return y
	}
	if x.Type() == cond.Type() {
		if v := s.booleanChoice(cond, x, y); v != nil {
			return v
		}
	}
	// Where the arms are equal on one side of the condition, the arm of the other side always serves.
	if cmp := ir.AsInstr(cond, ir.OpICmp); cmp != nil && cmp.Predicate().IsEquality() && x.Type().Scalar().IsInt() {
		if a, b := cmp.Operand(0), cmp.Operand(1); a == x && b == y || a == y && b == x {
			if cmp.Predicate() == ir.EQ {
				return y
			}
			return x
		}
	}
	return nil
}

func (s *simplifier) booleanChoice(cond, x, y ir.Value) ir.Value {
	isOr, isAnd := match.IsOne(x) || x == cond, ir.IsZero(y) || y == cond
	switch {
	case isOr && isAnd:
		return cond
	case ir.IsZero(x) && match.IsOne(y):
		return match.Not(cond)
	case !cond.Type().IsBool():
		return nil
	case isOr && match.IsOne(y), isAnd && ir.IsZero(x):
		return s.boolean(isOr)
	case isOr:
		return s.logical(ir.OpOr, cond, y)
	case isAnd:
		return s.logical(ir.OpAnd, cond, x)
	}
	return nil
}
