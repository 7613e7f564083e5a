package nest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loopopt/loopopt/nest/affine"
)

// Verify reports the first way in which the tree is malformed, or holds a number that is too large.
func (n *Nest) Verify() error {
	s := n.Survey()
	names := map[string]bool{}
	for node := range All(n.Body...) {
		around := s.Place(node).Loops
		if l, ok := node.(*Loop); ok {
			if names[l.Name] {
				return fmt.Errorf("two loops are named %s", l.Name)
			}
			names[l.Name] = true
			if err := verifyLoop(l, around); err != nil {
				return fmt.Errorf("loop %s: %w", l.Name, err)
			}
			around = append(slices.Clip(around), l)
		}
		for _, p := range Polys(node) {
			if err := verifyPoly(p, around); err != nil {
				return err
			}
		}
	}
	return nil
}

func verifyLoop(l *Loop, around []*Loop) error {
	lowers, uppers := len(l.Side(1)), len(l.Side(-1))
	switch {
	case lowers == 0 || uppers == 0 || lowers+uppers != len(l.Bounds):
		return errors.New("it lacks a bound, or a bound lacks its counter")
	case slices.ContainsFunc(l.Bounds, func(b affine.Poly) bool { return !b.IsAffine() }):
		return errors.New("a bound is not affine")
	case min(l.Width, l.Jam, l.Unroll) < 1 || min(l.Jam, l.Unroll) > 1:
		return errors.New("it cannot be both jammed and unrolled")
	}
	for _, outer := range around {
		if outer.Counter == l.Counter {
			return fmt.Errorf("it has the counter of loop %s", outer.Name)
		}
		if outer.Width > 1 && l.Width > 1 {
			return fmt.Errorf("it is a vector loop within the vector loop %s", outer.Name)
		}
	}
	return nil
}

func verifyPoly(p affine.Poly, around []*Loop) error {
	if !p.IsStrided() {
		return errors.New("a bound or a subscript is too large")
	}
	for v := range p.Vars() {
		if v.IsCounter() && !slices.ContainsFunc(around, func(l *Loop) bool { return l.Counter == v }) {
			return errors.New("a counter is used outside its loop")
		}
	}
	return nil
}

// Polys returns the bounds, indices, tests and offsets that a node itself holds.
func Polys(node Node) []affine.Poly {
	var polys []affine.Poly
	switch node := node.(type) {
	case *Loop:
		return node.Bounds
	case *Stmt:
		if node.Cell != nil {
			polys = append(polys, node.Cell.Offset)
		}
	}
	Walk(func(e *Expr) {
		switch e.Kind {
		case Index, Test:
			polys = append(polys, e.Poly)
		case Load:
			polys = append(polys, e.Cell.Offset)
		}
	}, Roots(node)...)
	return polys
}

// Magnitude returns a sum over the parameters' absolute values that |p| stays below within the loops.
func Magnitude(p affine.Poly, loops []*Loop) affine.Poly {
	p = p.Abs()
	for _, l := range slices.Backward(loops) {
		var reach affine.Poly
		for _, bound := range l.Bounds {
			_, rest := bound.Split(l.Counter)
			reach = reach.Add(rest.Abs())
		}
		p = p.Substitute(l.Counter, reach.Plus(maxTogether))
	}
	return p
}

// maxTogether is the most trips of one loop that may run together, over its lanes and copies.
const maxTogether = 1 << 12
