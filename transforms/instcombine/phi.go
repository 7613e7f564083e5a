package instcombine

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/utils/fold"
)

func (c *combiner) phi(in *ir.Instr) ir.Value {
	switch {
	case in.NumOperands() == 0:
		return nil
	case feedsOnlyItself(in):
		return ir.Poison(in.Type())
	case in.Block().InsertionPoint() == nil:
		return nil
	case in.Type().IsAggregate():
		return c.splitPhi(in)
	}
	if v := c.fromTwin(in); v != nil {
		return v
	}
	if v := c.settleFlags(in); v != nil {
		return v
	}
	if v := c.truthPhi(in); v != nil {
		return v
	}
	return c.sinkCommonOperation(in)
}

// feedsOnlyItself reports whether a phi is part of a short cycle that nothing else uses.
func feedsOnlyItself(phi *ir.Instr) bool {
	const longest = 8
	in := phi
	for range longest {
		if !in.HasOneUse() {
			return false
		}
		in = in.FirstUse().User()
		if in == phi {
			return true
		}
		// A division or a load would be undefined on the poison that takes the phi's place, but they die too.
		if !fold.Removable(in) {
			return false
		}
	}
	return false
}

// truthPhi narrows a phi of zeros, ones and extended truth values, as front ends make for a bool in memory.
func (c *combiner) truthPhi(in *ir.Instr) ir.Value {
	if !in.Type().IsInt() || in.Type().IsBool() || in.NumOperands() >= wide {
		return nil
	}
	var few [wide]ir.Value
	truths, extended := few[:in.NumOperands()], false
	for i := range truths {
		v := in.Operand(i)
		bit := match.Operand(match.OneUse(v), ir.OpZExt)
		switch {
		case bit != nil && isBools(bit):
			truths[i], extended = bit, true
		case ir.IsZero(v) || match.IsOne(v):
			truths[i] = truth(in, match.IsOne(v))
		default:
			return nil
		}
	}
	if !extended {
		return nil
	}
	b := c.before(in.Block().InsertionPoint())
	return b.Cast(ir.OpZExt, 0, c.phiLike(in, truths[0].Type(), truths), in.Type())
}

// sinkCommonOperation does once, behind a phi, what is done to each of its entries.
func (c *combiner) sinkCommonOperation(in *ir.Instr) ir.Value {
	first, ok := match.OneUse(in.Operand(0)).(*ir.Instr)
	if !ok || in.NumOperands() < 2 || c.dom == nil {
		return nil
	}
	flags := first.Flags()
	for v, from := range in.Incoming() {
		entry := ir.AsInstr(match.OneUse(v), first.Op())
		// At the head of a loop this would turn a counter into its value of the trip before.
		if entry == nil || !c.dom.Reachable(from) || c.dom.Dominates(in.Block(), from) {
			return nil
		}
		if i, ok := soleDifference(first, entry); entry != first && (!ok || i != 0) {
			return nil
		}
		flags &= entry.Flags()
	}
	t := first.Operand(0).Type()
	if !c.mayRetype(in.Type(), t) || first.Op() == ir.OpTrunc || first.Op() == ir.OpIntToPtr {
		return nil
	}
	if first.NumOperands() == 2 && !c.dom.DominatesBlock(first.Operand(1), in.Block()) {
		return nil
	}
	merged := c.f.CloneInstr(first, nil)
	operands := make([]ir.Value, in.NumOperands())
	for i := range operands {
		entry := in.Operand(i).(*ir.Instr)
		operands[i] = entry.Operand(0)
		merged.MergeLoc(entry.Loc())
	}
	merged.SetOperand(0, c.phiLike(in, t, operands))
	merged.SetFlags(flags)
	merged.MoveBefore(in.Block().InsertionPoint())
	c.push(merged)
	return merged
}
