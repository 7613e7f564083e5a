package schedule

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/depend"
)

// mark takes the steps that let trips run together. They are checked with all other marks, after any step.
func (e *editor) mark(step Step) error {
	l, err := e.loop(step.Loop)
	if err != nil {
		return err
	}
	switch step.Op {
	case Jam:
		l.Jam = step.Factor
	case Unroll:
		l.Unroll = step.Factor
	case Vectorize:
		if bits.OnesCount(uint(step.Factor)) != 1 {
			return errors.New("the width must be a power of two")
		}
		if l.Width == 1 && step.Factor > 1 {
			// A cell that all trips update is a reduction, or the like, once it is a scalar.
			e.promote(depend.New(e.n), l, func(isWritten bool) bool { return isWritten })
		}
		l.Width = step.Factor
	}
	return nil
}

func (e *editor) checkMarks() error {
	var d *depend.Info
	count := 0
	for node := range nest.All(e.n.Body...) {
		if count++; count > maxNodes {
			return fmt.Errorf("the nest would have more than %d loops and statements", maxNodes)
		}
		l, ok := node.(*nest.Loop)
		if !ok || l.Marks == nest.Plain {
			continue
		}
		if d == nil {
			d = depend.New(e.n)
		}
		if err := checkCopies(d.Survey, l); err != nil {
			return err
		}
		if l.Width > 1 {
			if err := checkLanes(d.Survey, l); err != nil {
				return err
			}
		}
		if dep := d.Lockstep(l); dep != nil {
			return Conflict{dep}
		}
	}
	return nil
}

// checkCopies counts the copies of a loop's body, with those for the trips that are left over.
func checkCopies(s *nest.Survey, l *nest.Loop) error {
	copies := 1
	for _, m := range append(slices.Clip(s.Place(l).Loops), l) {
		if m.Marks != nest.Plain {
			copies *= m.Copies() + min(m.Width, 2)
		}
		if copies > maxCopies {
			return fmt.Errorf("there would be more than %d copies of loop %s's body", maxCopies, l.Name)
		}
	}
	return nil
}

// checkLanes makes sure that all that differs between the trips of a loop has a vector form.
func checkLanes(s *nest.Survey, l *nest.Loop) error {
	if _, misfit := s.Carries(l); misfit != nil {
		return fmt.Errorf("each trip needs the value of %s from the one before", misfit.Name)
	}
	v := s.Variation(l)
	var err error
	check := func(t *ir.Type, at *ir.Instr) {
		if !t.IsInt() && !t.IsFloat() && !t.IsPointer() && err == nil {
			err = fmt.Errorf("no vector holds the type %s%s", t, nest.Where(at))
		}
	}
	for node := range nest.All(l.Body...) {
		if stmt, ok := node.(*nest.Stmt); ok && stmt.Cell != nil {
			check(stmt.Cell.Type, stmt.Cell.Origin)
		} else if ok && stmt.Scalar != nil && v.ScalarVaries(stmt.Scalar) {
			check(stmt.Scalar.Type, stmt.Value.Origin)
		}
		nest.Walk(func(e *nest.Expr) {
			if !v.Varies(e) {
				return
			}
			check(e.Type, e.Origin)
			for _, operand := range e.Operands() {
				check(operand.Type, e.Origin)
			}
			if e.Is(ir.OpCall) && e.MayTrap() && v.Diverges(s.Place(node)) && err == nil {
				err = fmt.Errorf("a call%s runs in some trips only", nest.Where(e.Origin))
			}
		}, nest.Roots(node)...)
	}
	return err
}
