package plan

import (
	"iter"
	"slices"

	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
	"github.com/loopopt/loopopt/nest/lower"
	"github.com/loopopt/loopopt/nest/schedule"
)

// A draft is a schedule whose steps count against the planner's budget.
type draft struct {
	*planner
	*schedule.Schedule
}

// try takes a step if it is allowed and legal.
func (d draft) try(step schedule.Step) bool {
	return d.allows(step.Op) && d.spend(1) && d.Apply(step) == nil
}

func (d draft) fork() draft { return draft{d.planner, d.Clone()} }

// A mover lists the shapes that one move reaches from a nest.
type mover struct {
	draft
	*nest.Survey
	yield func(*schedule.Schedule) bool
	done  bool
	// trips holds the guesses for the loops that are worth a move.
	trips map[string]float64
	// waiting tells the innermost loops with statements that keep the others from vectors.
	waiting map[string]bool
}

// slightShare is the part of a nest's work below which a loop is left in its place.
const slightShare = 0.04

func (p *planner) moves(c *candidate, onlyFusions bool) iter.Seq[*schedule.Schedule] {
	return func(yield func(*schedule.Schedule) bool) {
		n := c.shape.Nest()
		m := &mover{draft: draft{p, c.shape}, Survey: n.Survey(), yield: yield}
		m.trips, m.waiting = map[string]float64{}, map[string]bool{}
		for _, l := range c.model.loops {
			if l.volume >= slightShare*c.model.volume && !isOverTiles(l.Loop) {
				m.trips[l.Name], m.waiting[l.Name] = l.trips, l.waits() || l.hasScatteredStore()
			}
		}
		m.fusions(n.Body)
		if onlyFusions {
			return
		}
		for _, band := range c.shape.Bands() {
			m.permutations(slices.DeleteFunc(band, func(name string) bool { return m.trips[name] == 0 || m.isWave(name) }))
		}
		for l := range nest.Loops(n.Body) {
			if m.trips[l.Name] == 0 {
				continue
			}
			m.fusions(l.Body)
			m.distributions(l)
			m.splits(l)
			m.blocks(l)
			m.skews(l)
			m.waves(l)
			m.unitStrides(l)
			if c.price.waiting > c.price.cycles/2 {
				m.tiles(l)
			}
		}
	}
}

// move offers the shape that some steps lead to, if they succeed.
func (m *mover) move(steps func(d draft) bool) {
	d := m.fork()
	if m.done || !steps(d) {
		return
	}
	if text := d.Nest().String(); !m.seen[text] {
		m.seen[text] = true
		m.done = !m.yield(d.Schedule)
	}
}

func interchange(a, b string) schedule.Step {
	return schedule.Step{Op: schedule.Interchange, Loop: a, Other: b}
}

// permutations moves each loop of a band to each other place, and turns a band of three around.
func (m *mover) permutations(band []string) {
	for from := range band {
		for to := range band {
			if to == from || to == from+1 {
				continue
			}
			m.move(func(d draft) bool {
				for at := from; at != to; {
					if to > at {
						at++
					} else {
						at--
					}
					if !d.try(interchange(band[from], band[at])) {
						return false
					}
				}
				return true
			})
		}
	}
	if len(band) == 3 {
		m.move(func(d draft) bool { return d.try(interchange(band[0], band[2])) })
	}
}

// distribute takes the step, and returns the names of the loops that stand for the old one.
func (d draft) distribute(name string) []string {
	before := d.Nest()
	if before.Loop(name) == nil {
		return nil
	}
	names := []string{name}
	if d.try(schedule.Step{Op: schedule.Distribute, Loop: name}) {
		for l := range nest.Loops(d.Nest().Body) {
			if before.Loop(l.Name) == nil {
				names = append(names, l.Name)
			}
		}
	}
	return names
}

// sink moves the parts of a distributed loop below the loops that they hold, as far as that is legal.
func (d draft) sink(parts []string) (sunk bool) {
	for _, part := range parts {
		if l := d.Nest().Loop(part); l != nil {
			inner := nest.Outermost(l.Body)
			sunk = len(inner) == 1 && d.try(interchange(part, inner[0].Name)) || sunk
		}
	}
	return sunk
}

// stripLength is the trips of a strip whose scalars are expanded.
const stripLength = 1024

func (m *mover) distributions(l *nest.Loop) {
	if l.Inner() != nil || l.IsInnermost() && !m.waiting[l.Name] {
		return
	}
	distributed := m.fork()
	parts := distributed.distribute(l.Name)
	m.move(func(d draft) bool { *d.Schedule = *distributed.Schedule; return len(parts) > 1 })
	if l.IsInnermost() {
		return
	}
	m.move(func(d draft) bool { *d.Schedule = *distributed.Schedule; return d.sink(parts) })
	m.move(func(d draft) bool {
		tile := schedule.Step{Op: schedule.Tile, Loop: l.Name, Factor: stripLength}
		return hasTies(m.Survey, l) && (d.untie(l.Name) || d.try(tile) && d.untie(l.Name)) && d.sink(d.distribute(l.Name))
	})
}

// untie expands a loop's scalars if its inner loops use any.
func (d draft) untie(name string) bool {
	n := d.Nest()
	l := n.Loop(name)
	if l == nil || !hasTies(n.Survey(), l) {
		return false
	}
	expanded := d.fork()
	if !expanded.try(schedule.Step{Op: schedule.Expand, Loop: name}) || lower.BurdensRecursion(expanded.Nest()) {
		return false
	}
	*d.Schedule = *expanded.Schedule
	return true
}

// hasTies reports whether a scalar of each trip is used in an inner loop.
func hasTies(m *nest.Survey, l *nest.Loop) bool {
	depth := len(m.Place(l).Loops) + 1
	return slices.ContainsFunc(m.In(l), func(r *nest.Ref) bool {
		return r.Scalar != nil && len(r.Loops) > depth && len(m.Scope(r.Scalar)) == depth
	})
}

// fusions joins each loop with the next that shares an array, with the least lag that is legal.
func (m *mover) fusions(nodes []nest.Node) {
	loops := nest.Outermost(nodes)
	for i, first := range loops {
		next := slices.IndexFunc(loops[i+1:], func(l *nest.Loop) bool { return shareArray(m.Survey, first, l) })
		if next < 0 {
			continue
		}
		second := loops[i+1+next]
		if m.trips[first.Name] == 0 || m.trips[second.Name] == 0 || m.areDisjoint(first, second) {
			continue
		}
		m.move(func(d draft) bool { return d.fuse(first.Name, second.Name) })
		m.move(func(d draft) bool {
			inner := nest.Outermost(second.Body)
			areNests := len(inner) == 1 && !first.IsInnermost()
			return areNests && d.sink(d.distribute(second.Name)) && d.fuse(first.Name, inner[0].Name)
		})
	}
}

// areDisjoint reports whether two loops have few values of their counters in common, or none.
func (m *mover) areDisjoint(a, b *nest.Loop) bool {
	both := slices.Concat(m.Place(a).Context, a.Bounds)
	for _, bound := range b.Bounds {
		both = append(both, bound.Substitute(b.Counter, affine.Of(a.Counter)).Plus(-2))
	}
	return affine.Solve(both, m.Nest.Facts()) == affine.No
}

// waves takes several trips of a loop that repeats sweeps at once, each a few rows behind the last, so
// that a row is used again while it is in the cache.
func (m *mover) waves(l *nest.Loop) {
	sweeps := nest.Outermost(l.Body)
	movesOn := func(r *nest.Ref) bool { return r.Cell != nil && r.Write && r.Cell.Has(l.Counter) }
	isNoSweep := func(inner *nest.Loop) bool { return inner.IsInnermost() || inner.BoundsHave(l.Counter) }
	repeatsSweeps := len(sweeps) > 0 && !slices.ContainsFunc(m.In(l), movesOn) && !slices.ContainsFunc(sweeps, isNoSweep)
	if !repeatsSweeps || m.trips[l.Name] <= 2*waveLength {
		return
	}
	m.move(func(d draft) bool {
		rows := sweeps[0].Name
		for _, sweep := range sweeps[1:] {
			if !d.fuse(rows, sweep.Name) {
				return false
			}
		}
		if !d.try(schedule.Step{Op: schedule.Tile, Loop: l.Name, Factor: waveLength}) {
			return false
		}
		for factor := 1; factor <= 4; factor++ {
			skew := schedule.Step{Op: schedule.Skew, Loop: rows, Other: l.Name, Factor: factor}
			if d.allows(schedule.Skew) && d.spend(2) && d.ApplyAll(skew, interchange(l.Name, rows)) == nil {
				return true
			}
		}
		return false
	})
}

// isWave reports whether rows have been skewed by a loop, and so need it where it is.
func (m *mover) isWave(name string) bool {
	skews := func(s schedule.Step) bool { return s.Op == schedule.Skew && s.Other == name }
	return m.trips[name] <= waveLength && slices.ContainsFunc(m.Steps(), skews)
}

// waveLength is how many sweeps run at once.
const waveLength = 6

func (d draft) fuse(first, second string) bool {
	for lag := range 3 {
		if d.try(schedule.Step{Op: schedule.Fuse, Loop: first, Other: second, Factor: lag}) {
			return true
		}
	}
	return false
}

func shareArray(m *nest.Survey, a, b *nest.Loop) bool {
	return slices.ContainsFunc(m.In(a), func(x *nest.Ref) bool {
		isOfSameArray := func(y *nest.Ref) bool { return y.Cell != nil && y.Cell.Array == x.Cell.Array }
		return x.Cell != nil && slices.ContainsFunc(m.In(b), isOfSameArray)
	})
}

// skews lets jammed rows of a recurrence run a trip or two behind one another.
func (m *mover) skews(l *nest.Loop) {
	inner := nest.Outermost(l.Body)
	if len(inner) != 1 || !inner[0].IsInnermost() || !m.allows(schedule.Skew) {
		return
	}
	jam := schedule.Step{Op: schedule.Jam, Loop: l.Name, Factor: 2}
	m.move(func(d draft) bool {
		skew := schedule.Step{Op: schedule.Skew, Loop: inner[0].Name, Other: l.Name, Factor: 1}
		return !d.fork().try(jam) && d.try(skew) && d.fork().try(jam)
	})
}

// unitStrides assumes that the unknown stride of a single loop is one cell.
func (m *mover) unitStrides(l *nest.Loop) {
	if !m.Nest.Resumable || !m.allows(schedule.Vectorize) && !m.allows(schedule.Assume) {
		return
	}
	m.move(func(d draft) (assumed bool) {
		var params []affine.Var
		for _, r := range m.In(l) {
			if r.Cell == nil || r.Cell.Address != nil {
				continue
			}
			terms := r.Cell.Stride(l.Counter).Terms()
			isParamOfCells := len(terms) == 1 && terms[0].Of.Degree() == 1 && terms[0].Factor == r.Cell.Size
			if !isParamOfCells || slices.Contains(params, terms[0].Of[0]) {
				continue
			}
			// A stride that also limits a loop, or leads to a column, is the length of a row.
			if v := terms[0].Of[0]; !l.BoundsHave(v) && r.Cell.Array.Origin.Is(0) {
				params = append(params, v)
				assumed = d.Assume(m.Nest.Params[v.Index()].Name, 1) == nil || assumed
			}
		}
		return assumed
	})
}

// tiles cuts an inner loop into strips, and runs the loops around it for one strip at a time.
func (m *mover) tiles(l *nest.Loop) {
	around := m.Place(l).Loops
	if len(around) == 0 || around[len(around)-1].Inner() != l || m.trips[around[len(around)-1].Name] == 0 {
		return
	}
	for _, size := range []int{64, 256} {
		m.move(func(d draft) bool {
			tile := schedule.Step{Op: schedule.Tile, Loop: l.Name, Factor: size}
			return m.trips[l.Name] > float64(size)*1.5 && d.try(tile) &&
				d.try(interchange(around[len(around)-1].Name, l.Name+".tile"))
		})
	}
}
