package schedule

import (
	"math"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// saturated returns a wide sum that is clamped to a narrow type as one operation in that type, or else e.
func (n *narrower) saturated(e *nest.Expr) *nest.Expr {
	t := e.Type
	if !e.Is(ir.OpTrunc) && !e.Is(ir.OpSelect) || !t.IsInt() || t.Width() != 8 && t.Width() != 16 {
		return e
	}
	sum, limits := n.clamped(e)
	if sum.Type.Width() < 32 {
		return e
	}
	reach, isSum := n.span(sum), sum.Is(ir.OpAdd) || sum.Is(ir.OpSub)
	for _, form := range []struct {
		room     span
		add, sub string
	}{
		{unsignedSpan(t.Width()), ir.IntrinsicUAddSat, ir.IntrinsicUSubSat},
		{signedSpan(t.Width()), ir.IntrinsicSAddSat, ir.IntrinsicSSubSat},
	} {
		if !isSum || !n.span(sum.Args[0]).union(n.span(sum.Args[1])).within(form.room) || reach.cut(limits) != reach.cut(form.room) {
			continue
		}
		name := form.add
		if sum.Op == ir.OpSub {
			name = form.sub
		}
		return nest.Call(name, n.truncated(sum.Args[0], t), n.truncated(sum.Args[1], t))
	}
	if e.Is(ir.OpTrunc) || math.IsInf(limits.low, 0) || math.IsInf(limits.high, 0) {
		return e
	}
	// In this form, the back end clamps as it packs.
	raised := nest.Call(ir.IntrinsicSMax, sum, nest.Number(sum.Type, int64(limits.low)))
	return nest.Operation(ir.OpTrunc, t, nest.Call(ir.IntrinsicSMin, raised, nest.Number(sum.Type, int64(limits.high))))
}

func (s span) cut(other span) span { return span{max(s.low, other.low), min(s.high, other.high)} }

// clamped returns x and limits such that e has the low bits of x, brought within them.
func (n *narrower) clamped(e *nest.Expr) (x *nest.Expr, limits span) {
	unlimited := span{math.Inf(-1), math.Inf(1)}
	if e.Is(ir.OpTrunc) {
		e = e.Args[0]
	}
	var limit int64
	var isNumber, isUpper bool
	switch {
	case e.Intrinsic == ir.IntrinsicSMin, e.Intrinsic == ir.IntrinsicSMax,
		e.Intrinsic == ir.IntrinsicUMin && n.span(e.Args[0]).low >= 0:
		limit, isNumber = e.Args[1].Int()
		isUpper = e.Intrinsic != ir.IntrinsicSMax
		if isNumber && (limit >= 0 || e.Intrinsic != ir.IntrinsicUMin) {
			// The limit holds for the operand's value, which is not that of a wider x.
			if x, limits = n.clamped(e.Args[0]); x.Type != e.Type {
				x = nil
			}
		}
	case e.Is(ir.OpSelect) && e.Args[0].Is(ir.OpICmp) && (e.Args[0].Pred == ir.SGT || e.Args[0].Pred == ir.SLT):
		test := e.Args[0]
		limit, isNumber = test.Args[1].Int()
		if isUpper = test.Pred == ir.SGT; isNumber && nest.Number(e.Type, limit).Equal(e.Args[1]) {
			if x, limits = n.clamped(e.Args[2]); !x.Equal(test.Args[0]) {
				x = nil
			}
		}
	}
	switch value := float64(limit); {
	case x == nil || math.Abs(value) > 1<<32 || value < limits.low || value > limits.high:
		return e, unlimited
	case isUpper:
		return x, span{limits.low, value}
	default:
		return x, span{value, limits.high}
	}
}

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
		if own < 0 || !stmt.Value.Args[1-own].Is(ir.OpZExt) || !stmt.Value.Args[1-own].Args[0].Type.IsBool() {
			continue
		}
		if room := affine.Const(math.MaxUint32 - 1).Sub(last.Sub(first)); !e.n.FollowsFromTypes(room) {
			e.n.Assumed = append(e.n.Assumed, room)
		}
		i32 := total.Type.Context().Int(32)
		count := &nest.Scalar{Name: total.Name, Type: i32}
		one := nest.Operation(ir.OpZExt, i32, stmt.Value.Args[1-own].Args[0])
		stmt.Scalar, stmt.Value = count, nest.Operation(ir.OpAdd, i32, nest.ReadOf(count), one)
		e.n.Replace(l, &nest.Stmt{Scalar: count, Value: nest.Number(i32, 0)}, l)
		whole := nest.Operation(ir.OpAdd, total.Type, nest.ReadOf(total), nest.Operation(ir.OpZExt, total.Type, nest.ReadOf(count)))
		after := nest.Replacing(map[*nest.Scalar]*nest.Expr{total: whole})
		after.Tree(e.n.Body[slices.Index(e.n.Body, nest.Node(l))+1:]...)
		for _, results := range [][]nest.Result{e.n.Results, e.n.Resume} {
			for i := range results {
				results[i].Value = after.Rewrite(results[i].Value)
			}
		}
		return
	}
}
