package schedule

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
	"github.com/loopopt/loopopt/nest/depend"
)

func (e *editor) interchange(step Step) error {
	outer, inner, err := e.loops(step)
	if err != nil {
		return err
	}
	s := e.n.Survey()
	if s.Place(inner).Contains(s.Place(outer)) {
		outer, inner = inner, outer
	}
	if !s.Place(outer).Contains(s.Place(inner)) {
		return errors.New("neither loop lies in the other")
	}
	band := []*nest.Loop{outer}
	for l := outer; l != inner; l = l.Inner() {
		sinkGuards(l)
		if l.Inner() == nil {
			return fmt.Errorf("loop %s holds more than a loop: distribute it first", l.Name)
		}
		band = append(band, l.Inner())
	}
	order := slices.Clone(band)
	order[0], order[len(order)-1] = inner, outer
	if dep := reversedBy(depend.New(e.n), band, order); dep != nil {
		return Conflict{dep}
	}
	e.permute(band, order)
	return nil
}

// sinkGuards moves the Ifs that stand between a loop and its only inner loop into that.
func sinkGuards(l *nest.Loop) {
	if len(l.Body) != 1 {
		return
	}
	guard, ok := l.Body[0].(*nest.If)
	if !ok || len(guard.Else) > 0 || !guard.Cond.IsFixed() {
		return
	}
	rest := &nest.Loop{Body: guard.Then}
	sinkGuards(rest)
	if inner := rest.Inner(); inner != nil {
		guard.Then, inner.Body, l.Body = inner.Body, []nest.Node{guard}, []nest.Node{inner}
	}
}

// reversedBy returns a dependence that a band carries, and that would run backwards in another order of its loops.
func reversedBy(d *depend.Info, band, order []*nest.Loop) *depend.Dependence {
	for dep := range d.Among(d.In(band[0]), d.In(band[0])) {
		for _, carrier := range band[:len(band)-1] {
			carried := dep.CarriedBy(carrier)
			if carried == nil {
				continue
			}
			for _, l := range order[:slices.Index(order, carrier)] {
				if backwards := carried.Where(depend.Distance(l).Not()); backwards != nil {
					return backwards
				}
				carried = carried.Where(affine.Zero(depend.Distance(l))...)
			}
		}
	}
	return nil
}

// permute nests the loops of a band in another order. Each takes the constraints in which it is the
// innermost, and hands on what follows from them for the loops around it.
func (e *editor) permute(band, order []*nest.Loop) {
	var constraints []affine.Poly
	for _, l := range band {
		constraints = append(constraints, l.Bounds...)
	}
	body := band[len(band)-1].Body
	e.n.Replace(band[0], order[0])
	for _, l := range slices.Backward(order) {
		l.Bounds, l.Body, l.Independent = boundsOf(l.Counter, constraints), body, false
		constraints, body = affine.Eliminate(constraints, l.Counter), []nest.Node{l}
		if len(constraints) > 4*len(order) {
			constraints = affine.Prune(nil, constraints)
		}
	}
}
