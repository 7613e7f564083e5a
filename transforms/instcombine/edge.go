package instcombine

import (
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
)

// The rules of this file use the branches that lead somewhere. They free a loop of its iterator's state.

// maxUses is how many uses of a value a rule looks at.
const maxUses = 32

// bypassDecidedSelects gives a use of a select one of its arms, where a branch on the way has decided which.
func (c *combiner) bypassDecidedSelects() {
	for _, in := range c.selects {
		if in.Block() == nil {
			continue
		}
		var few [maxUses]*ir.Use
		uses := few[:0]
		for u := in.FirstUse(); u != nil && len(uses) < maxUses; u = u.Next() {
			uses = append(uses, u)
		}
		for _, u := range uses {
			if u.Value() == ir.Value(in) {
				c.bypass(u, in)
			}
		}
	}
	c.selects = c.selects[:0]
}

// bypass gives a use of a select the arm that is taken there, if that is known. The entries that a phi has for one
// block change together.
func (c *combiner) bypass(u *ir.Use, choice *ir.Instr) {
	user := u.User()
	mayHaveTwins := user.Op() == ir.OpPhi && mayRepeatEdge(u.Block())
	if mayHaveTwins && user.NumOperands() > maxUses {
		return
	}
	value, ok := c.decidedAt(u, choice)
	if !ok {
		return
	}
	arm := armFor(choice, value)
	for i := 0; mayHaveTwins && i < user.NumOperands(); i++ {
		if i != u.Index() && user.IncomingBlock(i) == u.Block() {
			user.SetOperand(i, arm)
		}
	}
	c.setOperand(user, u.Index(), arm)
	c.push(user)
	c.pushUsers(user)
	c.rewritten++
}

// decidedAt returns the value that the condition of a select has at one of its uses, if that is known.
func (c *combiner) decidedAt(u *ir.Use, choice *ir.Instr) (value, ok bool) {
	cond, at := choice.Cond(), u.User()
	if !c.dom.Reachable(u.Block()) {
		return false, false
	}
	if at.Op() == ir.OpPhi {
		if given, holds := edgeCondition(u.Block(), at.Block()); given != nil {
			value, ok = valuefacts.Implies(given, holds, cond)
			if ok {
				return value, true
			}
		}
		at = u.Block().Terminator()
	}
	if at.Block() == choice.Block() {
		return false, false
	}
	return valuefacts.At(at, c.dom).Decide(cond)
}

// mayRepeatEdge reports whether a block may have several edges to one successor. Their entries in a phi must stay equal.
func mayRepeatEdge(b *ir.Block) bool {
	if b.NumSuccs() == 2 {
		return b.Succ(0) == b.Succ(1)
	}
	return b.NumSuccs() > 2
}

// edgeCondition returns the condition of a conditional branch, and its value on the edge to a block. For other
// edges it returns nil.
func edgeCondition(from, to *ir.Block) (cond ir.Value, holds bool) {
	br := from.Terminator()
	if br.Op() != ir.OpCondBr || br.Succ(0) == br.Succ(1) {
		return nil, false
	}
	cond, holds = br.Cond(), br.Succ(0) == to
	if plain := match.Not(cond); plain != nil {
		return plain, !holds
	}
	return cond, holds
}

// testOf returns the truth value that tells whether a flag is 0 or 1: the flag itself, or its truncation. For
// any other value it returns nil.
func testOf(flag ir.Value) ir.Value {
	local, ok := flag.(ir.Local)
	switch {
	case !ok || !flag.Type().IsInt() || widthOf(flag) > 8:
		return nil
	case isBools(flag):
		return flag
	}
	for u, n := local.FirstUse(), 0; u != nil && n < maxUses; u, n = u.Next(), n+1 {
		if user := u.User(); user.Op() == ir.OpTrunc && user.Has(ir.NUW) && isBools(user) {
			return user
		}
	}
	return nil
}

// settleFlags replaces the entries of a phi, or the arms of a select, that are flags which a branch has tested.
func (c *combiner) settleFlags(in *ir.Instr) ir.Value {
	if !in.Type().IsInt() || widthOf(in) > 8 || in.NumOperands() >= wide || c.dom == nil {
		return nil
	}
	for i, v := range in.Operands() {
		test := testOf(v)
		if test == nil || v.Type() != in.Type() {
			continue
		}
		var value, ok bool
		if in.Op() == ir.OpSelect {
			value, ok = c.facts.Tested(test)
		} else {
			value, ok = c.testedOnEdge(test, in.IncomingBlock(i), in.Block())
		}
		if ok {
			return c.setOperand(in, i, c.b.Cast(ir.OpZExt, 0, truth(v, value), v.Type()))
		}
	}
	return nil
}

// testedOnEdge returns the value that a condition has on an edge, if a branch has tested it.
func (c *combiner) testedOnEdge(cond ir.Value, from, to *ir.Block) (value, ok bool) {
	if !c.dom.Reachable(from) || mayRepeatEdge(from) {
		return false, false
	}
	if given, holds := edgeCondition(from, to); given != nil {
		value, ok = valuefacts.Implies(given, holds, cond)
		if ok {
			return value, true
		}
	}
	return valuefacts.At(from.Terminator(), c.dom).Tested(cond)
}

// firstTripOnly simplifies the test at the head of a loop that can fail on the first trip alone, because the test
// at its end implies it, as in a Rust loop over a..=b. It then tests the counter's first value.
func (c *combiner) firstTripOnly(cmp *ir.Instr) ir.Value {
	counter, bound, header := ir.AsInstr(cmp.Operand(0), ir.OpPhi), cmp.Operand(1), cmp.Block()
	if counter == nil || counter.Block() != header || counter.NumOperands() != 2 || c.dom == nil {
		return nil
	}
	br := header.Terminator()
	if br.Op() != ir.OpCondBr || br.Cond() != ir.Value(cmp) || !c.dom.DominatesBlock(bound, header) {
		return nil
	}
	for back := range 2 {
		latch, first := counter.IncomingBlock(back), counter.Operand(1-back)
		given, holds := edgeCondition(latch, header)
		if given == nil || !c.dom.Reachable(latch) || !c.dom.DominatesBlock(first, header) {
			continue
		}
		value, ok := impliesNext(given, holds, cmp.Predicate(), counter.Operand(back), bound)
		if ok && c.dom.EdgeDominates(domtree.Edge{From: header, To: br.Succ(br.EdgeFor(truth(cmp, value)))}, latch) {
			return c.b.Cmp(cmp.Predicate(), first, bound)
		}
	}
	return nil
}

// impliesNext returns the value of "next p bound" where next is a + 1 and cond having a value says a < bound, or
// next is a - 1 and it says a > bound.
func impliesNext(cond ir.Value, holds bool, p ir.Predicate, next, bound ir.Value) (value, ok bool) {
	if plain := match.Not(cond); plain != nil {
		cond, holds = plain, !holds
	}
	given, a, b, isCompare := match.ICmp(cond)
	if !isCompare || isBools(a) {
		return false, false
	}
	if a == bound {
		given, a, b = given.Swapped(), b, a
	}
	if !holds {
		given = given.Inverse()
	}
	step := match.Other(next, ir.OpAdd, a)
	approaches := given.Unsigned() == ir.ULT && match.IsOne(step) || given.Unsigned() == ir.UGT && match.IsAllOnes(step)
	if !approaches || b != bound {
		return false, false
	}
	orEqual := match.OrEqual(given)
	return p == orEqual, p == orEqual || p == orEqual.Inverse()
}
