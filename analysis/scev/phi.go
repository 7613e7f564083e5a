package scev

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/valuefacts"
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
			other := s.ofEntry(phi, i, scope)
			if other == nil || !other.identical(shared) {
				return nil
			}
			shared = s.either(shared, other)
		}
		return shared
	})
}

// either returns a formula that is right for two equal ones, of which one may be poison. It keeps only the
// flags and sources that they share: "lshr exact" and "lshr" have one formula, but cannot stand for each other.
func (s *Info) either(a, b *Expr) *Expr {
	if a == b || len(a.operands) == 0 {
		return a
	}
	operands := make([]*Expr, len(a.operands))
	for i := range operands {
		operands[i] = s.either(a.operands[i], b.operands[i])
	}
	e := s.node(a.kind, a.flags&b.flags, a.Width(), operands...)
	e.loop, e.varies, e.hash = a.loop, a.varies, a.hash
	return e
}

// ofEntry returns the formula of a phi's entry, unless it needs a value from inside a loop that has ended.
func (s *Info) ofEntry(phi *ir.Instr, i int, scope *loopinfo.Loop) *Expr {
	s.read(phi.IncomingBlock(i))
	e := s.OfIn(phi.Operand(i), scope)
	if e.kind == KindValue && !s.loops.IsVisible(e.value, scope) {
		return nil
	}
	return e
}

// withOpen calls describe while phi stands for itself, which ends cycles. If a formula is
// found, values that were described in terms of the phi are looked at again when next asked for.
func (s *Info) withOpen(phi *ir.Instr, describe func() *Expr) *Expr {
	s.remember(phi, s.opaque(phi), s.soFar())
	mark := len(s.provisional)
	s.openPhis++
	e := describe()
	s.openPhis--
	if e != nil && e.mentions(phi) {
		e = nil
	}
	if e != nil {
		kept := slices.DeleteFunc(s.provisional[mark:], func(v ir.Value) bool {
			if old := s.values.get(v).expr; old != nil && !old.mentions(phi) {
				return false
			}
			s.values.set(v, knownValue{})
			return true
		})
		s.provisional = s.provisional[:mark+len(kept)]
	}
	if s.openPhis == 0 {
		s.provisional = s.provisional[:0]
	}
	return e
}

func (s *Info) ofHeaderPhi(phi *ir.Instr, l *loopinfo.Loop) *Expr {
	first, next := l.PhiInputs(phi)
	if first == nil || next == nil {
		return nil
	}
	start := s.OfIn(first, l.Parent())
	return s.withOpen(phi, func() *Expr {
		e := s.OfIn(next, l)
		switch {
		case e.value == ir.Value(phi):
			return start
		case e.identical(start):
			return s.either(start, e)
		case e.Loop() == l && s.Add(start, e.Step()).Equal(e.Start()):
			return s.trailing(start, e)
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

// trailing returns the recurrence that is start at first, and then what ahead was an iteration before.
// Either may be poison while the other is not, so the result must not depend on what only one is made of.
func (s *Info) trailing(start, ahead *Expr) *Expr {
	earlier, step := s.Sub(ahead.Start(), ahead.Step()), ahead.Step()
	if !earlier.Equal(start) {
		return nil
	}
	// A step that is poison would spoil the first iteration, which does not use it.
	for step.kind == KindZExt || step.kind == KindSExt {
		step = step.operands[0]
	}
	if step.kind != KindConst && (step.kind != KindValue || !valuefacts.In(s.fn).NotPoison(step.value)) {
		return nil
	}
	return s.Rec(s.either(start, earlier), ahead.Step(), ahead.loop)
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
