package schedule

import (
	"math"

	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
)

// A span holds the values of an integer, taken as signed. Floating point is exact for the small ones that count.
type span struct{ low, high float64 }

func signedSpan(width int) span { return span{-math.Ldexp(1, width-1), math.Ldexp(1, width-1) - 1} }

func unsignedSpan(width int) span { return span{0, math.Ldexp(1, width) - 1} }

func (s span) within(other span) bool { return other.low <= s.low && s.high <= other.high }

func (s span) union(other span) span { return span{min(s.low, other.low), max(s.high, other.high)} }

func (n *narrower) span(e *nest.Expr) span {
	s, ok := n.spans[e]
	if !ok {
		full := signedSpan(e.Type.Width())
		if s = n.exactSpan(e, full); !s.within(full) || !s.within(signedSpan(48)) {
			s = full
		}
		n.spans[e] = s
	}
	return s
}

func (n *narrower) exactSpan(e *nest.Expr, full span) span {
	if value, ok := e.Int(); ok {
		return span{float64(value), float64(value)}
	}
	if in, ok := e.Value.(*ir.Instr); ok && e.Kind == nest.Outer && e.Type.Width() <= 64 {
		known := valuefacts.In(in.Func()).Range(in)
		return span{float64(known.SMin().Int64()), float64(known.SMax().Int64())}
	}
	if e.Kind != nest.Apply || len(e.Args) == 0 || !e.Args[0].Type.IsInt() {
		return full
	}
	if e.Is(ir.OpSelect) {
		return n.span(e.Args[1]).union(n.span(e.Args[2]))
	}
	x, y := n.span(e.Args[0]), full
	if len(e.Args) > 1 && e.Args[1].Type == e.Type {
		y = n.span(e.Args[1])
	}
	isByNumber := y.low == y.high && y.low >= 0 && y.low < 32
	switch {
	case e.Op == ir.OpSExt, e.Op == ir.OpZExt && x.low >= 0:
		return x
	case e.Op == ir.OpZExt:
		return unsignedSpan(e.Args[0].Type.Width())
	case e.Op == ir.OpAdd:
		if mixed, ok := n.mixture(e.Args[0], e.Args[1]); ok {
			return mixed
		}
		return span{x.low + y.low, x.high + y.high}
	case e.Op == ir.OpSub:
		return span{x.low - y.high, x.high - y.low}
	case e.Op == ir.OpMul:
		a, b, c, d := x.low*y.low, x.low*y.high, x.high*y.low, x.high*y.high
		return span{min(a, b, c, d), max(a, b, c, d)}
	case e.Op == ir.OpShl && isByNumber:
		return span{math.Ldexp(x.low, int(y.low)), math.Ldexp(x.high, int(y.low))}
	case isByNumber && (e.Op == ir.OpAShr || e.Op == ir.OpLShr && x.low >= 0):
		return span{math.Floor(math.Ldexp(x.low, -int(y.low))), math.Floor(math.Ldexp(x.high, -int(y.low)))}
	case (e.Op == ir.OpAShr || e.Op == ir.OpLShr) && x.low >= 0:
		return span{0, x.high}
	case e.Op == ir.OpAnd && y.low >= 0:
		return span{0, y.high}
	case (e.Op == ir.OpUDiv || e.Op == ir.OpSDiv) && x.low >= 0 && y.low > 0:
		return span{0, math.Floor(x.high / y.low)}
	case e.Op == ir.OpSDiv && y.low > 0:
		return span{math.Ceil(x.low / y.low), max(math.Floor(x.high/y.low), 0)}
	case e.Op == ir.OpURem && y.low > 0, e.Op == ir.OpSRem && y.low > 0 && x.low >= 0:
		return span{0, y.high - 1}
	case e.Op == ir.OpSRem && y.low > 0:
		return span{1 - y.high, y.high - 1}
	case e.Intrinsic == ir.IntrinsicAbs:
		return span{0, max(-x.low, x.high)}
	case e.Intrinsic == ir.IntrinsicSMin, e.Intrinsic == ir.IntrinsicUMin && min(x.low, y.low) >= 0:
		return span{min(x.low, y.low), min(x.high, y.high)}
	case e.Intrinsic == ir.IntrinsicSMax, e.Intrinsic == ir.IntrinsicUMax && min(x.low, y.low) >= 0:
		return span{max(x.low, y.low), max(x.high, y.high)}
	}
	return full
}

// mixture returns the span of a*t + b*(whole - t), for a weight t from 0 to whole. The two products are never both large.
func (n *narrower) mixture(x, y *nest.Expr) (mixed span, ok bool) {
	if !x.Is(ir.OpMul) || !y.Is(ir.OpMul) {
		return mixed, false
	}
	for _, products := range [][2]*nest.Expr{{x, y}, {y, x}} {
		for i, weight := range products[0].Args {
			for j, rest := range products[1].Args {
				if whole, ok := wholeOf(weight, rest); ok && n.span(weight).within(span{0, whole}) {
					ends := n.span(products[0].Args[1-i]).union(n.span(products[1].Args[1-j]))
					return span{ends.low * whole, ends.high * whole}, true
				}
			}
		}
	}
	return mixed, false
}

// wholeOf returns the number from which rest takes a weight away.
func wholeOf(weight, rest *nest.Expr) (whole float64, ok bool) {
	if in := ir.AsInstr(rest.Value, ir.OpSub); in != nil && rest.Kind == nest.Outer {
		rest = nest.Operation(ir.OpSub, rest.Type, nest.ValueOf(in.Operand(0)), nest.ValueOf(in.Operand(1)))
	}
	if !rest.Is(ir.OpSub) || !rest.Args[1].Equal(weight) {
		return 0, false
	}
	number, ok := rest.Args[0].Int()
	return float64(number), ok
}
