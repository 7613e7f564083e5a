package scev

import (
	"fmt"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// verify reports remembered formulas that need an erased instruction, and counts that a fresh analysis contradicts.
func (s *Info) verify() error {
	for in := range s.fn.Instrs() {
		if known := s.values.get(in); s.isCurrent(known.origin) && known.expr.contains(needsErased) {
			return fmt.Errorf("scalar evolution of '%s' remembers an erased instruction", s.fn.Name())
		}
	}
	fresh := New(s.dom, s.loops)
	for _, l := range s.loops.Postorder() {
		state := s.states[l]
		if state == nil || !s.isCurrent(state.countsOrigin) || state.total.Exact == nil {
			continue
		}
		old, now := state.total, fresh.BackedgeCount(l)
		switch {
		case old.Exact.contains(needsErased):
			return fmt.Errorf("scalar evolution of '%s' remembers an erased instruction", s.fn.Name())
		case old.Trips() != 0 && now.Trips() != 0 && old.Trips() != now.Trips():
			return fmt.Errorf("scalar evolution of '%s' remembers %d trips for a loop that makes %d",
				s.fn.Name(), old.Trips(), now.Trips())
		case now.Exact != nil && !s.seesThroughPhi(now.Exact) && fresh.contradicts(l, old.Exact, now.Exact):
			return fmt.Errorf("scalar evolution of '%s' remembers the backedge-taken count %s for a loop that has %s",
				s.fn.Name(), s.Format(old.Exact), s.Format(now.Exact))
		}
	}
	return nil
}

func needsErased(e *Expr) bool {
	in, ok := e.value.(*ir.Instr)
	return ok && in.Block() == nil
}

// contradicts reports whether two counts of l differ. Two right ones may be written differently, and disagree
// where the loop is not entered, so they are compared on sample inputs that its guards allow. Different ones
// still meet on a rare input, such as zero.
func (s *Info) contradicts(l *loopinfo.Loop, old, now *Expr) bool {
	const samples, enough, rare = 256, 16, 32
	if old.Equal(now) || !s.seesAsIs(old) {
		return false
	}
	compared, agreed := 0, 0
	for seed := range uint64(samples) {
		if !s.guardsOf(l).allow(seed) {
			continue
		}
		width := max(old.Width(), now.Width())
		if sample(old, seed).ZExt(width) == sample(now, seed).ZExt(width) {
			agreed++
		}
		compared++
	}
	return compared >= enough && agreed*rare < compared
}

// seesAsIs reports whether the values that another analysis left opaque in e are opaque to this one too.
func (s *Info) seesAsIs(e *Expr) bool {
	return !e.contains(func(part *Expr) bool { return part.kind == KindValue && !s.Of(part.value).Equal(part) })
}

// seesThroughPhi reports whether s remembers a formula for a phi that is opaque in e. Whether the value after
// a loop has one depends on the order of the questions.
func (s *Info) seesThroughPhi(e *Expr) bool {
	return e.contains(func(part *Expr) bool {
		if part.kind != KindValue || ir.AsInstr(part.value, ir.OpPhi) == nil {
			return false
		}
		known := s.values.get(part.value)
		return s.isCurrent(known.origin) && !known.expr.Equal(part)
	})
}

func (g *guards) allow(seed uint64) bool {
	for _, known := range g.relations {
		if !known.pred.Holds(sample(known.a, seed), sample(known.b, seed)) {
			return false
		}
	}
	return true
}

// sample evaluates e, with numbers that the seed picks for its opaque values and for the iteration of each loop.
func sample(e *Expr, seed uint64) apint.Int {
	pick := func(key uint64) uint64 { return mix(mix(key, seed), key) >> (48 + seed%3*4) }
	switch e.kind {
	case KindConst:
		return e.constant
	case KindValue:
		return apint.New(64, pick(e.hash)).ZExt(e.Width())
	}
	v := sample(e.operands[0], seed)
	if e.kind == KindSExt {
		return v.SExt(e.Width())
	}
	for _, operand := range e.operands[1:] {
		switch w := sample(operand, seed); e.kind {
		case KindAdd:
			v = v.Add(w)
		case KindMul:
			v = v.Mul(w)
		case KindUDiv:
			v = v.UDiv(w.UMax(apint.One(e.Width())))
		case KindRec:
			v = v.Add(w.Mul(apint.New(64, pick(uint64(e.loop.Header().ID()))).ZExt(e.Width())))
		case KindUMax:
			v = v.UMax(w)
		case KindSMax:
			v = v.SMax(w)
		case KindSMin:
			v = v.SMin(w)
		default:
			v = v.UMin(w)
		}
	}
	return v.ZExt(e.Width())
}
