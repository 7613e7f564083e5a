package schedule

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
	"github.com/loopopt/loopopt/nest/depend"
)

// maxBuffers is the most bytes of stack that the expanded scalars of one nest take.
const maxBuffers = 32 << 10

func (e *editor) expand(step Step) error {
	l, err := e.loop(step.Loop)
	if err != nil {
		return err
	}
	d := depend.New(e.n)
	cells, values := map[*nest.Scalar]*nest.Access{}, map[*nest.Scalar]*nest.Expr{}
	var homes []*nest.Ref
	for _, scalar := range tyingScalars(d.Survey, l) {
		if home := homeOf(d, l, scalar, homes); home != nil {
			cells[scalar], homes = home.Cell, append(homes, home)
		} else if cells[scalar] = bufferFor(d.Survey, l, scalar); cells[scalar] == nil {
			return errors.New("its trips have no fixed, small bound: tile it first")
		}
		values[scalar] = nest.LoadOf(cells[scalar])
	}
	if len(cells) == 0 {
		return errors.New("no scalar ties its statements together")
	}
	for inner := range nest.Loops(l.Body) {
		// The source's promise does not cover the cells that its scalars have become.
		inner.Independent = inner.Independent && len(homes) == 0
	}
	nest.Replacing(values).Tree(l)
	for stmt := range nest.Stmts(l.Body) {
		if cell := cells[stmt.Scalar]; cell != nil {
			stmt.Cell, stmt.Scalar = cell, nil
		}
	}
	e.n.Remove(func(s *nest.Stmt) bool {
		isHome := func(home *nest.Ref) bool { return home.Cell == s.Cell }
		return slices.ContainsFunc(homes, isHome) && s.Value.Kind == nest.Load && s.Value.Cell.SameCell(s.Cell)
	})
	var bytes uint64
	for _, buffer := range e.n.Survey().Buffers() {
		bytes += e.n.Func.Module().DataLayout().AllocSize(buffer.Buffer)
	}
	if bytes > maxBuffers {
		return fmt.Errorf("the buffers would take %d bytes of stack, and %d is the most", bytes, maxBuffers)
	}
	return nil
}

// homeOf returns the store that ends a scalar's life, if nothing else needs its cell while the scalar lives.
func homeOf(d *depend.Info, l *nest.Loop, scalar *nest.Scalar, taken []*nest.Ref) *nest.Ref {
	uses := d.Uses(scalar)
	birth, refs := uses[0], d.In(uses[len(uses)-1].Node)
	home := refs[len(refs)-1]
	if stmt, ok := home.Node.(*nest.Stmt); !ok || stmt != uses[len(uses)-1].Node || stmt.Cell == nil {
		return nil
	}
	fits := home.Cell.Type == scalar.Type && home.Cell.Address == nil && home.Cell.Has(l.Counter)
	if !fits || !birth.Write || !d.IsUnconditional(home, l) || !d.IsUnconditional(birth, l) {
		return nil
	}
	isInTheWay := func(r *nest.Ref) bool {
		isDuring := birth.Position < r.Position && r.Position <= home.Position && r != home
		isLive := r.Cell != nil && (isDuring || slices.Contains(taken, r))
		return isLive && d.Overlap(home, r).Where(depend.Same(home.Loops)...) != nil
	}
	if slices.ContainsFunc(d.In(l), isInTheWay) {
		return nil
	}
	return home
}

// bufferFor returns a cell of a new buffer for each trip of a loop, or nil if there may be too many.
func bufferFor(s *nest.Survey, l *nest.Loop, scalar *nest.Scalar) *nest.Access {
	first, hasFirst := l.Lower()
	index := affine.Of(l.Counter).Sub(first)
	last, isShort := affine.Least(slices.Concat(s.Place(l).Context, l.Bounds), index.Neg(), maxBuffers)
	if !hasFirst || !isShort {
		return nil
	}
	t, layout := scalar.Type, s.Nest.Func.Module().DataLayout()
	offset := index.Scale(int64(layout.AllocSize(t)))
	return &nest.Access{
		Array:  &nest.Array{Name: scalar.Name, Buffer: t.Context().Array(uint64(1-last), t)},
		Offset: offset, Subscripts: []affine.Poly{offset},
		Type: t, Size: int64(layout.StoreSize(t)), Align: int64(layout.ABIAlign(t)),
	}
}

// tyingScalars returns those that are private to a loop's trips, and used by several nodes of its body.
func tyingScalars(s *nest.Survey, l *nest.Loop) []*nest.Scalar {
	var scalars []*nest.Scalar
	for _, node := range l.Body {
		for _, r := range s.In(node) {
			isPrivate := r.Scalar != nil && len(s.Scope(r.Scalar)) == len(s.Place(node).Loops)
			if isPrivate && len(s.UsesIn(r.Scalar, node)) < len(s.Uses(r.Scalar)) && !slices.Contains(scalars, r.Scalar) {
				scalars = append(scalars, r.Scalar)
			}
		}
	}
	return scalars
}
