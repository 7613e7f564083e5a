package schedule

import (
	"math"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// narrowCounts lets a vector loop that stands alone count in 32 bits, and adds that to the wider total after it.
func (e *editor) narrowCounts(l *nest.Loop) {
	first, hasFirst := l.Lower()
	last, hasLast := l.Upper()
	if !e.n.Resumable || !hasFirst || !hasLast || !slices.Contains(e.n.Body, nest.Node(l)) {
		return
	}
	s := e.n.Survey()
	for _, total := range s.Outliving(l) {
		uses := s.UsesIn(total, l)
		stmt, ok := uses[0].Node.(*nest.Stmt)
		if !ok || len(uses) != 2 || stmt.Scalar != total || !stmt.Value.Is(ir.OpAdd) || total.Type.Width() != 64 {
			continue
		}
		own := slices.IndexFunc(stmt.Value.Args, func(arg *nest.Expr) bool { return arg.Reads(total) })
		if _, isReduction := s.Reduction(total, l); own < 0 || !isReduction {
			continue
		}
		gain := stmt.Value.Args[1-own]
		if !gain.Is(ir.OpZExt) || !gain.Args[0].Type.IsBool() || comparesWideValues(gain.Args[0]) {
			continue
		}
		if room := affine.Const(math.MaxUint32 - 1).Sub(last.Sub(first)); !e.n.FollowsFromTypes(room) {
			e.n.Assumed = append(e.n.Assumed, room)
		}
		i32 := total.Type.Context().Int(32)
		count := &nest.Scalar{Name: total.Name, Type: i32}
		one := nest.Operation(ir.OpZExt, i32, gain.Args[0])
		stmt.Scalar, stmt.Value = count, nest.Operation(ir.OpAdd, i32, nest.ReadOf(count), one)
		e.n.Replace(l, &nest.Stmt{Scalar: count, Value: nest.Number(i32, 0)}, l)
		counted := nest.Operation(ir.OpZExt, total.Type, nest.ReadOf(count))
		whole := nest.Operation(ir.OpAdd, total.Type, nest.ReadOf(total), counted)
		after := nest.Replacing(map[*nest.Scalar]*nest.Expr{total: whole})
		after.Tree(e.n.Body[slices.Index(e.n.Body, nest.Node(l))+1:]...)
		after.Results(e.n)
		return
	}
}

// comparesWideValues reports whether a condition comes in lanes of 64 bits, which a narrow count would have to pack.
func comparesWideValues(cond *nest.Expr) bool {
	if cond.Is(ir.OpICmp) || cond.Is(ir.OpFCmp) {
		return cond.Args[0].Type.Width() >= 64
	}
	return cond.Type.IsBool() && slices.ContainsFunc(cond.Args, comparesWideValues)
}
