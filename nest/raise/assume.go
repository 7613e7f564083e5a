package raise

import (
	"slices"

	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// maxWork is how many expressions the second stage may look at.
const maxWork = 50_000

// spend counts a step of work, and reports whether the budget is used up.
func (r *raiser) spend() bool {
	r.budget++
	return r.budget > maxWork
}

// need notes that p must be at least zero here. It returns true, for use in chains.
func (r *raiser) need(p affine.Poly) bool {
	r.needs = append(r.needs, p)
	return true
}

// mark returns a function that takes back all that is needed, assumed or hoisted from now on.
func (r *raiser) mark() (undo func()) {
	n := r.n
	needs, wide, hoisted := len(r.needs), len(r.wide), len(r.hoisted)
	assumed, checks, magnitudes := n.Assumed, len(n.Checks), len(n.Magnitudes)
	params, known, steady := len(n.Params), len(n.Known), len(r.steady)
	return func() {
		r.needs, r.wide, r.hoisted = r.needs[:needs], r.wide[:wide], r.hoisted[:hoisted]
		n.Assumed, n.Checks, n.Magnitudes = assumed, n.Checks[:checks], n.Magnitudes[:magnitudes]
		for _, param := range n.Params[params:] {
			delete(r.names, param.Name)
		}
		n.Params, n.Known, r.steady = n.Params[:params], n.Known[:known], r.steady[:steady]
	}
}

// attempt runs try, and then proves or assumes what that needs. If either fails, nothing is left behind.
func (r *raiser) attempt(try func() bool) bool {
	undo, needs, wide := r.mark(), len(r.needs), len(r.wide)
	if !try() || slices.ContainsFunc(r.needs[needs:], func(p affine.Poly) bool { return !r.require(p) }) {
		undo()
		return false
	}
	for _, p := range r.wide[wide:] {
		r.n.Magnitudes = append(r.n.Magnitudes, nest.Magnitude(p, r.here.Loops))
	}
	r.needs, r.wide = r.needs[:needs], r.wide[:wide]
	return true
}

func (r *raiser) known() []affine.Poly { return slices.Concat(r.n.Known, r.n.Assumed, r.here.Context) }

// require proves that p is at least zero here, or assumes something of the parameters that it follows from.
func (r *raiser) require(p affine.Poly) bool {
	if affine.Implies(r.known(), p) {
		return true
	}
	least, ok := r.least(p)
	return ok && r.assume(least)
}

// assume adds a constraint on parameters to the guard, unless it holds anyway, or hardly ever.
func (r *raiser) assume(p affine.Poly) bool {
	p = p.Tightened()
	if r.n.FollowsFromTypes(p) || affine.Implies(r.n.Facts(), p) {
		return true
	}
	if r.isFrugal || !p.Valid() || affine.Solve(r.n.Facts(), r.likely, []affine.Poly{p}) == affine.No {
		return false
	}
	isWeaker := func(q affine.Poly) bool { return isNumber(q.Sub(p)) }
	r.n.Assumed = append(slices.DeleteFunc(slices.Clone(r.n.Assumed), isWeaker), p)
	return true
}

// least returns a polynomial of parameters that p is never below here. It may assume that a stride is not negative.
func (r *raiser) least(p affine.Poly) (affine.Poly, bool) {
	if !p.IsStrided() {
		return p, false
	}
	for depth, l := range slices.Backward(r.here.Loops) {
		slope, rest := p.Split(l.Counter)
		if slope.Is(0) {
			continue
		}
		sign := int64(1)
		if slope.Terms()[0].Factor < 0 {
			sign = -1
		}
		limit, ok := r.limit(l, r.here.Loops[depth+1:], sign)
		if !ok || !r.assume(slope.Scale(sign)) {
			return p, false
		}
		p = rest.Add(slope.Mul(limit))
	}
	return p, p.Valid() && !p.HasCounter()
}

func (r *raiser) greatest(p affine.Poly) (affine.Poly, bool) {
	least, ok := r.least(p.Neg())
	return least.Neg(), ok
}

// limit returns a lower bound of a counter here for the sign 1, and an upper one for -1, without the
// counters of the inner loops. It takes the tightest, or else one of parameters.
func (r *raiser) limit(l *nest.Loop, inner []*nest.Loop, sign int64) (best affine.Poly, found bool) {
	for _, c := range r.here.Context {
		isInner := slices.ContainsFunc(inner, func(m *nest.Loop) bool { return c.Has(m.Counter) })
		slope := c.Slope(l.Counter) * sign
		if slope <= 0 || isInner {
			continue
		}
		_, rest := c.Split(l.Counter)
		// With a divisor, the bound without it is looser, as long as it is not negative.
		if slope > 1 && !affine.Implies(r.known(), rest) {
			continue
		}
		candidate := rest.Scale(-sign)
		if !found || r.isTighter(candidate, best, sign) {
			best, found = candidate, true
		}
	}
	return best, found
}

func (r *raiser) isTighter(candidate, best affine.Poly, sign int64) bool {
	gain, facts := candidate.Sub(best).Scale(sign), r.known()
	if affine.Implies(facts, gain) {
		return true
	}
	return !affine.Implies(facts, gain.Neg()) && best.HasCounter() && !candidate.HasCounter()
}

// envelope adds p to polynomials of which only the least matters for the sign 1, and the greatest for -1.
func (r *raiser) envelope(polys []affine.Poly, p affine.Poly, sign int64) []affine.Poly {
	const maxCompared = 8 // by the solver; to keep a needless one is safe
	covers := func(a, b affine.Poly) bool {
		gap := b.Sub(a).Scale(sign)
		if n, ok := gap.Constant(); ok {
			return n >= 0
		}
		return len(polys) <= maxCompared && affine.Implies(r.n.Facts(), gap)
	}
	if slices.ContainsFunc(polys, func(q affine.Poly) bool { return covers(q, p) }) {
		return polys
	}
	return append(slices.DeleteFunc(polys, func(q affine.Poly) bool { return covers(p, q) }), p)
}
