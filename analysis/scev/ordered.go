package scev

import (
	"math/big"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// approach is a counter that moves toward a bound, in a loop that goes on while it has not reached it.
type approach struct {
	signed, down bool
	start, bound *Expr
	stride       *Expr // the unsigned length of a step
	noWrap       bool
}

// before returns the predicate that says that one value comes strictly earlier than another.
func (a approach) before() ir.Predicate {
	pred := ir.ULT
	if a.down {
		pred = ir.UGT
	}
	if a.signed {
		return pred.Signed()
	}
	return pred
}

// ends returns the first and the last value of a range, in the direction of travel.
func (a approach) ends(r apint.Range) (first, last apint.Int) {
	if a.down {
		return upper(r, a.signed), lower(r, a.signed)
	}
	return lower(r, a.signed), upper(r, a.signed)
}

// room returns how far all values of a range are from the two ends of their type.
func (a approach) room(r apint.Range) (behind, ahead apint.Int) {
	first, last := a.ends(r)
	origin, end := a.ends(apint.FullRange(r.Width()))
	return a.gap(origin, first), a.gap(last, end)
}

func (a approach) gap(from, to apint.Int) apint.Int {
	if a.down {
		return from.Sub(to)
	}
	return to.Sub(from)
}

func (x exitSolver) distance(a approach, from, to *Expr) *Expr {
	if a.down {
		return x.Sub(from, to)
	}
	return x.Sub(to, from)
}

func (x exitSolver) advance(a approach, e, by *Expr) *Expr {
	if a.down {
		return x.Sub(e, by)
	}
	return x.Add(e, by)
}

// whileOrdered solves a loop that goes on while a recurrence is below or above a bound.
func (x exitSolver) whileOrdered(r relation) limit {
	rec := r.a
	a := approach{signed: r.pred.IsSigned(), down: isGreater(r.pred), start: rec.Start(), bound: r.b, stride: rec.Step()}
	if a.down {
		a.stride = x.neg(a.stride)
	}
	if a.signed {
		a.noWrap = rec.flags&NSW != 0
	} else {
		a.noWrap = rec.flags&NUSW != 0 || !a.down && rec.flags&NUW != 0
	}
	if !x.guarded().of(a.stride).SMin().IsPositive() {
		// A counter that stands still or moves away without wrapping never arrives at a fixed bound. If
		// the loop must end here, it does so at once, for which any stride gives the right count.
		if !a.noWrap || !a.bound.IsInvariant(x.loop) || !x.mustFire() {
			return limit{}
		}
		a.stride = x.MinMax(KindUMax, a.stride, x.small(rec, 1))
	}
	if r.b.Loop() == x.loop {
		return x.whileApart(a, r)
	}
	if !isStrict(r.pred) && !x.excludeBound(&a) {
		return limit{}
	}
	if !a.noWrap && !x.stopsBeforeWrapping(a) {
		return limit{}
	}
	var result limit
	if a.bound.IsInvariant(x.loop) {
		result = x.exactly(x.stepsToReach(a))
	}
	ranges := x.guarded()
	first, _ := a.ends(ranges.of(a.start))
	_, last := a.ends(ranges.of(a.bound))
	most := apint.Zero(first.Width())
	if a.before().Holds(first, last) {
		most = a.gap(first, last).Dec().UDiv(ranges.of(a.stride).UMin().UMax(most.Inc())).Inc()
	}
	return x.capped(result, most)
}

// excludeBound turns "up to and including the bound" into "up to", if that can be done without wrapping.
func (x exitSolver) excludeBound(a *approach) bool {
	one := x.small(a.bound, 1)
	_, ahead := a.room(x.guarded().of(a.bound))
	behind, _ := a.room(x.guarded().of(a.start))
	switch invariant := a.bound.IsInvariant(x.loop); {
	case a.noWrap && !behind.IsZero() && ahead.IsZero():
		a.start = x.advance(*a, a.start, x.neg(one))
	case !ahead.IsZero(), invariant && (x.mustFire() || a.noWrap && x.decides()):
		// With the bound at the end of the type, the condition would always hold.
		a.bound = x.advance(*a, a.bound, one)
	case a.noWrap && one.Width() <= 32:
		width := 2 * one.Width()
		a.start, a.stride = x.extend(a.start, width, a.signed), x.ZExt(a.stride, width)
		a.bound = x.advance(*a, x.extend(a.bound, width, a.signed), x.ZExt(one, width))
		a.signed = true
	default:
		return false
	}
	return true
}

// stopsBeforeWrapping reports whether a counter without flags reaches its bound before it wraps.
func (x exitSolver) stopsBeforeWrapping(a approach) bool {
	ranges := x.guarded()
	if _, ahead := a.room(ranges.of(a.bound)); ranges.of(a.stride).UMax().Dec().Cmp(ahead) <= 0 {
		return true
	}
	// With a power of two, each lap meets the same values: what passes the bound once does so for ever.
	stride, ok := a.stride.Const()
	return ok && stride.IsPowerOfTwo() && a.bound.IsInvariant(x.loop) && x.mustFire()
}

// stepsToReach returns the number of steps after which a counter that does not wrap is at or past its bound.
func (x exitSolver) stepsToReach(a approach) *Expr {
	one := x.small(a.start, 1)
	// A rotated loop tests its second value first, under a guard on the one before.
	previous := x.advance(a, a.start, x.neg(a.stride))
	isGuarded := x.proves(a.before(), previous, a.bound) && (a.stride.isOne() || x.proves(a.before(), previous, a.start))
	if isGuarded && (a.stride.kind == KindConst || !x.addsPoison(previous, a.start, a.bound)) {
		return x.UDiv(x.Sub(x.distance(a, previous, a.bound), one), a.stride)
	}
	end := a.bound
	if !x.proves(a.before().Swapped().Inverse(), a.start, a.bound) {
		end = x.MinMax(extremeKind(a.signed, !a.down), a.start, a.bound)
	}
	distance, slack := x.distance(a, a.start, end), x.Sub(a.stride, one)
	if slack.kind == KindConst && x.guarded().fits(KindAdd, false, distance, slack) {
		return x.UDiv(x.Add(distance, slack), a.stride)
	}
	moves := x.MinMax(KindUMin, distance, one)
	return x.Add(moves, x.UDiv(x.Sub(distance, moves), a.stride))
}

// whileApart solves a loop in which the bound is a counter too, and comes the other way.
func (x exitSolver) whileApart(a approach, r relation) limit {
	stride, isConst := a.stride.Const()
	other, otherIsConst := r.b.Step().Const()
	if !isConst || !otherIsConst || !isStrict(r.pred) || !a.noWrap || !x.quick().isMonotonic(r.b, a.signed, !a.down) ||
		other.IsNegative() == a.down {
		return limit{}
	}
	closing, wrapped := stride.UAddOverflow(other.Abs())
	if wrapped {
		return limit{}
	}
	a.stride, a.bound = x.Const(closing), r.b.Start()
	return x.exactly(x.stepsToReach(a))
}

// firstInside returns the least n for which start + n*step, wrapping around, lies in target.
func firstInside(start, step apint.Int, target apint.Range) (apint.Int, bool) {
	width := start.Width()
	switch {
	case target.IsEmpty():
		return apint.Int{}, false
	case target.Contains(start):
		return apint.Zero(width), true
	}
	first, last := target.Bounds()
	low, high := first.Sub(start), last.Sub(start)
	if step.IsNegative() {
		low, high, step = high.Neg(), low.Neg(), step.Neg()
	}
	n := low.Dec().UDiv(step).Inc()
	if reached, wrapped := n.UMulOverflow(step); !wrapped && reached.Cmp(high) <= 0 {
		return n, true
	}
	laps := leastMultiplier(step.Big(), new(big.Int).Lsh(big.NewInt(1), uint(width)), low.Big(), high.Big())
	if laps == nil {
		return apint.Int{}, false
	}
	return apint.FromBig(width, laps), true
}

// leastMultiplier returns the least n with low <= n*step mod modulus <= high, or nil, where
// 0 < low <= high < modulus. It descends like Euclid's algorithm: if no plain multiple of step
// fits, it asks after how many laps one does, which is the same question modulo step.
func leastMultiplier(step, modulus, low, high *big.Int) *big.Int {
	if step.Sign() == 0 {
		return nil
	}
	ceilQuo := func(a *big.Int) *big.Int {
		n := new(big.Int).Add(a, step)
		return n.Quo(n.Sub(n, big.NewInt(1)), step)
	}
	if n := ceilQuo(low); new(big.Int).Mul(n, step).Cmp(high) <= 0 {
		return n
	}
	shortOfMultiple := func(a *big.Int) *big.Int { return new(big.Int).Mod(new(big.Int).Neg(a), step) }
	laps := leastMultiplier(new(big.Int).Mod(modulus, step), step, shortOfMultiple(high), shortOfMultiple(low))
	if laps == nil {
		return nil
	}
	return ceilQuo(laps.Add(laps.Mul(laps, modulus), low))
}
