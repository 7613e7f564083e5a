package indvars

import (
	"math"
	"slices"

	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/expand"
	"github.com/loopopt/loopopt/utils/loopedit"
)

// An exitValue is an entry of a phi in an exit block, with a formula that does not need the loop.
type exitValue struct {
	use     *ir.Use
	formula *scev.Expr
}

// rewriteExitValues computes what the loop hands on from its count, so that nothing waits for the loop.
func (x *simplifier) rewriteExitValues() {
	if x.exitValues == "never" {
		return
	}
	found, foundAll := x.findExitValues()
	if len(found) == 0 {
		return
	}
	isReadOnly := !loopedit.HasEffects(x.loop)
	budget := x.budget
	if x.exitValues == "always" || foundAll && isReadOnly { // no formula costs as much as the loop that it saves
		budget = math.MaxInt
	}
	expander := expand.New(x.s)
	for _, v := range found {
		phi, old := v.use.User(), v.use.Value()
		if x.loop.IsInvariant(old) { // it has changed with an edge beside it
			continue
		}
		at := x.entry()
		if first := phi.Block().InsertionPoint(); first != nil && phi.NumOperands() == 1 && expander.CanExpand(v.formula, first) {
			at = first
		}
		if !expander.CanExpand(v.formula, at) {
			continue
		}
		// On the way to a panic, the counter itself is the cheapest there is.
		cost, isDeadEnd := expander.Cost(v.formula, at), phi.Block().Terminator().Op() == ir.OpUnreachable
		if cost > 0 && isDeadEnd && !isReadOnly {
			continue
		}
		if cost > budget {
			x.c.Missed(x.loop.Site(), "ExitValueTooCostly",
				"{Value} is not computed after the loop: that costs {Cost}, and the budget is {Budget}", old, cost, budget)
			continue
		}
		x.c.Passed(x.loop.Site(), "ExitValue", "{Value} is computed without the loop", old)
		if value := expander.Expand(v.formula, at); at.Block() == phi.Block() {
			x.replace(phi, value, "exit values replaced")
		} else {
			setEntries(v.use, value)
			x.did("exit values replaced", old)
		}
	}
}

// setEntries changes an entry of a phi, and those for the edges that run beside its own.
func setEntries(entry *ir.Use, v ir.Value) {
	phi := entry.User()
	from := phi.IncomingBlock(entry.Index())
	if from.Terminator().Op() != ir.OpSwitch {
		entry.Set(v)
		return
	}
	for i := range phi.NumOperands() {
		if phi.IncomingBlock(i) == from {
			phi.SetOperand(i, v)
		}
	}
}

// findExitValues also reports whether all that the loop hands on has a formula.
func (x *simplifier) findExitValues() (found []exitValue, foundAll bool) {
	var place scev.Place
	foundAll = true
	for _, exit := range x.loop.ExitBlocks() {
		for phi := range exit.Phis() {
			for i, v := range phi.Operands() {
				if x.loop.IsInvariant(v) || !phi.HasUses() {
					continue
				}
				formula := x.s.ExitValue(v, x.loop, phi.IncomingBlock(i))
				if formula == nil {
					foundAll = false
					continue
				}
				if len(found) == 0 {
					place = x.s.At(x.loop.Preheader())
				}
				found = append(found, exitValue{phi.OperandUse(i), place.Simplify(formula)})
			}
		}
	}
	return found, foundAll
}

// handsOnOnlyInvariants reports whether the exit that a block leads to needs nothing from the loop.
func (x *simplifier) handsOnOnlyInvariants(exiting *ir.Block) bool {
	return !slices.ContainsFunc(slices.Collect(x.exitOf(exiting).Phis()), func(phi *ir.Instr) bool {
		return !x.loop.IsInvariant(phi.IncomingFor(exiting))
	})
}
