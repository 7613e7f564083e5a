package plan

import (
	"slices"

	"github.com/loopopt/loopopt/nest"
)

// hasProspects reports whether more than vectors in its innermost loops could make a nest faster. Most nests
// only stream through their arrays, and are spared the search.
func (m *model) hasProspects() bool {
	// Arrays that may overlap in any way tie all trips of the outer loops together.
	if len(m.loops) > 1 && len(m.Nest.Entangled) > 0 {
		return false
	}
	// So many are the cases of a switch, or have been blocked by hand.
	const mostInnermost = 8
	if len(slices.DeleteFunc(slices.Clone(m.loops), func(l *loop) bool { return !l.isLeaf() })) > mostInnermost {
		return false
	}
	return slices.ContainsFunc(m.loops, func(l *loop) bool {
		return l.isLeaf() && l.volume >= slightShare*m.volume && (l.waits() || l.testsCounter() || m.hasPoorWalk(l))
	})
}

// waits reports whether a loop's trips need one another in a way that vectors do not help.
func (l *loop) waits() bool {
	return !l.hasLanes || slices.ContainsFunc(l.chains, func(c chain) bool { return c.scalar == nil }) ||
		slices.ContainsFunc(l.carries, func(c *nest.Carry) bool { return c.Role == nest.Serial })
}

func (l *loop) hasScatteredStore() bool {
	return slices.ContainsFunc(l.ops, func(o op) bool {
		if o.stored == nil {
			return false
		}
		pattern, _ := l.variation.Pattern(o.stored)
		return pattern == nest.Scattered
	})
}

func (l *loop) testsCounter() bool {
	return l.computes(func(e *nest.Expr) bool { return e.Kind == nest.Test && e.Poly.Has(l.Counter) })
}

// hasPoorWalk reports whether an innermost loop jumps through an array, or touches cells that other trips of
// outer loops, or other loops, touch too.
func (m *model) hasPoorWalk(l *loop) bool {
	for _, r := range m.In(l.Loop) {
		if r.Cell != nil && r.Cell.Array.Table != nil {
			return true
		}
		if r.Cell == nil || r.Cell.Address != nil || !r.Cell.Has(l.Counter) {
			continue
		}
		pattern, _ := l.variation.Pattern(r.Cell)
		if pattern == nest.Scattered || l.trips < 16 && pattern == nest.Interleaved {
			return true
		}
		along := r.Cell.Stride(l.Counter).Abs()
		comesAgain := func(outer *loop) bool {
			stride := r.Cell.Stride(outer.Counter).Abs()
			return stride.Is(0) || stride.Equal(along) || l.isExact && l.trips < 16
		}
		isElsewhere := func(other *nest.Ref) bool {
			if other.Cell == nil || other.Cell.Array != r.Cell.Array || len(other.Loops) < len(r.Loops) {
				return false
			}
			_, isBeside := other.Cell.Offset.Sub(r.Cell.Offset).Constant()
			return !isBeside || r.Write && other.Cell.Offset.Offset() != r.Cell.Offset.Offset()
		}
		if slices.ContainsFunc(l.parent.path, comesAgain) || slices.ContainsFunc(m.Refs, isElsewhere) {
			return true
		}
	}
	return false
}
