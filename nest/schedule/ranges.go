package schedule

import (
	"fmt"
	"slices"

	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
	"github.com/loopopt/loopopt/nest/depend"
)

// This file has the steps that change the range of one loop.

func (e *editor) tile(step Step) error {
	l, err := e.loop(step.Loop)
	if err != nil {
		return err
	}
	tiles := &nest.Loop{
		Name: l.Name + ".tile", Label: l.Label + ".tile", Counter: e.n.NewCounter(), Marks: nest.Plain,
		Independent: l.Independent, ID: l.ID, Loc: l.Loc, Body: []nest.Node{l},
	}
	if taken := e.names(); taken[tiles.Name] {
		e.rename(tiles, taken)
	}
	origin, _ := l.Lower()
	within := affine.Of(l.Counter).Sub(origin).AddScaled(-int64(step.Factor), affine.Of(tiles.Counter))
	l.Bounds = slices.Insert(l.Bounds, 0, within, within.Neg().Plus(int64(step.Factor-1)))
	tiles.Bounds = boundsOf(tiles.Counter, affine.Eliminate(l.Bounds, l.Counter))
	e.n.Replace(l, tiles)
	return nil
}

func boundsOf(counter affine.Var, constraints []affine.Poly) []affine.Poly {
	return slices.DeleteFunc(slices.Clone(constraints), func(p affine.Poly) bool { return p.Valid() && !p.Has(counter) })
}

func (e *editor) split(step Step) error {
	l, err := e.loop(step.Loop)
	if err != nil {
		return err
	}
	s := e.n.Survey()
	point, err := e.point(step.At, s.Place(l).Loops)
	if err != nil {
		return err
	}
	rest := e.copyOf(s, l)
	l.Bounds = append(l.Bounds, affine.Of(l.Counter).Sub(counterOf(l, point)).Not())
	rest.Bounds = append(rest.Bounds, affine.Of(rest.Counter).Sub(counterOf(l, point)))
	e.n.Replace(l, l, rest)
	return nil
}

// copyOf returns a loop like l, with names, counters and private scalars of its own.
func (e *editor) copyOf(s *nest.Survey, l *nest.Loop) *nest.Loop {
	copies, taken := nest.CloneNodes([]nest.Node{l}), e.names()
	for inner := range nest.Loops(copies) {
		e.makeNew(inner, taken)
	}
	private := map[*nest.Scalar]*nest.Scalar{}
	for _, r := range s.In(l) {
		if r.Scalar != nil && private[r.Scalar] == nil && len(s.Scope(r.Scalar)) > len(s.Place(l).Loops) {
			private[r.Scalar] = &nest.Scalar{Name: r.Scalar.Name, Type: r.Scalar.Type}
		}
	}
	nest.Rename(copies, private)
	return copies[0].(*nest.Loop)
}

// makeNew gives a loop another name and counter.
func (e *editor) makeNew(l *nest.Loop, taken map[string]bool) {
	e.rename(l, taken)
	counter := e.n.NewCounter()
	nest.Substitution(l.Counter, affine.Of(counter)).Tree(l)
	l.Counter = counter
}

func (e *editor) reverse(step Step) error {
	l, err := e.loop(step.Loop)
	if err != nil {
		return err
	}
	if carried := depend.New(e.n).Carried(l); len(carried) > 0 {
		return Conflict{carried[0]}
	}
	nest.Substitution(l.Counter, affine.Of(l.Counter).Neg()).Tree(l)
	l.Down = !l.Down
	return nil
}

// skew leaves the order of all instances as it is.
func (e *editor) skew(step Step) error {
	l, outer, err := e.loops(step)
	if err != nil {
		return err
	}
	if !slices.Contains(e.n.Survey().Place(l).Loops, outer) {
		return fmt.Errorf("loop %s does not lie around loop %s", outer.Name, l.Name)
	}
	nest.Substitution(l.Counter, affine.Of(l.Counter).AddScaled(-int64(step.Factor), affine.Of(outer.Counter))).Tree(l)
	return nil
}
