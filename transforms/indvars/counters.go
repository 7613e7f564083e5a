package indvars

import (
	"cmp"
	"slices"

	"github.com/loopopt/loopopt/analysis/induction"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/fold"
)

// maxKept is the number of different counters that the others are compared with.
const maxKept = 16

// mergeCounters replaces each counter that repeats another, or its low bits.
func (x *simplifier) mergeCounters() {
	counters := induction.Counters(x.s, x.loop)
	if len(counters) < 2 {
		return
	}
	test, _ := induction.ExitTestOf(x.loop, x.loop.Latch())
	rank := func(c induction.Counter) int { // the widest first, and of those the one that ends the loop
		if c.Next == test.Varying {
			return -2*c.Formula.Width() - 1
		}
		return -2 * c.Formula.Width()
	}
	slices.SortStableFunc(counters, func(a, b induction.Counter) int { return cmp.Compare(rank(a), rank(b)) })
	var kept []induction.Counter
	for _, c := range counters {
		at := slices.IndexFunc(kept, func(k induction.Counter) bool { return x.canStandFor(k, c) })
		if at < 0 {
			if len(kept) < maxKept {
				kept = append(kept, c)
			}
			continue
		}
		k := kept[at]
		if k.Next != test.Varying { // otherwise the loop branches on it, so that it is never poison
			next, other := k.Next.(*ir.Instr), c.Next.(*ir.Instr)
			if next.Type() == other.Type() && next.SameOperation(other) {
				next.WeakenTo(other)
			} else {
				next.DropPoisonFacts()
			}
		}
		x.c.Passed(x.loop.Site(), "Merged", "replaced the counter {Counter} by {Twin}", c.Phi, k.Phi)
		narrow := fold.Before(x.loop.Header().InsertionPoint()).Cast(ir.OpTrunc, 0, k.Phi, c.Phi.Type())
		x.replace(c.Phi, narrow, "counters merged")
	}
}

// canStandFor reports whether k has the values of c, and is poison only where c is or by the flags of its step.
func (x *simplifier) canStandFor(k, c induction.Counter) bool {
	formula := k.Formula
	if k.Phi.Type() != c.Phi.Type() {
		if formula.IsPointer() || c.Formula.IsPointer() {
			return false
		}
		formula = x.s.Trunc(formula, c.Formula.Width())
	}
	step, otherStep := stepOf(k), stepOf(c)
	if step == nil || otherStep == nil || !formula.Equal(c.Formula) {
		return false
	}
	facts := valuefacts.In(k.Phi.Func())
	return (k.Start == c.Start || facts.NotPoison(k.Start)) && (step == otherStep || facts.NotPoison(step))
}

// stepOf returns what one instruction adds to a counter to make its next value, or nil.
func stepOf(c induction.Counter) ir.Value {
	next, ok := c.Next.(*ir.Instr)
	if !ok || next.NumOperands() != 2 || next.Op() != ir.OpAdd && next.Op() != ir.OpSub && next.Op() != ir.OpGEP {
		return nil
	}
	if next.Operand(0) == ir.Value(c.Phi) {
		return next.Operand(1)
	}
	if next.Op() == ir.OpAdd && next.Operand(1) == ir.Value(c.Phi) {
		return next.Operand(0)
	}
	return nil
}

// eraseIdleVariables erases the phis of the header that feed nothing but themselves.
func (x *simplifier) eraseIdleVariables() {
	for _, v := range induction.All(x.loop) {
		for _, in := range idleWeb(v.Phi) {
			x.replace(in, ir.Poison(in.Type()), "idle instructions erased")
		}
	}
}

// idleWeb returns a phi with all that is computed from it, if that is little and has no effect.
func idleWeb(phi *ir.Instr) []*ir.Instr {
	const maxFollowed = 16
	web := []*ir.Instr{phi}
	for i := 0; i < len(web); i++ {
		for use := range web[i].Uses() {
			switch user := use.User(); {
			case slices.Contains(web, user):
			case len(web) == maxFollowed || user.Op() != ir.OpPhi && !user.CanMove():
				return nil
			default:
				web = append(web, user)
			}
		}
	}
	return web
}
