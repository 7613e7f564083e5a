package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// A group is the accesses, in and below a loop, that walk through an array side by side.
type group struct {
	cell *nest.Access
	// in is the innermost loop around the first, and strides holds its bytes per trip of each loop of that one's path.
	in        *loop
	strides   []float64
	starts    []float64
	isWritten bool
	// risk is how likely its rows are to fall into one set of the first cache.
	risk float64
}

func moving(p affine.Poly) affine.Poly {
	return p.Filter(func(t affine.Term) bool { return t.Of.HasCounter() })
}

// findGroups adds the accesses of a loop's own body to its groups, and to those of the loops around it.
func (m *model) findGroups(l *loop) {
	for _, r := range m.In(l.Loop) {
		if r.Cell == nil || r.Cell.Address != nil || len(r.Loops) != len(l.path) {
			continue
		}
		var strides []float64
		for _, outer := range l.path {
			strides = append(strides, m.guessStride(r.Cell, outer, l))
		}
		start := m.guess(r.Cell.Offset.Sub(moving(r.Cell.Offset)), l)
		for depth, outer := range l.path {
			i := slices.IndexFunc(outer.groups, func(g *group) bool {
				return g.cell.Array == r.Cell.Array && walkAlike(g.strides, strides, depth)
			})
			if i < 0 {
				i = len(outer.groups)
				outer.groups = append(outer.groups, &group{cell: r.Cell, in: l, strides: strides, risk: riskOf(r)})
			}
			g := outer.groups[i]
			g.isWritten = g.isWritten || r.Write
			if !slices.Contains(g.starts, start) {
				g.starts = append(g.starts, start)
				slices.Sort(g.starts)
			}
		}
	}
}

func riskOf(r *nest.Ref) (risk float64) {
	const roundLength, chanceOfRoundLength, always = 1024, 0.25, 0.1
	risk = always
	for _, l := range r.Loops {
		if stride, isKnown := r.Cell.Stride(l.Counter).Constant(); !isKnown {
			risk = max(risk, chanceOfRoundLength)
		} else if stride != 0 && stride%roundLength == 0 {
			risk = 1
		}
	}
	return risk
}

// walksAlongRows reports whether a group's innermost loop touches line after line.
func (m *model) walksAlongRows(g *group) bool {
	stride := g.strides[len(g.strides)-1]
	return stride > 0 && stride < float64(m.machine.Caches.Line)
}

// evictions returns the cycles that a round of an innermost loop may lose as the rows that it walks
// along push one another out of the cache.
func (m *model) evictions(l *loop) float64 {
	const ways, perRow, perStore = 8, 3, 6
	var rows, stored, risk float64
	for _, g := range l.groups {
		if m.walksAlongRows(g) {
			runs := m.covered(g, len(l.path)).runs
			rows, risk = rows+runs, max(risk, g.risk)
			if g.isWritten {
				rows, stored = rows+runs/2, stored+runs-1
			}
		}
	}
	// A vector load also waits for a store to the same place in another page.
	if l.marks.Width == 1 {
		stored = 0
	}
	return risk * (perRow*max(rows-ways, 0) + perStore*stored)
}

// slowness tells how much longer than usual a line takes to come from beyond the caches, if an innermost loop only
// reads its rows, and each once. The hardware fetches a few lines ahead in each, so more rows at once come faster.
func (m *model) slowness(l *loop) float64 {
	var rows float64
	for _, g := range l.groups {
		if !m.walksAlongRows(g) || l.parent == m.root || g.strides[len(g.strides)-2] == 0 {
			continue
		}
		comesAgain := func(outer *loop) bool { return g.strides[len(outer.path)-1] == 0 && !isOverTiles(outer.Loop) }
		if g.isWritten || slices.ContainsFunc(l.path, comesAgain) {
			return 1
		}
		rows += m.covered(g, len(l.path)).runs
	}
	if rows == 0 {
		return 1
	}
	return max(0.7+1.8/rows, 1)
}

// walkAlike reports whether two accesses have the same strides down to a depth, and the same in some order below that.
func walkAlike(a, b []float64, depth int) bool {
	below := func(strides []float64) []float64 {
		return slices.DeleteFunc(slices.Sorted(slices.Values(strides[depth+1:])), func(s float64) bool { return s == 0 })
	}
	return slices.Equal(a[:depth+1], b[:depth+1]) && slices.Equal(below(a), below(b))
}

// A footprint is some memory, and the number of separate runs that it lies in.
type footprint struct{ bytes, runs float64 }

// An axis is a direction in which a group walks.
type axis struct{ stride, length float64 }

// covered returns what a group touches while the loops from a depth on run in full, and those further out one round.
func (m *model) covered(g *group, depth int) footprint {
	var buffer [maxDepth + 1]axis
	axes := buffer[:0]
	add := func(stride, length float64) {
		if i := slices.IndexFunc(axes, func(a axis) bool { return a.stride == stride }); i >= 0 {
			axes[i].length += length - 1
		} else if stride > 0 && length > 1 {
			axes = append(axes, axis{stride, length})
		}
	}
	var lengths [maxDepth]float64
	for d, l := range g.in.path {
		if lengths[d] = l.trips; d < depth {
			lengths[d] = min(float64(l.marks.Trips()), l.trips)
		} else {
			for outer, shift := range l.shifts {
				lengths[d] += shift * (lengths[outer] - 1)
			}
		}
		add(g.strides[d], lengths[d])
	}
	line := float64(m.machine.Caches.Line)
	// Neighbours in other rows or planes lengthen the axis that leads there.
	for i := 1; i < len(g.starts); i++ {
		if gap := g.starts[i] - g.starts[i-1]; gap > line {
			byNearness := func(a, b float64) int { return cmp.Compare(math.Abs(a-gap), math.Abs(b-gap)) }
			nearest := slices.MinFunc(g.strides, byNearness)
			if nearest < gap/2 || nearest > gap*2 {
				nearest = gap
			}
			add(nearest, 2)
		}
	}
	slices.SortFunc(axes, func(a, b axis) int { return cmp.Compare(a.stride, b.stride) })
	run, runs := float64(g.cell.Size), 1.0
	var last axis
	for _, a := range axes {
		switch {
		case runs == 1 && a.stride <= run+line:
			run += a.stride * (a.length - 1)
		case a.stride < last.stride*last.length*0.9: // its steps land on runs that are there already
			longer := last.length + a.stride/last.stride*(a.length-1)
			runs, last.length = runs*longer/last.length, longer
		default:
			runs, last = runs*a.length, a
		}
	}
	return footprint{runs * (run + line - float64(g.cell.Size)), runs}
}

// traffic returns what one run of a loop brings into a cache of a size, and writes back. If isFar, slow lines count more.
func (m *model) traffic(l *loop, capacity float64, isFar bool) (moved footprint) {
	depth, resident := len(l.path), 0.0
	for _, g := range l.groups {
		resident += m.covered(g, depth).bytes
	}
	fits := resident <= capacity || l.isLeaf()
	rounds := max(l.trips/float64(l.marks.Trips()), 1)
	for _, g := range l.groups {
		if !fits && g.in != l {
			continue
		}
		all := m.covered(g, depth-1)
		// Hardware fetches ahead along a run only if the innermost loop follows it.
		if leaf := g.strides[len(g.strides)-1]; leaf > 4*float64(m.machine.Caches.Line) {
			across := m.covered(g, len(g.strides)-1)
			all.runs = all.bytes * across.runs / across.bytes
		}
		if g.isWritten {
			all.bytes *= 1.5
		}
		if isFar {
			all.bytes *= g.in.slowness
		}
		moved.bytes, moved.runs = moved.bytes+all.bytes, moved.runs+all.runs
	}
	for _, inner := range l.inner {
		if !fits {
			each := m.traffic(inner, capacity, isFar)
			moved.bytes, moved.runs = moved.bytes+rounds*inner.share*each.bytes, moved.runs+rounds*inner.share*each.runs
		}
	}
	return moved
}

// memoryCycles returns how long an outermost loop waits for the caches.
func (m *model) memoryCycles(l *loop) (cycles float64) {
	if l.isLeaf() {
		return 0
	}
	caches := m.machine.Caches
	for _, level := range []struct{ capacity, perLine, perRun float64 }{
		{float64(caches.L1), 2, 1.5},
		{float64(caches.L2), 2.5, 16},
	} {
		moved := m.traffic(l, 0.7*level.capacity, level.capacity > float64(caches.L1))
		cycles += moved.bytes/float64(caches.Line)*level.perLine + moved.runs*level.perRun
	}
	return cycles
}
