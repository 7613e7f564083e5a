package raise

import (
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// checkSearch makes sure that a loop which data may end can run ahead of that end unseen.
func (r *raiser) checkSearch() {
	s := r.n.Survey()
	const early = "the loop may be left early, and "
	for stmt := range nest.Stmts(r.n.Body) {
		if stmt.Cell != nil || stmt.Value.MayTrap() {
			fail(r.leave, early+"it has effects")
		}
	}
	if len(r.carried) > 0 {
		fail(r.leave, early+"it carries values from trip to trip")
	}
	for _, ref := range s.Refs {
		if ref.Cell != nil && !r.attempt(func() bool { return r.staysReadable(ref) }) {
			fail(r.leave, early+"the memory beyond that point is not known to be readable")
		}
	}
}

func (r *raiser) staysReadable(ref *nest.Ref) bool {
	base := ref.Cell.Array.Base
	if base == nil || base.Kind != nest.Outer || r.n.Func.ChecksAccesses() {
		return false
	}
	size, ok := valuefacts.ObjectSize(r.layout, base.Value)
	if param, isParam := base.Value.(*ir.Param); isParam && !ok {
		attr, _ := param.Attrs().Get(ir.AttrDereferenceable)
		size = attr.Int
	}
	lows, highs, ok := r.extent([]*nest.Ref{ref}, func(int) affine.Poly { return ref.Cell.Offset })
	isAligned := ref.Cell.Offset.Content()%ref.Cell.Align == 0
	return ok && isAligned && size > 0 && r.facts.Dereferenceable(base.Value, size, uint64(ref.Cell.Align)) &&
		r.need(lows[0]) && r.need(highs[0].Neg().Plus(int64(size)))
}
