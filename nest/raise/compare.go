package raise

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// comparison returns a polynomial that is at least zero just where an order holds between two integers
// or pointers. For EQ and NE, it is zero just where they are equal.
func (r *raiser) comparison(pred ir.Predicate, x, y *nest.Expr) (affine.Poly, bool) {
	if pred.IsEquality() {
		return r.difference(x, y)
	}
	excess, ok := r.excess(x, y, pred.IsSigned())
	switch pred.Signed() {
	case ir.SLT:
		return excess.Not(), ok
	case ir.SLE:
		return excess.Neg(), ok
	case ir.SGT:
		return excess.Plus(-1), ok
	}
	return excess, ok
}

// excess returns by how much one integer or pointer is greater than another.
func (r *raiser) excess(x, y *nest.Expr, isSigned bool) (affine.Poly, bool) {
	if x.Type.IsPointer() {
		a, b := r.asInteger(x), r.asInteger(y)
		if a == nil || b == nil {
			return affine.Poly{}, false
		}
		// Addresses are too large for the products that the guard allows, but their distance is not.
		excess, ok := r.excess(a, b, isSigned)
		if ok && a.Type.Width() == 64 {
			return r.difference(x, y)
		}
		return excess, ok
	}
	a, ok := r.exact(x, isSigned)
	if !ok {
		return a, false
	}
	b, ok := r.exact(y, isSigned)
	return a.Sub(b), ok
}

// asInteger returns a pointer as the sum of its base's address and its offset, or nil.
func (r *raiser) asInteger(e *nest.Expr) *nest.Expr {
	base, offset, ok := r.pointer(e)
	space := e.Type.AddrSpace()
	if !ok || r.layout.IsNonIntegral(space) || r.layout.IndexWidth(space) != r.layout.PointerWidth(space) {
		return nil
	}
	t := r.layout.IndexType(e.Type)
	return nest.Operation(ir.OpAdd, t, nest.Operation(ir.OpPtrToInt, t, base), nest.IndexOf(offset, t))
}

func (r *raiser) difference(x, y *nest.Expr) (affine.Poly, bool) {
	if x.Type.IsPointer() {
		if x, y = r.asInteger(x), r.asInteger(y); x == nil || y == nil {
			return affine.Poly{}, false
		}
		// The distance is measured from the pointer that moves, so that it is positive, as sizes are.
		back := nest.Operation(ir.OpSub, x.Type, y.Args[0], x.Args[0])
		if r.paramOf(back) >= 0 || x.Args[1].Poly.HasCounter() && !y.Args[1].Poly.HasCounter() {
			opposite, ok := r.distance(y, x)
			return opposite.Neg(), ok
		}
		return r.distance(x, y)
	}
	a, ok := r.form(x)
	if !ok {
		return a.poly, false
	}
	b, ok := r.form(y)
	difference, width := a.poly.Sub(b.poly), x.Type.Width()
	switch {
	case a.signed && b.signed, a.unsigned && b.unsigned:
	case width == 64:
		r.wide = append(r.wide, difference)
	case width < 60:
		r.need(difference.Plus(1<<width - 1))
		r.need(difference.Neg().Plus(1<<width - 1))
	default:
		return difference, false
	}
	return difference, ok
}

// distance is difference for two results of asInteger. One parameter for the bases is enough, wherever they point.
func (r *raiser) distance(x, y *nest.Expr) (affine.Poly, bool) {
	apart := nest.Number(x.Type, 0)
	if !x.Args[0].Equal(y.Args[0]) {
		bases, ok := r.param(nest.Operation(ir.OpSub, x.Type, x.Args[0], y.Args[0]))
		if !ok {
			return affine.Poly{}, false
		}
		apart = nest.IndexOf(bases.poly, x.Type)
	}
	return r.difference(nest.Operation(ir.OpAdd, x.Type, x.Args[1], apart), y.Args[1])
}
