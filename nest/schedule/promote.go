package schedule

import (
	"slices"

	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
	"github.com/loopopt/loopopt/nest/depend"
)

// Finished returns the nest as it is to be priced and lowered: cells that a loop does not move along
// are in registers, and vector arithmetic is in the narrowest types that are exact.
func (s *Schedule) Finished() *nest.Nest {
	e := &editor{n: s.Nest()}
	loops := slices.Collect(nest.Loops(e.n.Body))
	var d *depend.Info
	for _, l := range slices.Backward(loops) {
		if d == nil {
			d = depend.New(e.n)
		}
		// The scalars that outlive the trips of a vector loop have their roles already.
		holdsVectors := slices.ContainsFunc(slices.Collect(nest.Loops([]nest.Node{l})), isVector)
		if e.promote(d, l, func(isWritten bool) bool { return !isWritten || !holdsVectors }) {
			d = nil
		}
	}
	for _, l := range loops {
		if isVector(l) {
			e.narrowTotals(l)
			narrow(l)
		}
	}
	return e.n
}

// maxPromoting is the most references of a loop whose cells are compared with one another.
const maxPromoting = 200

func isVector(l *nest.Loop) bool { return l.Width > 1 }

// promote keeps in scalars the wanted cells that all trips of a loop access, and reports whether there are any.
func (e *editor) promote(d *depend.Info, l *nest.Loop, wanted func(isWritten bool) bool) bool {
	if len(d.In(l)) > maxPromoting {
		return false
	}
	var groups [][]*nest.Ref
	for _, r := range d.In(l) {
		isCandidate := r.Cell != nil && !r.Cell.Has(l.Counter) && d.IsUnconditional(r, l)
		if !isCandidate || slices.ContainsFunc(groups, func(g []*nest.Ref) bool { return g[0].Cell.SameCell(r.Cell) }) {
			continue
		}
		isOther := func(other *nest.Ref) bool { return other.Cell == nil || !other.Cell.SameCell(r.Cell) }
		groups = append(groups, slices.DeleteFunc(slices.Clone(d.In(l)), isOther))
	}
	groups = slices.DeleteFunc(groups, func(group []*nest.Ref) bool {
		return !wanted(slices.ContainsFunc(group, isWrite)) || !isPromotable(d, l, group)
	})
	if len(groups) == 0 {
		return false
	}
	hasTrips, ok := e.hasTrips(d.Survey, l)
	if !ok {
		return false
	}
	before, after := &nest.If{Cond: hasTrips}, &nest.If{Cond: hasTrips}
	for _, group := range groups {
		e.keepInScalar(d.Survey, l, group, &before.Then, &after.Then)
	}
	if hasTrips.IsBool(true) {
		e.n.Replace(l, slices.Concat(before.Then, []nest.Node{l}, after.Then)...)
		return true
	}
	isEmpty := func(node nest.Node) bool { guard, ok := node.(*nest.If); return ok && len(guard.Then) == 0 }
	e.n.Replace(l, slices.DeleteFunc([]nest.Node{before, l, after}, isEmpty)...)
	return true
}

func isWrite(r *nest.Ref) bool { return r.Write }

// isPromotable reports whether nothing else in the loop touches a cell, also in the trips of outer loops
// that run at the same time, and whether a store after the loop would be none too many.
func isPromotable(d *depend.Info, l *nest.Loop, group []*nest.Ref) bool {
	isSureWrite := func(r *nest.Ref) bool { return r.Write && d.IsUnconditional(r, l) }
	chief := slices.IndexFunc(group, isSureWrite)
	if chief < 0 {
		if slices.ContainsFunc(group, isWrite) {
			return false
		}
		chief = slices.IndexFunc(group, func(r *nest.Ref) bool { return d.IsUnconditional(r, l) })
	}
	outer := d.Place(l).Loops
	together := depend.Together(outer)
	for _, other := range d.In(l) {
		dep := d.Between(group[chief], other)
		if slices.Contains(group, other) {
			if other == group[chief] && dep.Where(together...).Elsewhere(outer) {
				return false
			}
		} else if dep.Where(together...) != nil {
			return false
		}
	}
	return true
}

// hasTrips returns the condition that a loop has any, if affine tests can say so exactly.
func (e *editor) hasTrips(s *nest.Survey, l *nest.Loop) (*nest.Expr, bool) {
	isSteep := func(b affine.Poly) bool { return max(b.Slope(l.Counter), -b.Slope(l.Counter)) > 1 }
	if slices.ContainsFunc(l.Side(1), isSteep) && slices.ContainsFunc(l.Side(-1), isSteep) {
		return nil, false
	}
	cond := nest.TestAll(e.n.Func.Context(), affine.Eliminate(l.Bounds, l.Counter))
	return nest.Decided(cond, slices.Concat(e.n.Facts(), s.Place(l).Context)), true
}

func (e *editor) keepInScalar(s *nest.Survey, l *nest.Loop, group []*nest.Ref, before, after *[]nest.Node) {
	sure := group[slices.IndexFunc(group, func(r *nest.Ref) bool { return s.IsUnconditional(r, l) })]
	cell := sure.Cell
	if twin := mirror(l, group); twin != nil {
		e.n.Replace(sure.Node)
		*after = append(*after, &nest.Stmt{Cell: cell, Value: nest.ReadOf(twin)})
		return
	}
	scalar := &nest.Scalar{Name: cell.Array.Name + "_cell", Type: cell.Type}
	isReadFirst := func(r *nest.Ref) bool { return !r.Write && (!sure.Write || r.Position <= sure.Position) }
	if slices.ContainsFunc(group, isReadFirst) {
		*before = append(*before, &nest.Stmt{Scalar: scalar, Value: nest.LoadOf(forAll(cell, group))})
	}
	(&nest.Rewriter{Expr: func(x *nest.Expr) *nest.Expr {
		if x.Kind == nest.Load && x.Cell.SameCell(cell) {
			return nest.ReadOf(scalar)
		}
		return x
	}}).Tree(l.Body...)
	var stored *nest.Access
	for _, r := range group {
		if stmt, _ := r.Node.(*nest.Stmt); r.Write {
			if s.IsUnconditional(r, l) {
				stored = r.Cell
			}
			stmt.Cell, stmt.Scalar = nil, scalar
			stmt.AllowReordering()
		}
	}
	if stored != nil {
		*after = append(*after, &nest.Stmt{Cell: forAll(stored, group), Value: nest.ReadOf(scalar)})
	}
}

// forAll returns an access that may stand for a group. It keeps its origin, and so the type that it claims for
// the cell, only if all claim that.
func forAll(cell *nest.Access, group []*nest.Ref) *nest.Access {
	claimsOther := func(r *nest.Ref) bool {
		return r.Cell.Origin == nil || r.Cell.Origin.Metadata("tbaa") != cell.Origin.Metadata("tbaa")
	}
	if cell.Origin == nil || !slices.ContainsFunc(group, claimsOther) {
		return cell
	}
	plain := *cell
	plain.Origin = nil
	return &plain
}

// mirror returns the scalar that a trip sets last, to the value that it has just stored to an unread cell.
func mirror(l *nest.Loop, group []*nest.Ref) *nest.Scalar {
	store, ok := group[0].Node.(*nest.Stmt)
	at := slices.Index(l.Body, group[0].Node)
	if len(group) > 1 || !ok || !group[0].Write || at != len(l.Body)-2 {
		return nil
	}
	next, ok := l.Body[at+1].(*nest.Stmt)
	if !ok || next.Scalar == nil {
		return nil
	}
	twin := nest.Stmt{Scalar: next.Scalar, Value: store.Value}
	if twin.AllowReordering(); !next.Value.Equal(twin.Value) {
		return nil
	}
	return next.Scalar
}
