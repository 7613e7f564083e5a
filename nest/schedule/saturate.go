package schedule

import (
	"math"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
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
		termsFit := isSum && n.span(sum.Args[0]).union(n.span(sum.Args[1])).within(form.room)
		if !termsFit || reach.cut(limits) != reach.cut(form.room) {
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
