package plan

import (
	"math"
	"slices"

	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
	"github.com/loopopt/loopopt/nest/schedule"
)

// spareSmallSizes leaves the work to the old nest while an array is about as small as the first cache. A new order
// that only suits the caches gains nothing there, and may lose.
func (m *model) spareSmallSizes(s *schedule.Schedule) {
	var sizes []affine.Var
	mostDimensions, cellSize := 1, int64(1)
	for _, r := range m.Refs {
		if r.Cell == nil {
			continue
		}
		mostDimensions, cellSize = max(mostDimensions, dimensions(r)), max(cellSize, r.Cell.Size)
		for _, l := range r.Loops {
			if !r.Cell.Has(l.Counter) {
				continue
			}
			own, areTelling := m.sizesOf(l)
			if !areTelling {
				return
			}
			sizes = append(sizes, own...)
		}
	}
	slices.Sort(sizes)
	if sizes = slices.Compact(sizes); len(sizes) == 0 {
		return
	}
	var sum affine.Poly
	for _, v := range sizes {
		sum = sum.Add(affine.Of(v))
	}
	cells := float64(2*m.machine.Caches.L1) / float64(cellSize)
	side := int(math.Pow(cells, 1/float64(mostDimensions)))
	_ = s.Require(m.Nest.Printer().Poly(sum), side*len(sizes)) // refused if the sizes are known to be less
}

// sizesOf returns the parameters that a loop's trips grow with, and whether the loop is short if those are small.
func (m *model) sizesOf(l *nest.Loop) (sizes []affine.Var, areTelling bool) {
	first, hasFirst := l.Lower()
	last, hasLast := l.Upper()
	if !hasFirst || !hasLast {
		return nil, false
	}
	trips := last.Sub(first)
	for v := range trips.Vars() {
		if !v.IsCounter() && trips.Slope(v) == 1 {
			sizes = append(sizes, v)
		}
	}
	return sizes, len(sizes) > 0 || trips.HasCounter()
}
