package simplifycfg

import "github.com/loopopt/loopopt/ir"

// A dispatch is a terminator that compares one integer with constants: a switch, or a branch on an equality.
type dispatch struct {
	term  *ir.Instr
	value ir.Value
	test  *ir.Instr // the icmp of a branch
}

// dispatchOf returns a terminator as a dispatch, whose value is nil if it is none.
func dispatchOf(term *ir.Instr) dispatch {
	switch term.Op() {
	case ir.OpSwitch:
		return dispatch{term, term.Cond(), nil}
	case ir.OpCondBr:
		if test := ir.AsInstr(term.Cond(), ir.OpICmp); test != nil && test.Predicate().IsEquality() {
			if _, ok := ir.IntValue(test.Operand(1)); ok {
				return dispatch{term, test.Operand(0), test}
			}
		}
	}
	return dispatch{}
}

func (d dispatch) numCases() int { return d.term.NumSuccs() - 1 }

func (d dispatch) caseAt(i int) (*ir.Const, *ir.Block) {
	if d.test == nil {
		return d.term.Case(i)
	}
	return d.test.Operand(1).(*ir.Const), d.term.Succ(edgeFor(d.test.Predicate() == ir.EQ))
}

func (d dispatch) otherwise() *ir.Block {
	return d.term.Succ(edgeFor(d.test == nil || d.test.Predicate() == ir.NE))
}

// target returns where the dispatch goes on a value, and whether it has a case for that.
func (d dispatch) target(value *ir.Const) (dest *ir.Block, listed bool) {
	for i := range d.numCases() {
		if c, dest := d.caseAt(i); c == value {
			return dest, true
		}
	}
	return d.otherwise(), false
}

// mergeDispatch simplifies the dispatch that ends b by one on the same value that is the only way to b.
func (s *simplifier) mergeDispatch(b *ir.Block) bool {
	if !b.HasOneUse() {
		return false
	}
	first, second := dispatchOf(b.FirstUse().User()), dispatchOf(b.Terminator())
	if second.value == nil || first.value != second.value || first.term == second.term || !s.afford(first.numCases()*second.numCases()) {
		return false
	}
	for i := range first.numCases() {
		if value, dest := first.caseAt(i); dest == b {
			dest, _ = second.target(value)
			s.branchTo(b, dest)
			return true
		}
	}
	excluded := func(value *ir.Const, _ *ir.Block) bool {
		_, listed := first.target(value)
		return listed
	}
	if second.test == nil && s.removeCases(second.term, excluded) {
		return true
	} else if second.test != nil && excluded(second.caseAt(0)) {
		s.branchTo(b, second.otherwise())
		return true
	}
	return s.appendCases(first, second)
}

// isAnnotated reports whether a terminator has metadata other than debug information.
func isAnnotated(term *ir.Instr) bool {
	for kind := range term.Attachments() {
		if kind != ir.LoopIDKind || hasLoopProperties(term) {
			return true
		}
	}
	return false
}

// appendCases makes one switch of two dispatches, where the second is all that the default of the first does.
func (s *simplifier) appendCases(first, second dispatch) bool {
	pred, b := first.term.Block(), second.term.Block()
	bare := b.Len() == 1 || b.Len() == 2 && b.First() == second.test && second.test.HasOneUse()
	if !bare || b.HasAddressTaken() || isAnnotated(first.term) || isAnnotated(second.term) {
		return false
	}
	for dest := range b.Succs() {
		if !s.afford(phiWidth(dest)) || !canSkip(pred, b, dest) {
			return false
		}
	}
	sw := first.term
	if first.test != nil {
		sw = ir.Before(first.term).Switch(first.value, b)
		sw.AddCase(first.caseAt(0))
		replaceTerminator(first.term, sw)
	}
	sw.SetSucc(0, second.otherwise())
	for i := range second.numCases() {
		sw.AddCase(second.caseAt(i))
	}
	for dest := range b.Succs() {
		copyEdge(pred, b, dest)
	}
	s.eraseBlock(b)
	return true
}
