package schedule

import (
	"errors"

	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

func (e *editor) assume(step Step) error {
	param, err := e.param(step.At)
	if err != nil {
		return err
	}
	value := affine.Const(int64(step.Factor))
	if err := e.addToGuard(affine.Zero(affine.Of(param).Sub(value))...); err != nil {
		return err
	}
	// A subscript that counts rows of this length stays as it is: the rows are still apart.
	nest.Substitution(param, value).Nest(e.n)
	return nil
}

func (e *editor) require(step Step) error {
	sum, err := e.point(step.At, nil)
	if err != nil {
		return err
	}
	return e.addToGuard(sum.Plus(-int64(step.Factor)))
}

func (e *editor) addToGuard(constraints ...affine.Poly) error {
	e.n.Assumed = append(e.n.Assumed, constraints...)
	if affine.Solve(e.n.Facts()) == affine.No {
		return errors.New("that contradicts what the nest knows or assumes")
	}
	return nil
}
