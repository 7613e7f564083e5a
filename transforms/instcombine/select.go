package instcombine

import (
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/utils/debugvalue"
)

// choice has the rules for selects.
func (c *combiner) choice(in *ir.Instr) ir.Value {
	cond, x, y := in.Operand(0), in.Operand(1), in.Operand(2)
	if in.Type() == cond.Type() {
		if v := c.booleanChoice(in, cond, x, y); v != nil {
			return v
		}
	} else if plain := match.Not(cond); plain != nil {
		return c.swapArms(in, plain)
	}
	if v := c.settleFlags(in); v != nil {
		return v
	}
	for arm := 1; arm <= 2 && cond.Type().IsBool(); arm++ {
		if c.assumeInOperand(in, arm, cond, arm == 1, 0) {
			return in
		}
	}
	if in.Type().Scalar().IsInt() && in.Type().IsVector() == cond.Type().IsVector() && !isBools(in) {
		if v := c.extreme(cond, x, y); v != nil {
			return v
		}
		if v := c.guardedExtreme(cond, x, y); v != nil {
			return v
		}
		if v := c.countingChoice(cond, x, y); v != nil {
			return v
		}
	}
	if v := c.commonOperation(in, x, y); v != nil {
		return v
	}
	if c.dom != nil && cond.Type().IsBool() {
		c.selects = append(c.selects, in)
	}
	return nil
}

// swapArms gives a select the negation of its condition.
func (c *combiner) swapArms(in *ir.Instr, negation ir.Value) ir.Value {
	if w := in.BranchWeights(); w != nil {
		in.SetBranchWeights(w[1], w[0])
	}
	swapOperands(in, 1, 2)
	return c.setOperand(in, 0, negation)
}

// selectLike returns a select with the condition of another, and with what is known of its odds.
func (c *combiner) selectLike(model *ir.Instr, x, y ir.Value) ir.Value {
	in := c.b.Plain.Select(model.Operand(0), x, y)
	if model.HasAttachments() {
		in.SetMetadata("prof", model.Metadata("prof"))
		in.SetMetadata("unpredictable", model.Metadata("unpredictable"))
	}
	return c.b.Fold(in)
}

// booleanChoice brings a select of truth values into the form of && or ||, or of and or or where that is safe.
func (c *combiner) booleanChoice(in *ir.Instr, cond, x, y ir.Value) ir.Value {
	op, other := ir.OpAnd, x
	switch {
	case ir.IsZero(y):
	case match.IsOne(x):
		op, other = ir.OpOr, y
	case ir.IsZero(x), match.IsOne(y):
		return c.swapArms(in, c.not(cond))
	default:
		return nil
	}
	if in.Type().IsBool() {
		if v := c.joinTests(op, cond, other, false); v != nil {
			return v
		}
	}
	if c.facts.NotPoison(other) {
		return c.b.Binary(op, 0, cond, other)
	}
	return nil
}

// assumeInOperand simplifies an operand that matters only where cond has a known value, and reports whether it did.
func (c *combiner) assumeInOperand(user *ir.Instr, i int, cond ir.Value, holds bool, depth int) bool {
	v := user.Operand(i)
	if v.Type().IsBool() && !ir.IsConstant(v) {
		if value, ok := implies(cond, holds, v); ok {
			c.setOperand(user, i, truth(v, value))
			return true
		}
	}
	in, ok := v.(*ir.Instr)
	if !ok {
		return false
	}
	if in.Op() == ir.OpSelect {
		if value, ok := implies(cond, holds, in.Cond()); ok {
			c.setOperand(user, i, armFor(in, value))
			return true
		}
	}
	// What only this user sees may change where it does not matter, as long as it cannot trap.
	isHarmless := in.Op() == ir.OpICmp || in.Op() == ir.OpSelect || in.Op() == ir.OpAdd || in.Op().IsCast()
	if depth == 2 || !isHarmless || !in.HasOneUse() {
		return false
	}
	for j := range in.NumOperands() {
		if c.assumeInOperand(in, j, cond, holds, depth+1) {
			debugvalue.Forget(in)
			c.push(in)
			return true
		}
	}
	return false
}

// implies is [valuefacts.Implies], and also knows that a < b gives a + 1 <= b.
func implies(cond ir.Value, holds bool, other ir.Value) (value, ok bool) {
	value, ok = valuefacts.Implies(cond, holds, other)
	if ok {
		return value, true
	}
	if p, next, bound, ok := match.ICmp(other); ok {
		value, ok = impliesNext(cond, holds, p, next, bound)
		if ok {
			return value, true
		}
		return impliesNext(cond, holds, p.Swapped(), bound, next)
	}
	return false, false
}

func armFor(choice *ir.Instr, cond bool) ir.Value {
	if cond {
		return choice.Operand(1)
	}
	return choice.Operand(2)
}

// countingChoice turns a choice between numbers that are one apart into arithmetic on the condition.
func (c *combiner) countingChoice(cond, x, y ir.Value) ir.Value {
	t := x.Type()
	switch {
	case ir.IsZero(y) && match.IsOne(x):
		return c.b.Cast(ir.OpZExt, 0, cond, t)
	case ir.IsZero(y) && match.IsAllOnes(x):
		return c.b.Cast(ir.OpSExt, 0, cond, t)
	case ir.IsZero(x) && match.IsOne(y):
		return c.b.Cast(ir.OpZExt, 0, c.not(cond), t)
	case match.OneUse(cond) == nil:
		// An iterator steps where it has a next item. A branch on that is yet to decide this select.
		return nil
	case match.IsOne(match.Other(match.OneUse(x), ir.OpAdd, y)):
		return c.b.Binary(ir.OpAdd, match.Flags(x), y, c.b.Cast(ir.OpZExt, 0, cond, t))
	case match.IsOne(match.Other(match.OneUse(y), ir.OpAdd, x)):
		return c.b.Binary(ir.OpAdd, match.Flags(y), x, c.b.Cast(ir.OpZExt, 0, c.not(cond), t))
	}
	return nil
}

// commonOperation does once, behind a select, what both of its arms do.
func (c *combiner) commonOperation(in *ir.Instr, x, y ir.Value) ir.Value {
	left, ok := match.OneUse(x).(*ir.Instr)
	if !ok {
		return nil
	}
	right := ir.AsInstr(match.OneUse(y), left.Op())
	if right == nil || !in.Cond().Type().IsBool() {
		return nil
	}
	i, ok := soleDifference(left, right)
	if !ok || !in.Type().IsVector() && left.Operand(i).Type().IsVector() {
		return nil
	}
	operand := c.selectLike(in, left.Operand(i), right.Operand(i))
	merged := c.b.Plain.Insert(c.f.CloneInstr(left, nil))
	merged.SetOperand(i, operand)
	merged.SetFlags(left.Flags() & right.Flags())
	merged.MergeLoc(right.Loc())
	return c.b.Fold(merged)
}

// soleDifference returns the one operand in which two casts, or two operations that cannot trap, differ.
func soleDifference(x, y *ir.Instr) (operand int, ok bool) {
	switch op := x.Op(); {
	case !x.SameOperation(y) || x.HasAttachments() || y.HasAttachments():
		return 0, false
	case op.IsCast():
		return 0, x.Operand(0).Type() == y.Operand(0).Type()
	case op == ir.OpAdd, op == ir.OpSub, op == ir.OpAnd, op == ir.OpOr, op == ir.OpXor:
		if x.Operand(0) == y.Operand(0) {
			return 1, true
		}
		return 0, x.Operand(1) == y.Operand(1)
	case op == ir.OpMul, op == ir.OpShl, op == ir.OpLShr, op == ir.OpAShr:
		return 0, x.Operand(1) == y.Operand(1)
	}
	return 0, false
}
