// Package depend finds which instances of two references in a nest touch the same memory, and in which order.
//
// Answers are exact for affine subscripts and bounds. Where a subscript depends on data, or the solver's
// budget is spent, the references count as dependent.
package depend

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// Info answers questions about a nest as it was surveyed.
type Info struct {
	*nest.Survey
	facts []affine.Poly
}

// New surveys a nest.
func New(n *nest.Nest) *Info {
	// Limits against wrapping are of no use here, and their large numbers would slow the solver.
	isHuge := func(p affine.Poly) bool { return max(p.Offset(), -p.Offset()) > 1<<24 }
	return &Info{n.Survey(), slices.DeleteFunc(n.Facts(), isHuge)}
}

// A Dependence is a set of pairs of instances that touch the same place, where one of the two writes.
// In its constraints, the counters of To are primed.
type Dependence struct {
	From, To *nest.Ref
	// Vague says that the solver could not tell, or that a subscript is not affine.
	Vague bool

	info        *Info
	constraints []affine.Poly
}

// Between returns the instances of two references that meet, in either order, or nil if none do.
func (d *Info) Between(from, to *nest.Ref) *Dependence {
	if !from.Write && !to.Write || from.Scalar != to.Scalar {
		return nil
	}
	return d.Overlap(from, to)
}

// Overlap is [Info.Between], but also for two reads.
func (d *Info) Overlap(from, to *nest.Ref) *Dependence {
	a, b := from.Cell, to.Cell
	if a != nil && !d.Nest.MayOverlap(a.Array, b.Array) {
		return nil
	}
	const usualForCells = 8
	dep := &Dependence{From: from, To: to, info: d}
	dep.constraints = make([]affine.Poly, 0, usualForCells+len(from.Context)+len(to.Context))
	switch {
	case a == nil:
		dep.constraints = append(dep.constraints, Same(d.Scope(from.Scalar))...)
	case a.Array != b.Array || a.Address != nil || b.Address != nil:
		dep.Vague = true
	default:
		last := len(a.Subscripts) - 1
		for i, subscript := range a.Subscripts[:last] {
			dep.constraints = append(dep.constraints, affine.Zero(b.Subscripts[i].Primed().Sub(subscript))...)
		}
		gap := b.Subscripts[last].Primed().Sub(a.Subscripts[last])
		dep.constraints = append(dep.constraints, gap.Plus(b.Size-1), gap.Neg().Plus(a.Size-1))
		dep.Vague = !gap.IsAffine()
	}
	dep.constraints = append(dep.constraints, from.Context...)
	for _, p := range to.Context {
		dep.constraints = append(dep.constraints, p.Primed())
	}
	return dep
}

// Among yields the candidates for dependences from some references to others. Ask each [Dependence.Where].
func (d *Info) Among(from, to []*nest.Ref) iter.Seq[*Dependence] {
	return func(yield func(*Dependence) bool) {
		for _, a := range from {
			for _, b := range to {
				if dep := d.Between(a, b); dep != nil && !yield(dep) {
					return
				}
			}
		}
	}
}

// Where returns the pairs of instances that meet further constraints, or nil if there are none.
// It may be called on nil.
func (dep *Dependence) Where(constraints ...affine.Poly) *Dependence {
	if dep == nil {
		return nil
	}
	answer := affine.Solve(constraints, dep.constraints, dep.info.facts)
	if answer == affine.No {
		return nil
	}
	narrowed := *dep
	narrowed.constraints = slices.Concat(constraints, dep.constraints)
	narrowed.Vague = dep.Vague || answer == affine.Unknown
	return &narrowed
}

// CarriedBy returns the pairs in which To is in a later trip of a loop around both references, and in
// the same trip of the loops further out. It leaves out those whose order does not matter: the steps of
// a reduction, and accesses that the source declares independent.
func (dep *Dependence) CarriedBy(l *nest.Loop) *Dependence {
	if dep.info.isFreeIn(l, dep.From) {
		return nil
	}
	return dep.Where(append(Same(dep.info.Place(l).Loops), Distance(l).Plus(-1))...)
}

// isFreeIn reports whether the order of a loop's trips means nothing to a reference.
func (d *Info) isFreeIn(l *nest.Loop, r *nest.Ref) bool {
	if r.Scalar == nil {
		return l.Independent && r.Cell.Array.Buffer == nil
	}
	if len(d.Scope(r.Scalar)) > len(d.Place(l).Loops) {
		return true
	}
	_, isReduction := d.Reduction(r.Scalar, l)
	return isReduction
}

// Distance returns how many trips of a loop To comes after From.
func Distance(l *nest.Loop) affine.Poly {
	return affine.Of(l.Counter.Primed()).Sub(affine.Of(l.Counter))
}

// Same returns the constraints that both instances are in the same trip of the loops.
func Same(loops []*nest.Loop) []affine.Poly {
	constraints := make([]affine.Poly, 0, 2*len(loops)+1)
	for _, l := range loops {
		constraints = append(constraints, affine.Zero(Distance(l))...)
	}
	return constraints
}

// Carried returns the dependences that a loop carries.
func (d *Info) Carried(l *nest.Loop) []*Dependence {
	var carried []*Dependence
	for dep := range d.Among(d.In(l), d.In(l)) {
		if dep = dep.CarriedBy(l); dep != nil {
			carried = append(carried, dep)
		}
	}
	return carried
}

// Loops returns the loops around both references.
func (dep *Dependence) Loops() []*nest.Loop { return dep.From.Loops[:dep.From.Shared(dep.To.Place)] }

// An Interval holds the distances of a dependence along one loop. An end is open where it is not known.
type Interval struct {
	Min, Max       int64
	HasMin, HasMax bool
}

// farthest is the greatest distance that is told from any.
const farthest = 1 << 12

// Along returns the least and the greatest distance along a loop around both references.
func (dep *Dependence) Along(l *nest.Loop) Interval {
	var span Interval
	constraints := slices.Concat(dep.constraints, dep.info.facts)
	span.Min, span.HasMin = affine.Least(constraints, Distance(l), farthest)
	span.Max, span.HasMax = affine.Least(constraints, Distance(l).Neg(), farthest)
	span.Max = -span.Max
	return span
}

// String returns "1", "1..3", ">=1", "<=-1" or "any".
func (span Interval) String() string {
	switch {
	case span.HasMin && span.HasMax && span.Min == span.Max:
		return fmt.Sprint(span.Min)
	case span.HasMin && span.HasMax:
		return fmt.Sprintf("%d..%d", span.Min, span.Max)
	case span.HasMin:
		return fmt.Sprintf(">=%d", span.Min)
	case span.HasMax:
		return fmt.Sprintf("<=%d", span.Max)
	}
	return "any"
}

// String names the two references and their distance along each loop around both.
func (dep *Dependence) String() string {
	p := dep.info.Nest.Printer()
	verb := "comes before"
	if dep.Vague {
		verb = "may come before"
	}
	text := fmt.Sprintf("%s %s %s", p.Ref(dep.From), verb, p.Ref(dep.To))
	if len(dep.Loops()) == 0 {
		return text
	}
	return text + ", at distance (" + dep.Distances() + ")"
}

// Distances gives the distance along each loop around both references: "i: 0, j: >=1".
func (dep *Dependence) Distances() string {
	var distances []string
	for _, l := range dep.Loops() {
		distances = append(distances, l.Name+": "+dep.Along(l).String())
	}
	return strings.Join(distances, ", ")
}

// IsWorthListing reports whether a dependence tells a reader anything new. Of a scalar's, the way of its value says all.
func (dep *Dependence) IsWorthListing() bool {
	return dep.From.Scalar == nil || dep.From.Write && !dep.To.Write
}
