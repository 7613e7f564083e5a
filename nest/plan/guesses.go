package plan

import (
	"math"
	"slices"

	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// This file has the guesses at what only a run would tell: sizes, trips and branches.

// windowSize is what the size of a filter, or the like, is taken to be.
const windowSize = 12

// windowsOf finds the parameters that are taken off other sizes, or by which a loop reaches to both sides of zero.
func windowsOf(n *nest.Nest) map[affine.Var]bool {
	windows := map[affine.Var]bool{}
	for l := range nest.Loops(n.Body) {
		first, hasFirst := l.Lower()
		last, hasLast := l.Upper()
		if !hasFirst || !hasLast || last.Sub(first).HasCounter() {
			continue
		}
		for v := range last.Sub(first).Vars() {
			if last.Sub(first).Slope(v) < 0 || first.Slope(v) < 0 && last.Slope(v) > 0 {
				windows[v] = true
			}
		}
	}
	return windows
}

// isWindow reports whether a loop's trips depend on small parameters alone.
func (m *model) isWindow(l *nest.Loop) bool {
	first, _ := l.Lower()
	last, hasLast := l.Upper()
	sizes := slices.Collect(last.Sub(first).Vars())
	return hasLast && len(sizes) > 0 && !slices.ContainsFunc(sizes, func(v affine.Var) bool { return !m.windows[v] })
}

// typicalSize returns the size at which a nest would run for some tenths of a second, with arrays that a computer holds.
func (m *model) typicalSize() float64 {
	const work, most, mostOfACube, least = 2e8, 1500, 120, 40
	size := float64(most)
	for _, r := range m.Refs {
		unknown := 0.0
		for _, l := range r.Loops {
			if _, isExact := l.MostTrips(); !isExact && !m.isWindow(l) {
				unknown++
			}
		}
		size = min(size, math.Round(math.Pow(work, 1/unknown)))
		if r.Cell != nil && dimensions(r) > 2 {
			size = min(size, mostOfACube)
		}
	}
	return max(size, least)
}

// dimensions returns how many different strides an access has.
func dimensions(r *nest.Ref) int {
	var strides []affine.Poly
	for _, l := range r.Loops {
		if stride := r.Cell.Stride(l.Counter).Abs(); !stride.Is(0) && !slices.ContainsFunc(strides, stride.Equal) {
			strides = append(strides, stride)
		}
	}
	return len(strides)
}

// guessTrips evaluates a loop's bounds with the outer loops halfway through.
func (m *model) guessTrips(l *loop) {
	most, isExact := l.MostTrips()
	if l.isExact = isExact && !isOverTiles(l.Loop); l.isExact {
		l.trips = float64(max(most, 1))
		return
	}
	first, last := m.limits(l)
	l.trips = last - first + 1
	// Two sizes that cancel out are a gap in the guess, not in the program.
	isSize := func(t affine.Term) bool { return t.Of.Degree() > 0 && !t.Of.HasCounter() && !m.windows[t.Of[0]] }
	hasParams := slices.ContainsFunc(l.Bounds, func(b affine.Poly) bool { return slices.ContainsFunc(b.Terms(), isSize) })
	if isOverTiles(l.Loop) {
		l.trips--
	} else if hasParams && l.trips < m.size/4 {
		l.trips = m.size / 2
	}
	l.isStrip = float64(most) <= min(l.trips, m.size/4)
	l.trips, l.isExact = max(min(l.trips, float64(most)), 1), l.isStrip
}

func (m *model) limits(l *loop) (first, last float64) {
	first, last = math.Inf(-1), math.Inf(1)
	for _, bound := range l.Bounds {
		slope := float64(bound.Slope(l.Counter))
		_, rest := bound.Split(l.Counter)
		if limit := -m.guess(rest, l.parent) / slope; slope > 0 {
			first = max(first, limit)
		} else {
			last = min(last, limit)
		}
	}
	return first, last
}

// guess returns a typical value of a polynomial within a loop.
func (m *model) guess(p affine.Poly, in *loop) (sum float64) {
	for _, term := range p.Terms() {
		product := float64(term.Factor)
		for _, v := range term.Of.Vars() {
			product *= m.guessVar(v, in)
		}
		sum += product
	}
	return sum
}

// guessStride returns the bytes by which an access moves with a trip of a loop around it.
func (m *model) guessStride(cell *nest.Access, along, in *loop) float64 {
	stride := cell.Stride(along.Counter)
	if bytes := m.guess(stride, in); bytes != 0 || stride.Is(0) {
		return math.Abs(bytes)
	}
	return m.size * float64(cell.Size) // two sizes that cancel out
}

func (m *model) guessVar(v affine.Var, in *loop) float64 {
	if v.IsCounter() {
		l := in.path[slices.IndexFunc(in.path, func(l *loop) bool { return l.Counter == v })]
		first, _ := m.limits(l)
		return first + (l.trips-1)/2
	}
	param := m.Nest.Params[v.Index()]
	size := m.size
	if m.windows[v] {
		size = windowSize
	}
	return min(max(size, float64(param.Min)), float64(param.Max))
}

// likelihood guesses how often a branch takes its first arm.
func likelihood(branch *nest.If) float64 {
	if stmt, ok := branch.Then[0].(*nest.Stmt); ok && stmt.Cell == nil && stmt.Scalar == nil {
		return 0 // the report of an error
	}
	if len(branch.Else) > 0 {
		return 0.5
	}
	if branch.Cond.IsFixed() {
		return 1
	}
	// A cell that is replaced by a better value soon has a good one.
	for stmt := range nest.Stmts(branch.Then) {
		isOld := func(e *nest.Expr) bool { return e.Kind == nest.Load && stmt.Cell != nil && e.Cell.SameCell(stmt.Cell) }
		if slices.ContainsFunc(branch.Cond.Args, isOld) && slices.ContainsFunc(branch.Cond.Args, stmt.Value.Equal) {
			return 0.03
		}
	}
	return 0.5
}
