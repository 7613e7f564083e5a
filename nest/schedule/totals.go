package schedule

import (
	"math"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// narrowTotals lets a vector loop that stands alone reduce into narrower scalars, and folds those into the totals after it.
func (e *editor) narrowTotals(l *nest.Loop) {
	if !e.n.Resumable || !slices.Contains(e.n.Body, nest.Node(l)) {
		return
	}
	s := e.n.Survey()
	for _, total := range s.Outliving(l) {
		uses := s.UsesIn(total, l)
		stmt, ok := uses[0].Node.(*nest.Stmt)
		combine, isReduction := s.Reduction(total, l)
		if !ok || !isReduction || len(uses) != 2 || len(stmt.Value.Args) != 2 || stmt.Value.Is(ir.OpSub) {
			continue
		}
		own := slices.IndexFunc(stmt.Value.Args, func(arg *nest.Expr) bool { return arg.Reads(total) })
		if own < 0 || !stmt.Value.Args[1-own].Is(ir.OpZExt) {
			continue
		}
		gain := stmt.Value.Args[1-own].Args[0]
		var start, step *nest.Expr
		part := &nest.Scalar{Name: total.Name, Type: gain.Type}
		switch isExtreme := combine.Intrinsic != "" && s.IsUnconditional(uses[0], l); {
		case gain.Type.IsBool():
			if combine.Op != ir.OpAdd || total.Type.Width() != 64 || comparesWideValues(gain) || !e.limitTrips(l, math.MaxUint32) {
				continue
			}
			part.Type = total.Type.Context().Int(32)
			start = nest.Number(part.Type, 0)
			step = nest.Operation(ir.OpAdd, part.Type, nest.ReadOf(part), nest.Operation(ir.OpZExt, part.Type, gain))
		case combine.Op == ir.OpOr, combine.Op == ir.OpXor:
			start, step = nest.Number(part.Type, 0), nest.Operation(combine.Op, part.Type, nest.ReadOf(part), gain)
		// The guard makes sure of a trip, whose value is at least as extreme as the start.
		case isExtreme && (combine.Intrinsic == ir.IntrinsicSMax || combine.Intrinsic == ir.IntrinsicUMax):
			start, step = nest.Number(part.Type, 0), nest.Call(ir.IntrinsicUMax, nest.ReadOf(part), gain)
		case isExtreme:
			start, step = nest.Number(part.Type, -1), nest.Call(ir.IntrinsicUMin, nest.ReadOf(part), gain)
		default:
			continue
		}
		whole := stmt.Value.With(nest.ReadOf(total), nest.Operation(ir.OpZExt, total.Type, nest.ReadOf(part)))
		stmt.Scalar, stmt.Value = part, step
		e.n.Replace(l, &nest.Stmt{Scalar: part, Value: start}, l)
		after := nest.Replacing(map[*nest.Scalar]*nest.Expr{total: whole})
		after.Tree(e.n.Body[slices.Index(e.n.Body, nest.Node(l))+1:]...)
		after.Results(e.n)
		s = e.n.Survey()
	}
}

// limitTrips has the guard check that a loop has at most so many trips, and reports whether it can.
func (e *editor) limitTrips(l *nest.Loop, most int64) bool {
	first, hasFirst := l.Lower()
	last, hasLast := l.Upper()
	if room := affine.Const(most - 1).Sub(last.Sub(first)); hasFirst && hasLast && !e.n.FollowsFromTypes(room) {
		e.n.Assumed = append(e.n.Assumed, room)
	}
	return hasFirst && hasLast
}

// comparesWideValues reports whether a condition comes in lanes of 64 bits, which a narrow count would have to pack.
func comparesWideValues(cond *nest.Expr) bool {
	if cond.Is(ir.OpICmp) || cond.Is(ir.OpFCmp) {
		return cond.Args[0].Type.Width() >= 64
	}
	return cond.Type.IsBool() && slices.ContainsFunc(cond.Args, comparesWideValues)
}
