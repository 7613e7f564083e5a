package raise

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// likelyTrips is the fewest trips of a loop that an assumption must leave possible.
const likelyTrips = 4

// solveLoop finds the bounds of a loop and the values of its inductions.
func (r *raiser) solveLoop(loop *source) {
	node, outside := loop.node, r.here
	counter := affine.Of(node.Counter)
	r.chooseCounter(loop)
	for _, ind := range loop.inductions {
		if ind.value == nil {
			ind.value = r.inductionValue(ind, counter.Sub(loop.first))
		}
	}
	for _, v := range loop.variables {
		r.followCounter(loop, v)
	}
	// The exit is tested up to the first trip where one of goOn fails. Up to there, nothing may wrap.
	var goOn []affine.Poly
	counted := r.attempt(func() bool {
		if !r.exitTests(loop, r.resolver.Rewrite(loop.goesOn), true, &goOn) || len(goOn) == 0 {
			return false
		}
		node.Bounds = []affine.Poly{counter.Sub(loop.first)}
		for _, p := range goOn {
			node.Bounds = append(node.Bounds, r.withoutDivision(p.Substitute(node.Counter, counter.Plus(-1)), node.Counter))
		}
		r.here = inLoop(outside, node)
		return true
	})
	r.here = outside
	if !counted {
		fail(r.mainExit(loop.Loop).Terminator(), "the number of trips is not an affine function of counters and sizes")
	}
	loop.last, loop.hasLast = node.Upper()
	r.needTrips(loop)
	if !loop.isRotated {
		for i, upper := range node.Bounds[1:] {
			node.Bounds[i+1] = upper.Substitute(node.Counter, counter.Plus(1))
		}
	}
	for _, upper := range node.Bounds[1:] {
		if spare := upper.Substitute(node.Counter, loop.first); !spare.HasCounter() && !isNumber(spare) {
			r.attempt(func() bool { return r.need(spare) })
			several := spare.Plus(1 - likelyTrips)
			if affine.Solve(r.n.Facts(), r.likely, []affine.Poly{several}) != affine.No {
				r.likely = append(r.likely, several)
			}
		}
	}
}

// followCounter lets a variable that lags a trip behind an induction be read as one. A test "i + 1 < n" leaves such.
func (r *raiser) followCounter(loop *source, v *carried) {
	isForeign := func(e *nest.Expr) bool {
		ind := r.inductions[e.Scalar]
		return e.Kind == nest.Read && (ind == nil || ind.value == nil || ind.during.Scalar != e.Scalar)
	}
	if !v.phi.Type().IsInt() || v.next.Contains(isForeign) || v.first.Contains(isForeign) {
		return
	}
	counter := loop.node.Counter
	var lagging affine.Poly
	follows := r.attempt(func() bool {
		needs := len(r.needs) + len(r.wide)
		next, hasNext := r.form(r.resolver.Rewrite(v.next))
		first, hasFirst := r.form(r.resolver.Rewrite(v.first))
		lagging = next.poly.Substitute(counter, affine.Of(counter).Plus(-1))
		// The loop's bounds are not known yet, so nothing may rest on them.
		needsNothing := len(r.needs)+len(r.wide) == needs
		return hasNext && hasFirst && needsNothing && lagging.Substitute(counter, loop.first).Equal(first.poly)
	})
	if follows {
		during, value := nest.ReadOf(v.read.Scalar), nest.IndexOf(lagging, v.phi.Type())
		r.inductions[during.Scalar] = &induction{loop: loop, phi: v.phi, during: during, value: value}
		if i := slices.IndexFunc(r.n.Resume, func(start nest.Result) bool { return start.Of == v.phi }); i >= 0 {
			r.n.Resume[i].Value = during
		}
	}
}

func isNumber(p affine.Poly) bool {
	_, ok := p.Constant()
	return ok
}

// needTrips makes sure that the bounds admit the first trip, which the IR makes in any case.
func (r *raiser) needTrips(loop *source) {
	for _, upper := range loop.node.Bounds[1:] {
		if !r.attempt(func() bool { return r.need(upper.Substitute(loop.node.Counter, loop.first)) }) {
			fail(r.mainExit(loop.Loop).Terminator(), "the counter may start beyond its bound")
		}
	}
}

// onlyCounts reports whether an induction serves for nothing but compares, as Fortran's count of trips does.
func onlyCounts(l *loopinfo.Loop, phi *ir.Instr) bool {
	own := append(increments(l, phi), phi)
	for _, in := range own {
		for use := range in.Uses() {
			if user := use.User(); user.Op() != ir.OpICmp && !slices.Contains(own, user) {
				return false
			}
		}
	}
	return true
}

// chooseCounter lets the counter be an induction that moves by one, if there is any: by preference one
// that the body uses, and then one that the exit tests. Else it counts trips.
func (r *raiser) chooseCounter(loop *source) {
	inductions := slices.Clone(loop.inductions)
	rank := func(ind *induction) (rank int) {
		if onlyCounts(loop.Loop, ind.phi) {
			rank += 2
		}
		if !loop.goesOn.Contains(func(e *nest.Expr) bool { return e.Reads(ind.during.Scalar) }) {
			rank++
		}
		return rank
	}
	slices.SortStableFunc(inductions, func(a, b *induction) int { return rank(a) - rank(b) })
	for _, ind := range inductions {
		var start, step form
		isUnit := ind.phi.Type().IsInt() && r.attempt(func() bool {
			return r.formsOf(ind, &start, &step) && start.poly.IsAffine() && (step.poly.Is(1) || step.poly.Is(-1))
		})
		if isUnit {
			sign := step.poly.Offset()
			loop.first, loop.node.Down = start.poly.Scale(sign), sign < 0
			ind.value = nest.IndexOf(affine.Of(loop.node.Counter).Scale(sign), ind.phi.Type())
			ind.value.Flags = ind.exactness(start)
			return
		}
	}
}

func (r *raiser) formsOf(ind *induction, start, step *form) (ok bool) {
	if *step, ok = r.form(r.resolver.Rewrite(ind.step)); ok && start != nil {
		*start, ok = r.form(r.resolver.Rewrite(ind.start))
	}
	return ok && !step.poly.HasCounter()
}

// exactness returns NSW and NUW where an induction's polynomial is its value as a signed and an unsigned number.
func (ind *induction) exactness(start form) (flags ir.Flags) {
	if start.signed {
		flags |= ir.NSW
	}
	if start.unsigned {
		flags |= ir.NUW
	}
	return flags & ind.noWrap
}

// inductionValue returns an induction's value after some trips.
func (r *raiser) inductionValue(ind *induction, trips affine.Poly) *nest.Expr {
	t := ind.phi.Type()
	var start, step form
	isStrided := func() bool { return r.formsOf(ind, &start, &step) && step.poly.Mul(trips).Add(start.poly).IsStrided() }
	if t.IsInt() && r.attempt(isStrided) {
		value := nest.IndexOf(step.poly.Mul(trips).Add(start.poly), t)
		value.Flags = ind.exactness(start)
		return value
	}
	growth := nest.Operation(ir.OpMul, ind.step.Type, r.resolver.Rewrite(ind.step), nest.IndexOf(trips, ind.step.Type))
	if r.attempt(func() bool { return r.formsOf(ind, nil, &step) && step.poly.Mul(trips).IsStrided() }) {
		growth = nest.IndexOf(step.poly.Mul(trips), ind.step.Type)
	}
	if t.IsPointer() {
		return nest.Operation(ir.OpGEP, t, r.resolver.Rewrite(ind.start), growth)
	}
	return nest.Operation(ir.OpAdd, t, r.resolver.Rewrite(ind.start), growth)
}

// exitTests collects falling polynomials that are all at least zero up to the trip where cond stops having a value.
func (r *raiser) exitTests(loop *source, cond *nest.Expr, holds bool, goOn *[]affine.Poly) bool {
	op, x, y := cond.Logical()
	switch {
	case r.spend():
		return false
	case cond.Negated() != nil:
		return r.exitTests(loop, cond.Negated(), !holds, goOn)
	case op == ir.OpAnd && holds, op == ir.OpOr && !holds:
		return r.exitTests(loop, x, holds, goOn) && r.exitTests(loop, y, holds, goOn)
	case !cond.Is(ir.OpICmp):
		return false
	}
	pred, x, y := cond.Pred, cond.Args[0], cond.Args[1]
	if !holds {
		pred = pred.Inverse()
	}
	if isMinimum(x) {
		pred, x, y = pred.Swapped(), y, x
	}
	return r.exitCompare(loop, pred, x, y, goOn)
}

func isMinimum(e *nest.Expr) bool {
	if e.Is(ir.OpSExt) {
		return e.Args[0].Intrinsic == ir.IntrinsicSMin
	}
	return e.Intrinsic == ir.IntrinsicSMin || e.Intrinsic == ir.IntrinsicUMin
}

func (r *raiser) exitCompare(loop *source, pred ir.Predicate, x, y *nest.Expr, goOn *[]affine.Poly) bool {
	counter := loop.node.Counter
	if isMinimum(y) && y.Contains(isVariable) {
		return r.belowBoth(loop, pred, x, y, goOn)
	}
	p, ok := r.comparison(pred, x, y)
	if !ok || pred == ir.EQ {
		return false
	}
	if !p.IsAffine() {
		if p, ok = r.inSteps(p, counter, pred == ir.NE); !ok {
			return false
		}
	}
	if pred == ir.NE {
		if p.Slope(counter) > 0 {
			p = p.Neg()
		}
		// The counter must meet its bound, not jump over it.
		if step := -p.Slope(counter); step > 1 && p.Content() != step {
			_, distance := p.Split(counter)
			if distance.HasCounter() {
				return false
			}
			r.need(r.quotient(distance, step).Scale(step).Sub(distance))
		}
		p = p.Plus(-1)
	}
	*goOn = append(*goOn, p.Tightened())
	return p.Slope(counter) < 0
}

// inSteps divides "distance - step*counter" by a step that is only known at run time, rounding down. With
// mustMeet, the polynomial may have either sign, and the distance must be a whole number of steps.
func (r *raiser) inSteps(p affine.Poly, counter affine.Var, mustMeet bool) (affine.Poly, bool) {
	slope, distance := p.Split(counter)
	if slope.Is(0) || slope.HasCounter() || distance.HasCounter() {
		return p, false
	}
	step := slope.Neg()
	if mustMeet && step.Terms()[0].Factor < 0 {
		step, distance = slope, distance.Neg()
	}
	// The guard divides before it has checked anything, so the divisor is kept from trapping.
	i64, reach := r.ctx.Int(64), distance.Add(step)
	divisor := nest.Call(ir.IntrinsicSMax, nest.IndexOf(step, i64), nest.Number(i64, 1))
	steps, ok := r.param(nest.Operation(ir.OpSDiv, i64, nest.IndexOf(reach, i64), divisor))
	if mustMeet {
		rest := nest.Operation(ir.OpSRem, i64, nest.IndexOf(reach, i64), divisor)
		r.n.Checks = append(r.n.Checks, nest.Compare(ir.EQ, rest, nest.Number(i64, 0)))
	}
	r.wide = append(r.wide, reach, step)
	return steps.poly.Plus(-1).Sub(affine.Of(counter)), ok && r.need(step.Plus(-1)) && r.need(reach)
}

// belowBoth takes apart "x < min(a, b)".
func (r *raiser) belowBoth(loop *source, pred ir.Predicate, x, y *nest.Expr, goOn *[]affine.Poly) bool {
	minimum, less := y, ir.SLT
	if y.Is(ir.OpSExt) {
		minimum = y.Args[0]
	}
	if minimum.Intrinsic == ir.IntrinsicUMin {
		less = ir.ULT
	}
	if pred == ir.NE {
		// Like "<" for a counter that moves by one, and starts no higher than a bound that stands still.
		rising, ok := r.form(x)
		moves := func(e *nest.Expr) bool { return e.Poly.Has(loop.node.Counter) }
		if !ok || rising.poly.Slope(loop.node.Counter) != 1 || y.Contains(moves) {
			return false
		}
		pred = less
	}
	isBelow := pred == less || pred == less.Inverse().Swapped()
	return isBelow && r.exitCompare(loop, pred, x, resize(minimum.Args[0], y.Type), goOn) &&
		r.exitCompare(loop, pred, x, resize(minimum.Args[1], y.Type), goOn)
}

// withoutDivision gives an upper bound on parameters the slope -1, by a parameter for the quotient.
func (r *raiser) withoutDivision(upper affine.Poly, counter affine.Var) affine.Poly {
	upper = upper.Tightened()
	_, rest := upper.Split(counter)
	if divisor := -upper.Slope(counter); divisor > 1 && !rest.HasCounter() {
		return r.quotient(rest, divisor).Sub(affine.Of(counter))
	}
	return upper
}
