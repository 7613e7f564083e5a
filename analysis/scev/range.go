package scev

import (
	"math/bits"

	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir/apint"
)

// Range returns a range that holds every value of e but poison.
func (s *Info) Range(e *Expr) apint.Range { return s.ranger(nil).of(e) }

// ranger works out ranges and divisors of expressions.
type ranger struct {
	info      *Info
	useCounts bool    // bound recurrences by the trip counts of their loops
	guards    *guards // what else is known; may be nil
	place     uint32  // unless 0, the number under which its recent answers are kept
}

// recentRanges holds answers of the rangers of places, which ask about the same few formulas again and again.
type recentRanges [64]struct {
	expr      *Expr
	place     uint32
	useCounts bool
	values    apint.Range
}

func (s *Info) ranger(g *guards) ranger { return ranger{info: s, useCounts: true, guards: g} }

// placed returns a ranger that keeps its answers, so it must not outlive a change of the IR or of its guards.
func (s *Info) placed(g *guards) ranger {
	if s.recent == nil {
		s.recent = new(recentRanges)
	}
	s.places++
	return ranger{s, true, g, s.places}
}

// quick returns a ranger that looks at the expression alone.
func (s *Info) quick() ranger { return ranger{info: s} }

func (s *Info) isNonNegative(e *Expr) bool { return !s.quick().of(e).SMin().IsNegative() }

func lower(r apint.Range, signed bool) apint.Int {
	if signed {
		return r.SMin()
	}
	return r.UMin()
}

func upper(r apint.Range, signed bool) apint.Int {
	if signed {
		return r.SMax()
	}
	return r.UMax()
}

func compareInts(a, b apint.Int, signed bool) int {
	if signed {
		return a.SCmp(b)
	}
	return a.Cmp(b)
}

func smallest(width int, signed bool) apint.Int { return lower(apint.FullRange(width), signed) }
func largest(width int, signed bool) apint.Int  { return upper(apint.FullRange(width), signed) }

// narrow intersects two ranges. They are disjoint only in dead code or for poison, where any answer serves.
func narrow(r, by apint.Range) apint.Range {
	if both := r.Intersect(by); !both.IsEmpty() {
		return both
	}
	return r
}

func (r ranger) of(e *Expr) apint.Range {
	if e.kind == KindConst {
		return apint.Single(e.constant)
	}
	if r.place == 0 {
		return r.workOut(e)
	}
	recent := &r.info.recent[e.hash>>58]
	if recent.expr != e || recent.place != r.place || recent.useCounts != r.useCounts {
		values := r.workOut(e)
		recent.expr, recent.place, recent.useCounts, recent.values = e, r.place, r.useCounts, values
	}
	return recent.values
}

func (r ranger) workOut(e *Expr) apint.Range {
	result := r.fromOperands(e)
	if result.IsEmpty() {
		result = apint.FullRange(e.Width())
	}
	if r.guards == nil {
		return result
	}
	if known, gap := r.guards.rangeFor(e); known != nil {
		return narrow(result, known.values.Add(apint.Single(gap)))
	}
	return result
}

func (r ranger) fromOperands(e *Expr) apint.Range {
	switch e.kind {
	case KindValue:
		return r.info.factsOf(e).values
	case KindRec:
		return r.ofRec(e)
	}
	result := r.of(e.operands[0])
	switch e.kind {
	case KindTrunc:
		return result.Trunc(e.Width())
	case KindZExt:
		return result.ZExt(e.Width())
	case KindSExt:
		return result.SExt(e.Width())
	}
	for _, operand := range e.operands[1:] {
		result = combine(e, result, r.of(operand))
	}
	return result
}

// combine applies the operation of e to two ranges.
func combine(e *Expr, a, b apint.Range) apint.Range {
	switch e.kind {
	case KindAdd:
		result := a.Add(b)
		if e.flags&NSW != 0 && len(e.operands) == 2 {
			result = narrow(result, a.AddNSW(b))
		}
		if e.flags&NUW != 0 {
			result = narrow(result, a.AddNUW(b))
		}
		return result
	case KindMul:
		return a.Mul(b)
	case KindUDiv:
		return a.UDiv(b)
	case KindUMax:
		return a.UMaxWith(b)
	case KindSMax:
		return a.SMaxWith(b)
	case KindSMin:
		return a.SMinWith(b)
	}
	return a.UMinWith(b)
}

// valueFacts is what the definition of an opaque value says about it.
type valueFacts struct {
	values        apint.Range
	trailingZeros int // -1 until asked for
}

func (s *Info) factsOf(e *Expr) *valueFacts {
	if e.facts == nil {
		e.facts = &valueFacts{apint.FullRange(e.Width()), -1}
		if !e.IsPointer() {
			e.facts.values = valuefacts.In(s.fn).Range(e.value)
		}
	}
	return e.facts
}

func (s *Info) trailingZerosOf(e *Expr) int {
	facts, query := s.factsOf(e), valuefacts.In(s.fn)
	switch {
	case facts.trailingZeros >= 0:
	case e.IsPointer():
		facts.trailingZeros = bits.TrailingZeros64(query.Alignment(e.value))
	default:
		facts.trailingZeros = query.KnownBits(e.value).Zero.TrailingOnes()
	}
	return facts.trailingZeros
}

func (r ranger) ofRec(rec *Expr) apint.Range {
	width := rec.Width()
	result, start, step := apint.FullRange(width), r.of(rec.Start()), r.of(rec.Step())
	rises, falls := !step.SMin().IsNegative(), !step.SMax().IsPositive()
	for _, signed := range [...]bool{true, false} {
		flag := NUSW
		if signed {
			flag = NSW
		}
		switch {
		case rec.flags&flag != 0 && rises, !signed && rec.flags&NUW != 0:
			result = narrow(result, apint.Between(lower(start, signed), largest(width, signed)))
		case rec.flags&flag != 0 && falls:
			result = narrow(result, apint.Between(smallest(width, signed), upper(start, signed)))
		}
	}
	if travel, ok := r.travel(rec); ok {
		result = narrow(result, start.Add(travel))
	}
	return result
}

// travel returns how far a recurrence can get from its start before the loop ends,
// if that fits a signed integer.
func (r ranger) travel(rec *Expr) (apint.Range, bool) {
	if !r.useCounts {
		return apint.Range{}, false
	}
	width := rec.Width()
	count, ok := r.info.maxCountIfIdle(rec.loop)
	if !ok || count.BitLen() >= width {
		return apint.Range{}, false
	}
	step, zero := r.of(rec.Step()), apint.Zero(width)
	down, wrappedDown := step.SMin().SMin(zero).SMulOverflow(count.ZExt(width))
	up, wrappedUp := step.SMax().SMax(zero).SMulOverflow(count.ZExt(width))
	return apint.Between(down, up), !wrappedDown && !wrappedUp
}

// staysInRange reports whether the loop ends before a recurrence, with its step taken as signed, can wrap.
func (r ranger) staysInRange(rec *Expr, signed bool) bool {
	count, ok := r.info.maxCountIfIdle(rec.loop)
	width := rec.Width()
	if !ok || count.BitLen() > width {
		return false
	}
	start, step, zero := r.of(rec.Start()), r.of(rec.Step()), apint.Zero(width)
	down, wrappedDown := step.SMin().SMin(zero).Neg().UMulOverflow(count.ZExt(width))
	up, wrappedUp := step.SMax().SMax(zero).UMulOverflow(count.ZExt(width))
	return !wrappedDown && down.Cmp(lower(start, signed).Sub(smallest(width, signed))) <= 0 &&
		!wrappedUp && up.Cmp(largest(width, signed).Sub(upper(start, signed))) <= 0
}

// fits reports whether the ranges of the operands keep their sum or product from wrapping.
func (r ranger) fits(kind Kind, signed bool, operands ...*Expr) bool {
	flag, total := noWrapFlag(signed), r.of(operands[0])
	for _, operand := range operands[1:] {
		next := r.of(operand)
		for _, a := range [...]apint.Int{lower(total, signed), upper(total, signed)} {
			for _, b := range [...]apint.Int{lower(next, signed), upper(next, signed)} {
				if _, kept := foldWithFlags(kind, a, b, flag); kept == 0 {
					return false
				}
			}
		}
		if kind == KindAdd {
			total = total.Add(next)
		} else {
			total = total.Mul(next)
		}
	}
	return true
}

// trailingZeros returns how many of the lowest bits of e are always clear.
func (r ranger) trailingZeros(e *Expr) int {
	zeros := 0
	switch e.kind {
	case KindConst:
		return e.constant.TrailingZeros()
	case KindValue:
		zeros = r.info.trailingZerosOf(e)
	case KindMul:
		for _, operand := range e.operands {
			zeros += r.trailingZeros(operand)
		}
	case KindUDiv:
		if divisor, ok := e.operands[1].Const(); ok && divisor.IsPowerOfTwo() {
			zeros = max(0, r.trailingZeros(e.operands[0])-divisor.TrailingZeros())
		}
	default:
		zeros = e.Width()
		for _, operand := range e.operands {
			zeros = min(zeros, r.trailingZeros(operand))
		}
	}
	return min(e.Width(), max(zeros, bits.TrailingZeros64(r.guards.divisorOf(e))))
}

// oddDivisor returns an odd number that always divides the unsigned value of e.
func (r ranger) oddDivisor(e *Expr) uint64 {
	divisor := r.guards.divisorOf(e)
	switch {
	case divisor != 1:
	case e.kind == KindConst && e.constant.IsUint64() && !e.isZero():
		divisor = e.constant.Uint64()
	case e.kind == KindZExt:
		divisor = r.oddDivisor(e.operands[0])
	case e.kind == KindMul && (e.flags&NUW != 0 || r.fits(KindMul, false, e.operands...)):
		divisor = r.oddDivisor(e.operands[0])
	}
	return divisor >> bits.TrailingZeros64(divisor)
}
