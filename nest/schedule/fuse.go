package schedule

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
	"github.com/loopopt/loopopt/nest/depend"
)

func (e *editor) fuse(step Step) error {
	first, second, err := e.loops(step)
	if err != nil {
		return err
	}
	list, start := e.n.Locate(first)
	end := slices.Index(*list, nest.Node(second))
	if end < start {
		return fmt.Errorf("loop %s does not follow loop %s", second.Name, first.Name)
	}
	d := depend.New(e.n)
	same, between := depend.Same(d.Place(first).Loops), slices.Clone((*list)[start+1:end])
	// What lies between the loops moves ahead of both.
	for _, node := range between {
		for dep := range d.Among(d.In(first), d.In(node)) {
			if dep = dep.Where(same...); dep != nil {
				return Conflict{dep}
			}
		}
	}
	lag := int64(step.Factor)
	overtakes := affine.Of(first.Counter).Sub(affine.Of(second.Counter.Primed())).Plus(-lag - 1)
	for dep := range d.Among(d.In(first), d.In(second)) {
		if dep = dep.Where(append(slices.Clip(same), overtakes)...); dep != nil {
			return Conflict{dep}
		}
	}
	// A scalar that the fused loop alone uses would be private to each of its trips.
	for _, scalar := range d.Outliving(first) {
		if len(d.UsesIn(scalar, first))+len(d.UsesIn(scalar, second)) == len(d.Uses(scalar)) {
			return fmt.Errorf("loop %s needs the last value of %s", second.Name, scalar.Name)
		}
	}
	facts := slices.Concat(e.n.Facts(), d.Place(first).Context)
	nest.Substitution(second.Counter, affine.Of(first.Counter).Plus(-lag)).Tree(second)
	second.Counter = first.Counter
	bounds := slices.Concat(sharedBounds(facts, first, second), sharedBounds(facts, second, first))
	fused := nest.Loop{Counter: first.Counter, Bounds: affine.Prune(nil, bounds)}
	if len(fused.Side(1)) == 0 || len(fused.Side(-1)) == 0 {
		return errors.New("which of the two ranges is the wider is not known: split one first")
	}
	first.Body = []nest.Node{e.guarded(first), e.guarded(second)}
	first.Bounds, first.Independent = fused.Bounds, false
	*list = slices.Concat((*list)[:start], between, []nest.Node{first}, (*list)[end+1:])
	return nil
}

// sharedBounds returns the bounds of one loop that all trips of another satisfy.
func sharedBounds(facts []affine.Poly, l, other *nest.Loop) []affine.Poly {
	facts = slices.Concat(facts, other.Bounds)
	return slices.DeleteFunc(slices.Clone(l.Bounds), func(b affine.Poly) bool { return !affine.Implies(facts, b) })
}

// guarded returns a loop's body under the condition that the counter is in the loop's range.
func (e *editor) guarded(l *nest.Loop) nest.Node {
	return &nest.If{Cond: nest.TestAll(e.n.Func.Context(), l.Bounds), Then: l.Body}
}
