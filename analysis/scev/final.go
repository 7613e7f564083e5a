package scev

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
)

// ExitValue returns a formula, invariant in l, for what v is when l leaves from a block. It returns nil if
// there is none, or if it may be poison where v is not. Beyond recurrences, it knows the sum of a recurrence.
func (s *Info) ExitValue(v ir.Value, l *loopinfo.Loop, exiting *ir.Block) *Expr {
	e := s.OfIn(v, l)
	if e == nil || e.IsInvariant(l) {
		return e
	}
	count := s.ExitCount(l, exiting).Exact
	if count == nil && s.leavesAtOnceOrNever(l, exiting) {
		count = s.small(e, 0)
	}
	if count == nil {
		return nil
	}
	last := s.inIteration(e, l, count)
	if last == nil {
		return nil
	}
	// A loop that leaves at once makes no use of its steps.
	mayLeaveEarly := s.quick().of(count).UMin().BitLen() < 2
	if mayLeaveEarly && s.addsPoison(last, s.inIteration(e, l, s.small(count, 0)), count) {
		return nil
	}
	return last
}

// leavesAtOnceOrNever reports whether each iteration of l passes a block, which branches on an invariant.
func (s *Info) leavesAtOnceOrNever(l *loopinfo.Loop, b *ir.Block) bool {
	branch := b.Terminator()
	isInvariant := (branch.Op() == ir.OpCondBr || branch.Op() == ir.OpSwitch) && l.IsInvariant(branch.Cond())
	return isInvariant && l.Latch() != nil && s.dom.Dominates(b, l.Latch())
}

// inIteration returns what a formula inside l is in iteration n, an unsigned count from 0, or nil if that is
// unknown. The flags of the result hold if the loop reaches that iteration.
func (s *Info) inIteration(e *Expr, l *loopinfo.Loop, n *Expr) *Expr {
	switch {
	case e.IsInvariant(l):
		return e
	case e.Loop() == l:
		return s.AtIteration(e, n)
	case e.kind == KindRec:
		return nil
	case e.kind == KindValue:
		return s.phiInIteration(e.value, l, n)
	}
	return s.mapOperands(e, 0, func(operand *Expr) *Expr { return s.inIteration(operand, l, n) })
}

// phiInIteration handles a header phi that is no recurrence: in the first iteration, or if it sums one.
func (s *Info) phiInIteration(v ir.Value, l *loopinfo.Loop, n *Expr) *Expr {
	phi := ir.AsInstr(v, ir.OpPhi)
	if phi == nil || phi.Block() != l.Header() {
		return nil
	}
	first, next := l.PhiInputs(phi)
	if first == nil || next == nil {
		return nil
	}
	start, sum := s.OfIn(first, l.Parent()), s.OfIn(next, l)
	if n.isZero() {
		return start
	}
	at := slices.IndexFunc(sum.operands, func(operand *Expr) bool { return operand.value == v })
	if sum.kind != KindAdd || at < 0 {
		return nil
	}
	added := s.without(sum, at)
	if added.Loop() != l {
		return nil
	}
	// n(n-1)/2 is n/2 times whichever of n and n-1 is odd, which needs no wider type.
	width := added.Width()
	n = s.ZExt(n, max(n.Width(), width, 2))
	odd := s.Add(s.offset(n, -1), s.lowBits(n, 1))
	pairs := s.Mul(s.Trunc(s.UDiv(n, s.small(n, 2)), width), s.Trunc(odd, width))
	return s.Add(start, s.Add(s.Mul(s.Trunc(n, width), added.Start()), s.Mul(pairs, added.Step())))
}

// finalValue replaces the recurrences of loops that do not enclose scope with their last values.
func (s *Info) finalValue(e *Expr, scope *loopinfo.Loop, symbolic bool) *Expr {
	ended := func(part *Expr) bool { return part.loop != nil && !part.loop.ContainsLoop(scope) }
	switch {
	case !e.contains(ended):
		return e
	case e.kind == KindValue:
		return nil
	case e.kind == KindRec && ended(e):
		count := s.countIfIdle(e.loop).Exact
		if count == nil || !symbolic && count.kind != KindConst {
			return nil
		}
		return s.finalValue(s.AtIteration(e, count), scope, symbolic)
	}
	return s.mapOperands(e, 0, func(operand *Expr) *Expr { return s.finalValue(operand, scope, symbolic) })
}
