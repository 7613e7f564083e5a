package scev

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// A Place answers questions about formulas as they are in one block. It knows the branches and assumptions that
// lead there, and how far the counters of the loops around it can have come. Its answers hold unless a formula
// is poison. It lasts until the IR changes what a value is or where a branch goes.
type Place struct{ r ranger }

// At returns what is known at the start of a reachable block.
func (s *Info) At(b *ir.Block) Place {
	l := s.loops.LoopOf(b)
	if l == nil {
		return s.placeAbove(b, nil, &guards{})
	}
	return s.placeAbove(b, l, s.inside(l))
}

// placeAbove adds to what is known the conditions between the header of l, or the entry, and b.
func (s *Info) placeAbove(b *ir.Block, l *loopinfo.Loop, known *guards) Place {
	local := guardCollector{s, l, new(guards)}
	local.addDominators(b, l)
	return Place{s.placed(s.joined(known, local.guards))}
}

// Proves reports whether "a pred b" is certain to hold.
func (p Place) Proves(pred ir.Predicate, a, b *Expr) bool {
	return p.r.proves(relation{pred, p.r.info.PtrToInt(a), p.r.info.PtrToInt(b)})
}

// Decide returns the value of "a pred b", if that is certain.
func (p Place) Decide(pred ir.Predicate, a, b *Expr) (value, ok bool) {
	if p.Proves(pred, a, b) {
		return true, true
	}
	return false, p.Proves(pred.Inverse(), a, b)
}

// Range returns a range that holds the value of e.
func (p Place) Range(e *Expr) apint.Range { return p.r.of(e) }

// IsNonNegative reports whether e is certain to have a clear sign bit.
func (p Place) IsNonNegative(e *Expr) bool { return !p.r.of(e).SMin().IsNegative() }

// Fits reports whether the result of OpAdd, OpSub or OpMul is certain not to wrap, as a signed or unsigned number.
func (p Place) Fits(op ir.Opcode, signed bool, a, b *Expr) bool {
	switch {
	case op == ir.OpAdd:
		return p.r.fits(KindAdd, signed, a, b)
	case op == ir.OpMul:
		return p.r.fits(KindMul, signed, a, b)
	case op == ir.OpSub && signed:
		x, y := p.r.of(a), p.r.of(b)
		_, tooLow := x.SMin().SSubOverflow(y.SMax())
		_, tooHigh := x.SMax().SSubOverflow(y.SMin())
		return !tooLow && !tooHigh
	}
	return op == ir.OpSub && p.Proves(ir.UGE, a, b)
}

// Simplify returns a formula that equals e here: without the minimums and maximums that are decided, and
// with extensions moved past sums that cannot wrap. So 1 + zext(n - 1) is zext(n) where n > 0.
func (p Place) Simplify(e *Expr) *Expr { return p.r.simplified(e) }

func (r ranger) simplified(e *Expr) *Expr {
	s := r.info
	if len(e.operands) == 0 {
		return e
	}
	operands := make([]*Expr, len(e.operands))
	for i, operand := range e.operands {
		operands[i] = r.simplified(operand)
	}
	if !slices.Equal(operands, e.operands) {
		e = s.rebuild(e, e.flags, operands)
	}
	switch e.kind {
	case KindZExt, KindSExt:
		return r.simplifiedExtension(e)
	case KindUMax, KindSMax, KindUMin, KindSMin:
		atMost := ir.ULE
		if e.kind == KindSMax || e.kind == KindSMin {
			atMost = ir.SLE
		}
		for i, operand := range e.operands {
			low, high := operand, e.operands[1-i]
			if e.kind == KindUMax || e.kind == KindSMax {
				low, high = high, low
			}
			if r.provesAsWritten(relation{atMost, low, high}) {
				return operand
			}
		}
	}
	return e
}

func (r ranger) simplifiedExtension(e *Expr) *Expr {
	s, inner := r.info, e.operands[0]
	nonNegative := !r.of(inner).SMin().IsNegative()
	if inner.kind == KindAdd && inner.operands[0].kind == KindConst {
		rest := s.without(inner, 0)
		for _, signed := range [...]bool{false, true} {
			if (nonNegative || signed == (e.kind == KindSExt)) && r.addsExactly(inner, rest, signed) {
				return s.Add(s.SExt(inner.operands[0], e.Width()), r.simplified(s.extend(rest, e.Width(), signed)))
			}
		}
	}
	if e.kind == KindSExt && nonNegative {
		return s.ZExt(inner, e.Width())
	}
	return e
}

// joined returns what is known with further relations, whose ranges are yet to be derived.
func (s *Info) joined(known, more *guards) *guards {
	if len(more.relations) == 0 {
		return known
	}
	more.ranges = append(make([]knownRange, 0, len(known.ranges)+2), known.ranges...)
	more.divisors = append(more.divisors, known.divisors...)
	guardCollector{info: s, guards: more}.digest()
	more.relations = append(more.relations, known.relations...)
	return more
}

// maxInsideDepth is the depth of the deepest loop that learns from the counters of those around it.
const maxInsideDepth = 6

// inside returns what holds at the header of l in each iteration.
func (s *Info) inside(l *loopinfo.Loop) *guards {
	state := s.state(l)
	if s.recall(state.insideOrigin) {
		return state.inside
	}
	outer := s.begin(state.runsBit | state.instrsBit)
	entry := s.guardsOf(l)
	if l.Parent() != nil && l.Depth() <= maxInsideDepth {
		progress := slices.Clone(s.inside(l.Parent()).progress)
		entry = s.joined(entry, &guards{relations: progress, progress: progress})
	}
	own := s.progressOf(l, s.placed(entry))
	state.inside = s.joined(entry, &guards{relations: own, progress: slices.Concat(own, entry.progress)})
	state.insideOrigin = s.end(outer)
	return state.inside
}

// progressOf bounds the counters of l, by induction over the conditions on the way to its back edge.
func (s *Info) progressOf(l *loopinfo.Loop, entry ranger) (known []relation) {
	latch := l.Latch()
	if latch == nil || s.loops.LoopOf(latch) != l {
		return nil
	}
	goesOn := guardCollector{s, l, new(guards)}
	goesOn.addEdge(latch.Terminator(), l.Header())
	goesOn.addDominators(latch, l)
	for _, test := range goesOn.relations {
		if test.b.Loop() == l {
			test = test.swapped()
		}
		if test.a.Loop() == l && test.b.IsInvariant(l) && len(known) < maxGuards/2 {
			known = append(known, s.progressUnder(test, entry)...)
		}
	}
	return known
}

// progressUnder returns what follows if a test of a recurrence against a bound has held in all earlier iterations.
func (s *Info) progressUnder(test relation, entry ranger) (known []relation) {
	// In the first iteration the test is yet to come, so that its operands may be poison and their flags untrue.
	current, bound := s.unflagged(test.a), s.unflagged(test.b)
	if current.Loop() != test.a.loop {
		return nil
	}
	step := current.Step()
	previous := s.Rec(s.Sub(current.Start(), step), step, current.loop)
	holdsOnEntry := func(pred ir.Predicate, rec *Expr) bool { return entry.proves(relation{pred, rec.Start(), bound}) }

	// With steps of one, the counter cannot pass the bound, or the end of its type, without meeting it.
	var toward []ir.Predicate
	if step.isOne() {
		toward = []ir.Predicate{ir.ULT, ir.SLT}
	} else if n, ok := step.Const(); ok && n.IsAllOnes() {
		toward = []ir.Predicate{ir.UGT, ir.SGT}
	}
	for _, before := range toward {
		notAfter, notBefore := before.Swapped().Inverse(), before.Inverse()
		switch {
		case test.pred != ir.NE && test.pred != before:
		case holdsOnEntry(before, previous):
			known = append(known, relation{before, previous, bound}, relation{notBefore, previous, previous.Start()})
		case holdsOnEntry(notAfter, current):
			known = append(known, relation{notAfter, current, bound}, relation{notBefore, current, current.Start()})
		case test.pred == before:
			known = append(known, relation{notBefore, current, current.Start()})
		}
	}
	if !slices.Contains(toward, test.pred) && holdsOnEntry(test.pred, previous) {
		known = append(known, relation{test.pred, previous, bound})
	}
	return known
}

func (s *Info) unflagged(e *Expr) *Expr {
	if !e.contains(func(part *Expr) bool { return part.flags != 0 }) {
		return e
	}
	return s.mapOperands(e, 0, s.unflagged)
}
