package scev

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
)

// maxMerged is the most entries that a phi may have and still be looked into.
const maxMerged = 16

// ofPhi returns a recurrence for a phi in a loop's header, and for any other phi the
// formula that all its entries share.
func (s *Info) ofPhi(phi *ir.Instr, scope *loopinfo.Loop) *Expr {
	if phi.NumOperands() == 0 || phi.NumOperands() > maxMerged {
		return nil
	}
	if scope != nil && scope.Header() == phi.Block() {
		return s.ofHeaderPhi(phi, scope)
	}
	if phi.NumOperands() == 1 {
		return s.ofEntry(phi, 0, scope)
	}
	return s.withOpen(phi, func() *Expr {
		shared := s.ofEntry(phi, 0, scope)
		for i := 1; shared != nil && i < phi.NumOperands(); i++ {
			if other := s.ofEntry(phi, i, scope); other == nil || !other.identical(shared) {
				return nil
			}
		}
		return shared
	})
}

// ofEntry returns the formula of a phi's entry, unless it needs a value from inside a loop that has ended.
func (s *Info) ofEntry(phi *ir.Instr, i int, scope *loopinfo.Loop) *Expr {
	e := s.OfIn(phi.Operand(i), scope)
	if e.kind == KindValue && !s.isVisible(e.value, scope) {
		return nil
	}
	return e
}

// withOpen calls describe while phi stands for itself, which ends cycles. If a formula is
// found, values that were described in terms of the phi are looked at again when next asked for.
func (s *Info) withOpen(phi *ir.Instr, describe func() *Expr) *Expr {
	s.remember(phi, s.opaque(phi))
	mark := len(s.provisional)
	s.openPhis++
	e := describe()
	s.openPhis--
	if e != nil && e.mentions(phi) {
		e = nil
	}
	if e != nil {
		kept := slices.DeleteFunc(s.provisional[mark:], func(v ir.Value) bool {
			if old := s.values[v]; old != nil && !old.mentions(phi) {
				return false
			}
			delete(s.values, v)
			return true
		})
		s.provisional = s.provisional[:mark+len(kept)]
	}
	if s.openPhis == 0 {
		s.provisional = s.provisional[:0]
	}
	return e
}

// phiInputs returns the values that a header phi takes on entry and on the way back,
// or nils if either is not unique.
func phiInputs(phi *ir.Instr, l *loopinfo.Loop) (first, next ir.Value) {
	for v, from := range phi.Incoming() {
		slot := &first
		if l.Contains(from) {
			slot = &next
		}
		if *slot != nil && *slot != v {
			return nil, nil
		}
		*slot = v
	}
	return first, next
}

func (s *Info) ofHeaderPhi(phi *ir.Instr, l *loopinfo.Loop) *Expr {
	first, next := phiInputs(phi, l)
	if first == nil || next == nil {
		return nil
	}
	start := s.OfIn(first, l.Parent())
	return s.withOpen(phi, func() *Expr {
		e := s.OfIn(next, l)
		switch {
		case e.value == ir.Value(phi), e.identical(start):
			return start
		case e.Loop() == l && s.Add(start, e.Step()).Equal(e.Start()):
			return s.Rec(start, e.Step(), l) // it trails another counter by one iteration
		case e.kind != KindAdd:
			return nil
		}
		at := slices.IndexFunc(e.operands, func(operand *Expr) bool { return operand.value == ir.Value(phi) })
		if at < 0 {
			return nil
		}
		step, flags := s.without(e, at), e.flags
		if !step.IsInvariant(l) {
			return nil
		}
		if len(e.operands) > 2 {
			flags &^= NSW
		}
		if s.movesBySignedOffset(phi, next, step) {
			flags |= NUSW
		}
		return s.rec(flags, start, step, l)
	})
}

// without returns a sum less one of its operands.
func (s *Info) without(sum *Expr, at int) *Expr {
	if len(sum.operands) == 2 {
		return sum.operands[1-at]
	}
	return s.sum(sum.flags&NUW, slices.Concat(sum.operands[:at], sum.operands[at+1:])...)
}

// movesBySignedOffset reports whether next is phi plus a signed step, and poison if that
// leaves the unsigned range.
func (s *Info) movesBySignedOffset(phi *ir.Instr, next ir.Value, step *Expr) bool {
	in, ok := next.(*ir.Instr)
	if !ok || in.NumOperands() == 0 || in.Operand(0) != ir.Value(phi) {
		return false
	}
	return in.Op() == ir.OpGEP && in.Has(ir.NUSW) ||
		in.Op() == ir.OpSub && in.Has(ir.NUW) && step.kind == KindConst && step.constant.IsNegative()
}
