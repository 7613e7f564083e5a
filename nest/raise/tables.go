package raise

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// withAffineEnd gathers the affine steps of an address from data into its last, as in rows[k] + j.
func (r *raiser) withAffineEnd(address *nest.Expr) *nest.Expr {
	var offset affine.Poly
	var others []*nest.Expr
	start := address
	for ; start.Is(ir.OpGEP); start = start.Args[0] {
		var step form
		isAffine := r.attempt(func() (ok bool) {
			step, ok = r.form(start.Args[1])
			return ok && offset.Add(step.poly).IsStrided()
		})
		if isAffine {
			offset = offset.Add(step.poly)
		} else {
			others = append(others, start.Args[1])
		}
	}
	t := r.layout.IndexType(address.Type)
	if t.Width() != 64 {
		return address
	}
	for _, step := range append(others, nest.IndexOf(offset, t)) {
		start = nest.Operation(ir.OpGEP, address.Type, start, step)
	}
	return start
}

// measureRows finds the table that an array's one load gets its pointers from, and the bytes of each row that
// it stays within. It reports whether the guard can go through that table.
func (r *raiser) measureRows(s *nest.Survey, u *use) bool {
	if u.isMeasured || u.Base != nil || u.isWritten || len(u.refs) != 1 || r.isSingle {
		return u.Table != nil
	}
	u.isMeasured = true
	row, offset, ok := u.refs[0].Cell.InRow()
	if !ok || row.Kind != nest.Read || r.loads[row.Scalar] == nil {
		return false
	}
	if space := row.Type.AddrSpace(); r.layout.IsNonIntegral(space) || r.layout.IndexWidth(space) != 64 {
		return false
	}
	definition := s.Definition(row.Scalar)
	if definition == nil {
		return false
	}
	table := r.tableOf(definition)
	defer func() { r.here = nest.Place{} }()
	isBounded := table != nil && r.attempt(func() bool {
		r.here = *u.refs[0].Place
		low, hasLow := r.least(offset)
		high, hasHigh := r.greatest(offset)
		u.Low, u.High = []affine.Poly{low}, []affine.Poly{high.Plus(u.refs[0].Cell.Size)}
		return hasLow && hasHigh
	})
	if isBounded {
		u.Table = table
	}
	return isBounded
}

// tableOf describes the pointers that a statement loads, if the old nest is sure to load each, and cannot change any.
func (r *raiser) tableOf(definition *nest.Ref) *nest.Table {
	cell := definition.Node.(*nest.Stmt).Value.Cell
	if cell == nil {
		return nil
	}
	isEntangled := func(pair [2]*nest.Array) bool { return slices.Contains(pair[:], cell.Array) }
	isWritten := func(ref *nest.Ref) bool { return ref.Write && ref.Cell != nil && ref.Cell.Array == cell.Array }
	if cell.Address != nil || len(definition.Guards) > 0 ||
		slices.ContainsFunc(r.n.Entangled, isEntangled) || slices.ContainsFunc(r.n.Survey().Refs, isWritten) {
		return nil
	}
	table := &nest.Table{Cell: cell, First: cell.Offset, Last: cell.Offset}
	for _, l := range definition.Loops {
		first, hasFirst := l.Lower()
		last, hasLast := l.Upper()
		hasFixedRange := hasFirst && hasLast && !first.HasCounter() && !last.HasCounter()
		if !hasFixedRange || !affine.Implies(r.n.Facts(), last.Sub(first)) {
			return nil
		}
		step, isFixed := cell.Stride(l.Counter).Constant()
		switch {
		case !isFixed || step < 0 || step > 0 && table.Step > 0:
			return nil
		case step > 0:
			table.First, table.Last = cell.Offset.Substitute(l.Counter, first), cell.Offset.Substitute(l.Counter, last)
			table.Step = step
		}
	}
	if table.Step == 0 {
		return nil
	}
	return table
}
