package summary

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/depend"
	"github.com/loopopt/loopopt/nest/schedule"
)

// OfTree describes a run of sibling loops by the tree that they have been raised to.
func OfTree(loops []*loopinfo.Loop, tree *nest.Nest) *Nest {
	d := treeDescriber{Nest: outline(loops), info: depend.New(tree), printer: tree.Printer()}
	d.Before, d.Assumed = tree.String(), d.printer.Assumptions()
	for l := range nest.Loops(tree.Body) {
		if d.hasRoom(len(d.Loops)) {
			d.addLoop(l)
		}
	}
	for _, r := range d.info.Refs {
		if r.Cell != nil && len(r.Loops) > 0 {
			d.addAccess(r)
		}
	}
	return d.Nest
}

// SetSchedule notes the steps that the nest gets, and their expected gain, which is 0 if they were not priced.
func (n *Nest) SetSchedule(s *schedule.Schedule, gain float64) {
	tree := s.Nest()
	n.After, n.Assumed, n.Gain = tree.String(), tree.Printer().Assumptions(), gain
	for _, step := range s.Steps() {
		n.Steps = append(n.Steps, step.String())
	}
}

type treeDescriber struct {
	*Nest
	info    *depend.Info
	printer *nest.Printer
	// listed are the loops of [Nest.Loops].
	listed []*nest.Loop
}

func (d *treeDescriber) addLoop(l *nest.Loop) {
	d.Loops = append(d.Loops, Loop{l.Name, len(d.info.Place(l).Loops) + 1, d.trips(l), l.Loc})
	d.listed = append(d.listed, l)
	refs := d.info.In(l)
	for candidate := range d.info.Among(refs, refs) {
		if !candidate.IsWorthListing() {
			continue
		}
		if dep := candidate.CarriedBy(l); dep != nil && !d.addDependence(dep, l) {
			return
		}
	}
}

func (d *treeDescriber) trips(l *nest.Loop) string {
	prefix := ""
	if d.info.Nest.IsSearch() {
		prefix = "at most "
	}
	lower, hasLower := l.Lower()
	upper, hasUpper := l.Upper()
	if hasLower && hasUpper {
		return prefix + d.printer.Poly(upper.Sub(lower).Plus(1))
	}
	first, last := d.printer.Range(l)
	if l.Down {
		first, last = last, first
	}
	if first == "0" {
		return prefix + last + " + 1"
	}
	return prefix + last + " - (" + first + ") + 1"
}

// addDependence reports whether the list had room.
func (d *treeDescriber) addDependence(dep *depend.Dependence, carrier *nest.Loop) bool {
	row := Dependence{d.printer.Ref(dep.From), d.printer.Ref(dep.To), carrier.Name, dep.Distances(), dep.Vague}
	if slices.Contains(d.Dependences, row) {
		return true
	}
	if !d.hasRoom(len(d.Dependences)) {
		return false
	}
	d.Dependences = append(d.Dependences, row)
	return true
}

func (d *treeDescriber) addAccess(r *nest.Ref) {
	a := Access{Text: d.printer.Access(r.Cell), IsStore: r.Write}
	if r.Cell.Origin != nil {
		a.Loc = r.Cell.Origin.Loc()
	}
	for _, l := range r.Loops {
		index := slices.Index(d.listed, l)
		if index < 0 {
			return
		}
		a.Strides = append(a.Strides, Stride{index, d.stride(r.Cell, l)})
	}
	d.list(a)
}

func (d *treeDescriber) stride(cell *nest.Access, l *nest.Loop) string {
	switch {
	case cell.Address == nil:
		return d.printer.Cells(cell.Stride(l.Counter), cell.Size)
	case d.info.Variation(l).CellVaries(cell):
		return Irregular
	}
	return "0"
}
