package schedule

import (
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
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		if op, wide := n.divisionType(e, t); wide != nil {
			return in(op, wide)
		}
	case ir.OpCall:
		return n.call(e, t)
	}
	return nil
}

// divisionType returns the operation, and the type, that give the low bits of a quotient or a remainder.
func (n *narrower) divisionType(e *nest.Expr, t *ir.Type) (ir.Opcode, *ir.Type) {
	wide, isSigned := n.typeFor(t.Width(), e.Args...)
	switch {
	case !isSigned && (e.Op == ir.OpUDiv || e.Op == ir.OpSDiv):
		return ir.OpUDiv, wide
	case !isSigned:
		return ir.OpURem, wide
	case (e.Op == ir.OpSDiv || e.Op == ir.OpSRem) && n.span(e.Args[1]).low > 0: // by -1 it could overflow
		return e.Op, wide
	}
	return e.Op, nil
}

// shiftType returns the shift, and the type, that give the low bits of a shift.
func (n *narrower) shiftType(e *nest.Expr, t *ir.Type) (ir.Opcode, *ir.Type) {
	by := n.span(e.Args[1])
	for width := t.Width(); by.low >= 0 && width < e.Type.Width(); width *= 2 {
		wide, x := t.Context().Int(width), n.span(e.Args[0])
		switch {
		case by.high >= float64(width):
		case e.Op == ir.OpShl:
			return ir.OpShl, wide
		case int(by.high)+t.Width() <= width, x.within(unsignedSpan(width)):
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
