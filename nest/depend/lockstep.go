package depend

import (
	"slices"

	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// Lockstep returns a dependence that the marks of a loop would reverse, or nil.
//
// Trips in lockstep share each inner loop, so a later trip may not need anything from a later trip of
// an inner loop, or from a later segment. Within a segment, jammed copies take turns in their old
// order, but the lanes of a vector go through each statement together.
func (d *Info) Lockstep(l *nest.Loop) *Dependence {
	if l.Lockstep() == 1 || l.Width == 1 && l.IsInnermost() {
		return nil
	}
	refs, depth := d.In(l), len(d.Place(l).Loops)+1
	for _, from := range refs {
		// A vector loop keeps the scalars that outlive its trips by their roles.
		hasRole := l.Width > 1 && from.Scalar != nil
		if hasRole && l.IsInnermost() || d.isFreeIn(l, from) {
			continue
		}
		for _, to := range refs {
			inner := from.Loops[depth:from.Shared(to.Place)]
			if len(inner) == 0 && precedes(from, to) {
				continue
			}
			dep := d.Between(from, to)
			if dep == nil {
				continue
			}
			near := dep.CarriedBy(l).Where(within(l, l.Lockstep()))
			if reversed := overtaken(near, l, inner, hasRole); reversed != nil {
				return reversed
			}
		}
	}
	return nil
}

func precedes(a, b *nest.Ref) bool {
	return a.Position < b.Position || a.Position == b.Position && b.Write
}

// within is the constraint that To comes fewer than so many trips after From.
func within(l *nest.Loop, trips int) affine.Poly { return Distance(l).Neg().Plus(int64(trips - 1)) }

func overtaken(dep *Dependence, l *nest.Loop, inner []*nest.Loop, hasRole bool) *Dependence {
	for _, m := range inner {
		if dep == nil {
			return nil
		}
		if backwards := dep.Where(Distance(m).Not()); backwards != nil {
			return backwards
		}
		dep = dep.Where(within(m, m.Lockstep()))
	}
	switch {
	case dep == nil || dep.To.Segment < dep.From.Segment:
		return dep
	case l.Width == 1 || hasRole || precedes(dep.From, dep.To):
		return nil
	}
	return dep.Where(append(Same(inner), within(l, l.Width))...)
}

// Together returns the constraints that two instances are in trips of the loops that may run at once.
func Together(loops []*nest.Loop) []affine.Poly {
	var constraints []affine.Poly
	for _, l := range loops {
		constraints = append(constraints, within(l, l.Lockstep()), Distance(l).Plus(int64(l.Lockstep()-1)))
	}
	return constraints
}

// Elsewhere reports whether some of the pairs lie in different trips of the loops. It may be called on nil.
func (dep *Dependence) Elsewhere(loops []*nest.Loop) bool {
	return slices.ContainsFunc(loops, func(l *nest.Loop) bool {
		return l.Lockstep() > 1 && (dep.Where(Distance(l).Plus(-1)) != nil || dep.Where(Distance(l).Not()) != nil)
	})
}
