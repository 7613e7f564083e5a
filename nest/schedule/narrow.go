package schedule

import (
	"math"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
)

// narrow moves the integer arithmetic of a loop into the narrowest types in which it is exact. C widens
// bytes to 32 bits, and a vector holds four times as many of the former.
func narrow(l *nest.Loop) {
	n := narrower{spans: map[*nest.Expr]span{}, done: map[narrowed]*nest.Expr{}}
	(&nest.Rewriter{Expr: n.saturated}).Tree(l.Body...)
	(&nest.Rewriter{Expr: func(e *nest.Expr) *nest.Expr {
		switch {
		case e.Is(ir.OpTrunc) && e.Type.IsInt() && e.Type.Width() >= 8:
			return unlessDearer(n.truncated(e.Args[0], e.Type), e)
		case e.Is(ir.OpICmp) && e.Args[0].Type.IsInt():
			if t, isSigned := n.typeFor(0, e.Args...); t != nil {
				x, y := n.truncated(e.Args[0], t), n.truncated(e.Args[1], t)
				return unlessDearer(nest.Compare(predicateFor(e.Pred, isSigned), x, y), e)
			}
		}
		return e
	}}).Tree(l.Body...)
}

// unlessDearer returns the narrow form of an expression, unless that has to pack more wide vectors of data.
func unlessDearer(narrow, wide *nest.Expr) *nest.Expr {
	packs := func(root *nest.Expr) (count int) {
		nest.Walk(func(e *nest.Expr) {
			if e.Is(ir.OpTrunc) && e.Args[0].Type.Width() >= wide.Args[0].Type.Width() && !e.IsFixed() {
				count++
			}
		}, root)
		return count
	}
	if packs(narrow) > packs(wide) {
		return wide
	}
	return narrow
}

func predicateFor(p ir.Predicate, isSigned bool) ir.Predicate {
	if isSigned {
		return p
	}
	return p.Unsigned()
}

type narrowed struct {
	of *nest.Expr
	to *ir.Type
}

type narrower struct {
	spans map[*nest.Expr]span
	done  map[narrowed]*nest.Expr
}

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
	case e.Op == ir.OpAnd && y.low >= 0:
		return span{0, y.high}
	case (e.Op == ir.OpUDiv || e.Op == ir.OpSDiv) && x.low >= 0 && y.low > 0:
		return span{0, math.Floor(x.high / y.low)}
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
	if !rest.Is(ir.OpSub) || !rest.Args[1].Equal(weight) {
		return 0, false
	}
	number, ok := rest.Args[0].Int()
	return float64(number), ok
}

// typeFor returns the narrowest type of at least a width, and below their own, that holds the values as
// unsigned or else as signed numbers. It returns nil if there is none.
func (n *narrower) typeFor(least int, values ...*nest.Expr) (t *ir.Type, isSigned bool) {
	all := n.span(values[0])
	for _, e := range values[1:] {
		all = all.union(n.span(e))
	}
	for width := 8; width < min(values[0].Type.Width(), 64); width *= 2 {
		if isUnsigned := all.within(unsignedSpan(width)); width >= least && (isUnsigned || all.within(signedSpan(width))) {
			return values[0].Type.Context().Int(width), !isUnsigned
		}
	}
	return nil, false
}

// truncated returns the low bits of an integer.
func (n *narrower) truncated(e *nest.Expr, t *ir.Type) *nest.Expr {
	if e.Type == t {
		return e
	}
	result := n.done[narrowed{e, t}]
	if result == nil {
		if result = n.recomputed(e, t); result == nil {
			result = nest.Operation(ir.OpTrunc, t, e)
		} else if result.Type != t {
			result = nest.Operation(ir.OpTrunc, t, result)
		}
		n.done[narrowed{e, t}] = result
	}
	return result
}

// recomputed returns e as computed in t, or in a type between t and its own, or nil.
func (n *narrower) recomputed(e *nest.Expr, t *ir.Type) *nest.Expr {
	if value, ok := e.Int(); ok {
		return nest.Number(t, value)
	}
	if e.Kind == nest.Index {
		return nest.IndexOf(e.Poly, t)
	}
	if e.Kind != nest.Apply || e.MayTrap() {
		return nil
	}
	in := func(op ir.Opcode, t *ir.Type) *nest.Expr {
		result := nest.Operation(op, t, n.truncated(e.Args[0], t), n.truncated(e.Args[1], t))
		result.Origin = e.Origin
		return result
	}
	switch e.Op {
	case ir.OpZExt, ir.OpSExt:
		if e.Args[0].Type.Width() < t.Width() {
			return nest.Operation(e.Op, t, e.Args[0])
		}
		return n.truncated(e.Args[0], t)
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor:
		return in(e.Op, t)
	case ir.OpSelect:
		return nest.Operation(ir.OpSelect, t, e.Args[0], n.truncated(e.Args[1], t), n.truncated(e.Args[2], t))
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		if op, wide := n.shiftType(e, t); wide != nil {
			return in(op, wide)
		}
	case ir.OpUDiv, ir.OpSDiv:
		if wide, isSigned := n.typeFor(t.Width(), e.Args...); wide != nil && !isSigned {
			return in(ir.OpUDiv, wide)
		}
	case ir.OpCall:
		return n.call(e, t)
	}
	return nil
}

// shiftType returns the shift, and the type, that give the low bits of a shift by a number.
func (n *narrower) shiftType(e *nest.Expr, t *ir.Type) (ir.Opcode, *ir.Type) {
	by, ok := e.Args[1].Int()
	for width := t.Width(); ok && by >= 0 && width < e.Type.Width(); width *= 2 {
		wide, x := t.Context().Int(width), n.span(e.Args[0])
		switch {
		case by >= int64(width):
		case e.Op == ir.OpShl:
			return ir.OpShl, wide
		case int(by)+t.Width() <= width, x.within(unsignedSpan(width)):
			return ir.OpLShr, wide
		case e.Op == ir.OpAShr && x.within(signedSpan(width)):
			return ir.OpAShr, wide
		}
	}
	return e.Op, nil
}

func (n *narrower) call(e *nest.Expr, t *ir.Type) *nest.Expr {
	switch name := e.Intrinsic; name {
	case ir.IntrinsicSMin, ir.IntrinsicSMax, ir.IntrinsicUMin, ir.IntrinsicUMax:
		wide, isSigned := n.typeFor(t.Width(), e.Args...)
		if wide == nil {
			return nil
		}
		if !isSigned && name == ir.IntrinsicSMin {
			name = ir.IntrinsicUMin
		} else if !isSigned && name == ir.IntrinsicSMax {
			name = ir.IntrinsicUMax
		}
		return nest.Call(name, n.truncated(e.Args[0], wide), n.truncated(e.Args[1], wide))
	case ir.IntrinsicAbs:
		if wide, isSigned := n.typeFor(t.Width(), e.Args[0]); wide != nil && isSigned {
			return nest.Call(name, n.truncated(e.Args[0], wide), nest.ValueOf(t.Context().Bool(false)))
		}
	}
	return nil
}
