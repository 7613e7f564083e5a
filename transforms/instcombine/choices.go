package instcombine

import (
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/fold"
)

// intoChoices applies a cast, or an operation with a constant, to each choice of the select or phi that it
// takes, where most of them fold.
func (c *combiner) intoChoices(in *ir.Instr) ir.Value {
	choices, ok := in.Operand(0).(*ir.Instr)
	switch {
	case !ok || choices.Op() != ir.OpSelect && choices.Op() != ir.OpPhi:
		return nil
	case in.NumOperands() == 2 && !ir.IsConstant(in.Operand(1)):
		return nil
	case choices.Op() == ir.OpSelect:
		return c.intoSelect(in, choices)
	}
	return c.intoPhi(in, choices)
}

// constantWith returns the constant that an instruction gives for another first operand, or nil.
func constantWith(in *ir.Instr, first ir.Value, facts valuefacts.Query) ir.Value {
	operands := [2]ir.Value{first, in.Operand(in.NumOperands() - 1)}
	if ir.IsConstant(first) {
		if k, ok := fold.SimplifyWith(in, operands[:in.NumOperands()]).(*ir.Const); ok && !k.MentionsGlobal() {
			return k
		}
	} else if in.Op() == ir.OpICmp && in.Type().IsBool() {
		if value, ok := facts.Compare(in.Predicate(), first, operands[1]); ok {
			return truth(in, value)
		}
	}
	return nil
}

// copyWith makes a copy of an instruction with another first operand.
func (c *combiner) copyWith(b *fold.Builder, in *ir.Instr, first ir.Value) ir.Value {
	copied := b.Plain.Insert(c.f.CloneInstr(in, nil))
	copied.SetOperand(0, first)
	return b.Fold(copied)
}

func (c *combiner) intoSelect(in, choice *ir.Instr) ir.Value {
	if !choice.Cond().Type().IsBool() || choice.Type().IsBool() {
		return nil
	}
	x, y := constantWith(in, choice.Operand(1), c.facts), constantWith(in, choice.Operand(2), c.facts)
	isCompare := in.Op() == ir.OpICmp
	switch {
	case x != nil && y != nil && (isCompare || choice.HasOneUse() || isBools(in)):
		return c.selectLike(choice, x, y)
	case x == nil && y == nil, !isCompare:
		return nil
	case !choice.HasOneUse() && !choice.Type().IsPointer():
		// A pointer or null is tested ahead of its uses, and the branch then decides the select for those.
		return nil
	case x == nil:
		x = c.copyWith(&c.b, in, choice.Operand(1))
	default:
		y = c.copyWith(&c.b, in, choice.Operand(2))
	}
	return c.selectLike(choice, x, y)
}

func (c *combiner) intoPhi(in, phi *ir.Instr) ir.Value {
	if !phi.HasOneUse() || phi.NumOperands() >= wide || c.dom == nil || !c.mayRetype(phi.Type(), in.Type()) {
		return nil
	}
	var few [wide]ir.Value
	results, open := few[:phi.NumOperands()], -1
	for i := range results {
		from := phi.IncomingBlock(i)
		if !c.dom.Reachable(from) || c.dom.Dominates(phi.Block(), from) {
			return nil
		}
		results[i] = constantWith(in, phi.Operand(i), valuefacts.At(from.Terminator(), c.dom))
		if results[i] != nil {
			continue
		}
		// One entry may be left to compute, on an edge of its own, if that is no extra work and cannot trap.
		isCheap := in.Op() == ir.OpICmp || in.Op() == ir.OpTrunc || in.Op() == ir.OpIntToPtr
		if open >= 0 || !isCheap || in.Block() != phi.Block() || from.Terminator().Op() != ir.OpBr {
			return nil
		}
		open = i
	}
	if open >= 0 {
		b := c.before(phi.IncomingBlock(open).Terminator())
		results[open] = c.copyWith(&b, in, phi.Operand(open))
	}
	return c.phiLike(phi, in.Type(), results)
}

// mayRetype reports whether a phi is no worse in another type.
func (c *combiner) mayRetype(from, to *ir.Type) bool {
	return from == to || !to.IsInt() || c.isHandy(to)
}

// phiLike returns a phi beside another, with other values.
func (c *combiner) phiLike(model *ir.Instr, t *ir.Type, values []ir.Value) *ir.Instr {
	phi := ir.Before(model).Phi(t)
	for i, v := range values {
		phi.AddIncoming(v, model.IncomingBlock(i))
	}
	c.push(phi)
	return phi
}
