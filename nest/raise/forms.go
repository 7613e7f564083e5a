package raise

import (
	"math"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// A form is a polynomial that an integer is congruent to, modulo 2 to its width. It may be known to be
// the very value, taken as signed or as unsigned.
type form struct {
	poly             affine.Poly
	signed, unsigned bool
}

// maxCoefficient keeps hashes and the like from being taken apart.
const maxCoefficient = 1 << 32

func isTame(p affine.Poly) bool {
	return p.IsStrided() && len(p.Terms()) <= 24 && !slices.ContainsFunc(p.Terms(), func(t affine.Term) bool {
		return t.Of.Degree() > 0 && max(t.Factor, -t.Factor) > maxCoefficient
	})
}

// form finds the form of an integer, and adds to the needs what that takes.
func (r *raiser) form(e *nest.Expr) (form, bool) {
	if !e.Type.IsInt() || e.Type.IsBool() || e.Type.Width() > 64 || r.spend() {
		return form{}, false
	}
	if n, ok := e.Int(); ok {
		return form{affine.Const(n), true, n >= 0}, affine.Const(n).Valid()
	}
	if e.Kind == nest.Index {
		return form{e.Poly, e.Flags&ir.NSW != 0, e.Flags&ir.NUW != 0}, true
	}
	undo := r.mark()
	if f, ok := r.arithmetic(r.opened(e)); ok && isTame(f.poly) {
		return f, true
	}
	undo()
	if value := r.invariant(e); value != nil {
		return r.param(value)
	}
	return form{}, false
}

// maxOpened is how far definitions ahead of the nest are followed.
const maxOpened = 6

// opened returns the operation that gives a value ahead of the nest, if that tells something. In a nest
// of several loops, products reveal how the strides of an array are related.
func (r *raiser) opened(e *nest.Expr) *nest.Expr {
	in, ok := e.Value.(*ir.Instr)
	if e.Kind != nest.Outer || !ok || r.depths[e] > maxOpened {
		return e
	}
	switch in.Op() {
	case ir.OpMul:
		if r.isSingle && !ir.IsConstant(in.Operand(1)) {
			return e
		}
	case ir.OpZExt, ir.OpSExt:
		if in.Operand(0).Type().Width() < 32 {
			return e
		}
	case ir.OpSub:
		if match.Operand(in.Operand(1), ir.OpPtrToInt) != nil { // a distance, as in excess
			return e
		}
	case ir.OpAdd, ir.OpShl, ir.OpOr, ir.OpXor:
	default:
		return e
	}
	return r.operation(in, r.behind(e))
}

// behind returns a maker of the operands of a value ahead of the nest, which counts how far they are.
func (r *raiser) behind(e *nest.Expr) func(ir.Value) *nest.Expr {
	return func(v ir.Value) *nest.Expr {
		operand := nest.ValueOf(v)
		r.depths[operand] = r.depths[e] + 1
		return operand
	}
}

func (r *raiser) arithmetic(e *nest.Expr) (form, bool) {
	if e.Kind != nest.Apply {
		return form{}, false
	}
	switch e.Op {
	case ir.OpSExt:
		p, ok := r.exact(e.Args[0], true)
		return form{p, true, false}, ok
	case ir.OpZExt:
		isSigned := e.Flags&ir.NonNeg != 0
		p, ok := r.exact(e.Args[0], isSigned)
		return form{p, true, true}, ok
	case ir.OpTrunc:
		x, ok := r.form(e.Args[0])
		return x.narrowed(e.Flags), ok
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl, ir.OpOr, ir.OpXor:
		return r.binary(e)
	case ir.OpLShr, ir.OpAShr, ir.OpUDiv:
		return r.division(e)
	}
	return form{}, false
}

// division rounds down a multiple of counters that a number divides.
func (r *raiser) division(e *nest.Expr) (form, bool) {
	divisor, isNumber := e.Args[1].Int()
	if !isNumber || divisor <= 0 || divisor >= int64(min(e.Type.Width(), 32)) || !e.Contains(isVariable) {
		return form{}, false
	}
	if e.Op != ir.OpUDiv {
		divisor = 1 << divisor
	}
	isSigned := e.Op == ir.OpAShr
	p, ok := r.exact(e.Args[0], isSigned)
	quotient, rest := p.Plus(-p.Offset()).Divide(affine.Const(divisor))
	return form{quotient.Plus(affine.FloorDiv(p.Offset(), divisor)), isSigned, !isSigned}, ok && rest.Is(0)
}

// narrowed returns what is left of a form's exactness after an operation with some flags.
func (f form) narrowed(flags ir.Flags) form {
	return form{f.poly, f.signed && flags&ir.NSW != 0, f.unsigned && flags&ir.NUW != 0}
}

func (r *raiser) binary(e *nest.Expr) (form, bool) {
	flags := e.Flags
	n, isNumber := e.Args[1].Int()
	switch e.Op {
	case ir.OpOr:
		if flags&ir.Disjoint == 0 {
			return form{}, false
		}
		flags = ir.NSW | ir.NUW
	case ir.OpShl:
		if !isNumber || n < 0 || n >= int64(min(e.Type.Width()-1, 32)) {
			return form{}, false
		}
	case ir.OpXor:
		if !isNumber || n != -1 {
			return form{}, false
		}
	}
	x, ok := r.form(e.Args[0])
	if !ok {
		return x, false
	}
	y, ok := r.form(e.Args[1])
	result := form{signed: x.signed && y.signed, unsigned: x.unsigned && y.unsigned}.narrowed(flags)
	switch e.Op {
	case ir.OpShl:
		result.poly = x.poly.Scale(1 << n)
	case ir.OpXor:
		result = form{poly: x.poly.Not(), signed: x.signed}
	default:
		result.poly = combined(e.Op, x.poly, y.poly)
	}
	return result, ok
}

// combined returns a product, a difference, or else a sum.
func combined(op ir.Opcode, x, y affine.Poly) affine.Poly {
	switch op {
	case ir.OpMul:
		return x.Mul(y)
	case ir.OpSub:
		return x.Sub(y)
	}
	return x.Add(y)
}

// exact returns the value of an integer as a signed or an unsigned number, and needs it to be in range.
func (r *raiser) exact(e *nest.Expr, isSigned bool) (affine.Poly, bool) {
	f, ok := r.form(e)
	width := e.Type.Width()
	if !ok || isSigned && f.signed || !isSigned && f.unsigned {
		return f.poly, ok
	}
	if n, ok := e.Int(); ok && width < 60 {
		return affine.Const(n + 1<<width), true
	}
	return f.poly, r.needInRange(f, width, isSigned)
}

// needInRange adds to the needs that a form's polynomial is a signed or an unsigned number of a width.
func (r *raiser) needInRange(f form, width int, isSigned bool) bool {
	switch {
	case !isSigned:
		r.need(f.poly)
	case !f.unsigned && width < 62:
		r.need(f.poly.Plus(1 << (width - 1)))
	}
	switch {
	case !isSigned && f.signed:
	case width == 64:
		r.wide = append(r.wide, f.poly)
	case width >= 60:
		return false
	case isSigned:
		r.need(affine.Const(1<<(width-1) - 1).Sub(f.poly))
	default:
		r.need(affine.Const(1<<width - 1).Sub(f.poly))
	}
	return true
}

// pointer returns an address as bytes from a base that the nest does not change.
func (r *raiser) pointer(e *nest.Expr) (base *nest.Expr, offset affine.Poly, ok bool) {
	if e.Kind == nest.Outer && r.depths[e] <= maxOpened {
		undo := r.mark()
		if gep := r.address(e.Value, r.behind(e)); gep != nil {
			if base, offset, ok = r.pointer(gep); ok {
				return base, offset, true
			}
		}
		undo()
	}
	if !e.Is(ir.OpGEP) {
		base = r.invariant(e)
		return base, offset, base != nil
	}
	if base, offset, ok = r.pointer(e.Args[0]); !ok {
		return nil, offset, false
	}
	bytes, ok := r.form(e.Args[1])
	return base, offset.Add(bytes.poly), ok
}

// param returns the parameter for an integer that the guard can compute.
func (r *raiser) param(value *nest.Expr) (form, bool) {
	i := r.paramOf(value)
	if i < 0 {
		if i = len(r.n.Params); i == maxParams {
			return form{}, false
		}
		limit := int64(1)<<(value.Type.Width()-1) - 1
		param := nest.Param{Name: r.nameOf(value), Value: value, Min: -limit - 1, Max: limit}
		if value.Kind == nest.Outer && r.facts.NotPoison(value.Value) {
			known := r.facts.Range(value.Value)
			param.Min, param.Max = known.SMin().Int64(), known.SMax().Int64()
		}
		r.n.Params = append(r.n.Params, param)
		p := affine.Of(affine.Param(i))
		for _, fact := range []affine.Poly{p.Plus(-max(param.Min, -limit)), p.Neg().Plus(param.Max)} {
			if n := fact.Offset(); fact.Valid() && max(n, -n) < min(limit, 1<<24) {
				r.n.Known = append(r.n.Known, fact)
			}
		}
	}
	return form{affine.Of(affine.Param(i)), true, r.n.Params[i].Min >= 0}, true
}

const maxParams = 200

// paramOf returns the index of the parameter for a value, or -1.
func (r *raiser) paramOf(value *nest.Expr) int {
	return slices.IndexFunc(r.n.Params, func(p nest.Param) bool { return p.Value != nil && p.Value.Equal(value) })
}

// quotient returns a parameter for a polynomial of parameters divided by a number, rounded down.
func (r *raiser) quotient(dividend affine.Poly, divisor int64) affine.Poly {
	r.wide = append(r.wide, dividend)
	i := slices.IndexFunc(r.n.Params, func(p nest.Param) bool { return p.Divisor == divisor && p.Dividend.Equal(dividend) })
	if i >= 0 {
		return affine.Of(affine.Param(i))
	}
	q := affine.Of(affine.Param(len(r.n.Params)))
	r.n.Params = append(r.n.Params, nest.Param{
		Name: unique(r.names, "steps"), Dividend: dividend, Divisor: divisor, Min: math.MinInt64, Max: math.MaxInt64,
	})
	rest := dividend.AddScaled(-divisor, q)
	r.n.Known = append(r.n.Known, rest, rest.Neg().Plus(divisor-1))
	return q
}
