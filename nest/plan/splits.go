package plan

import (
	"slices"

	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
	"github.com/loopopt/loopopt/nest/schedule"
	"github.com/loopopt/loopopt/target"
)

// maxPoints is the most places at which one loop is split.
const maxPoints = 4

// splits cuts an innermost loop where a test on its counter changes, or where it meets a cell that all its trips use.
func (m *mover) splits(l *nest.Loop) {
	if !l.IsInnermost() {
		return
	}
	for _, points := range [][]affine.Poly{m.turningPoints(l), m.pivots(l)} {
		if len(points) == 0 || len(points) > maxPoints {
			continue
		}
		m.move(func(d draft) (split bool) {
			parts := []string{l.Name}
			for _, point := range points {
				for _, name := range parts {
					if part := d.splitAt(name, point); part != "" {
						parts, split = append(parts, part), true
					}
				}
			}
			return split
		})
	}
}

// splitAt splits a loop if the point may lie inside its range, and returns the name of the second part, or "".
func (d draft) splitAt(name string, point affine.Poly) string {
	n := d.Nest()
	l := n.Loop(name)
	if l == nil {
		return ""
	}
	facts, beyond := slices.Concat(n.Facts(), n.Survey().Place(l).Context, l.Bounds), affine.Of(l.Counter).Sub(point)
	if affine.Implies(facts, beyond) || affine.Implies(facts, beyond.Not()) {
		return ""
	}
	if l.Down {
		point = point.Neg()
	}
	if !d.try(schedule.Step{Op: schedule.Split, Loop: name, At: n.Printer().Poly(point)}) {
		return ""
	}
	for part := range nest.Loops(d.Nest().Body) {
		if n.Loop(part.Name) == nil {
			return part.Name
		}
	}
	return ""
}

func withPoint(points []affine.Poly, point affine.Poly) []affine.Poly {
	if !point.IsAffine() || slices.ContainsFunc(points, point.Equal) {
		return points
	}
	return append(points, point)
}

// turningPoints returns the first values of a counter for which its tests give another answer.
func (m *mover) turningPoints(l *nest.Loop) (points []affine.Poly) {
	for node := range nest.All(l.Body...) {
		nest.Walk(func(e *nest.Expr) {
			if e.Kind != nest.Test {
				return
			}
			switch slope, rest := e.Poly.Split(l.Counter); {
			case slope.Is(1):
				points = withPoint(points, rest.Neg())
			case slope.Is(-1):
				points = withPoint(points, rest.Plus(1))
			}
		}, nest.Roots(node)...)
	}
	return points
}

// pivots returns the trips in which a loop writes a cell that it reads throughout, and those after them.
func (m *mover) pivots(l *nest.Loop) (points []affine.Poly) {
	for _, write := range m.In(l) {
		if !write.Write || write.Cell == nil || write.Cell.Address != nil {
			continue
		}
		for _, read := range m.In(l) {
			if read.Cell == nil || write.Cell.Array != read.Cell.Array || read.Cell.Has(l.Counter) {
				continue
			}
			for i, subscript := range write.Cell.Subscripts {
				slope, rest := subscript.Split(l.Counter)
				if slope.Is(0) {
					continue
				}
				if point, remainder := read.Cell.Subscripts[i].Sub(rest).Divide(slope); remainder.Is(0) {
					points = withPoint(withPoint(points, point), point.Plus(1))
				}
			}
		}
	}
	return points
}

// blockLength returns the trips of a tile at whose start inner loops are split. Vectors and copies divide it.
func (m *mover) blockLength() int {
	if target.Of(m.Nest.Func).MaxVectorBits > 256 {
		return 48
	}
	return 24
}

// reaching returns the outermost loops among the nodes that run up to a counter.
func reaching(nodes []nest.Node, counter affine.Var) (loops []*nest.Loop) {
	for _, l := range nest.Outermost(nodes) {
		isCounter := func(b affine.Poly) bool { return b.Slope(counter) == 1 && b.Slope(l.Counter) == -1 }
		if slices.ContainsFunc(l.Bounds, isCounter) {
			loops = append(loops, l)
		} else {
			loops = append(loops, reaching(l.Body, counter)...)
		}
	}
	return loops
}

// blocks tiles a loop that inner ones run up to, and splits those at the tile's start. Their first parts
// need nothing from the tile itself, so they can leave it, and become nests without triangles.
func (m *mover) blocks(l *nest.Loop) {
	loops := reaching(l.Body, l.Counter)
	if len(loops) == 0 || m.trips[l.Name] <= 2*float64(m.blockLength()) {
		return
	}
	m.move(func(d draft) bool {
		if !d.try(schedule.Step{Op: schedule.Tile, Loop: l.Name, Factor: m.blockLength()}) {
			return false
		}
		for _, inner := range loops {
			at := "first(" + l.Name + ")"
			if l.Down != inner.Down {
				at = "-" + at
			}
			between := m.Place(inner).Loops[len(m.Place(l).Loops)+1:]
			for _, outer := range between {
				d.untie(outer.Name)
			}
			d.try(schedule.Step{Op: schedule.Split, Loop: inner.Name, At: at})
			for _, outer := range slices.Backward(between) {
				d.distribute(outer.Name)
			}
		}
		d.untie(l.Name)
		return len(d.distribute(l.Name)) > 1
	})
}
