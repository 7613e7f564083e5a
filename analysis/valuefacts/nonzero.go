package valuefacts

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// NonZero reports whether an integer is known not to be zero, or a pointer not to be null.
func (q Query) NonZero(v ir.Value) bool { return q.nonZero(v, 0) }

// NullIsValid reports whether f may access memory through a null pointer of the given type.
func NullIsValid(f *ir.Function, ptr *ir.Type) bool {
	return ptr.AddrSpace() != 0 || f.HasAttr(ir.AttrNullPointerIsValid)
}

func (q Query) nonZero(v ir.Value, depth int) bool {
	switch t := v.Type(); {
	case depth >= maxDepth:
		return false
	case t.IsPointer():
		return q.nonNull(v, depth)
	case t.Scalar().IsInt():
		return !q.valueRange(v, depth).Contains(apint.Zero(t.Scalar().Width())) || q.nonZeroResult(v, depth)
	}
	return false
}

// nonZeroResult covers the integer operations that keep a value from zero where ranges do not show it.
func (q Query) nonZeroResult(v ir.Value, depth int) bool {
	in, ok := v.(*ir.Instr)
	if !ok {
		return false
	}
	operand := func(i int) bool { return q.nonZero(in.Operand(i), depth+2) }
	exact := in.Flags()&(ir.NUW|ir.NSW|ir.Exact) != 0
	switch in.Op() {
	case ir.OpZExt, ir.OpSExt:
		return operand(0)
	case ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpUDiv, ir.OpSDiv, ir.OpTrunc:
		return exact && operand(0)
	case ir.OpMul:
		return exact && operand(1) && operand(0)
	case ir.OpOr:
		return operand(1) || operand(0)
	case ir.OpPtrToInt:
		return in.Type().Width() >= q.layout().PointerWidth(in.Operand(0).Type().AddrSpace()) && operand(0)
	}
	return false
}

func (q Query) nonNull(v ir.Value, depth int) bool {
	nullIsValid := NullIsValid(q.fn, v.Type())
	switch v := v.(type) {
	case ir.Global:
		_, isAlias := v.(*ir.Alias)
		return !isAlias && v.Type().AddrSpace() == 0 && v.Props().Linkage != ir.LinkageExternWeak && v.Metadata("absolute_symbol") == nil
	case *ir.Const:
		if v.Op() == ir.OpGEP {
			return v.Expr().Flags&ir.InBounds != 0 && !nullIsValid && q.nonZero(v.Operands()[0], depth+1)
		}
		return v.Kind() == ir.ConstBlockAddress || v.Op() == ir.OpIntToPtr && q.nonZeroAddress(v.Operands()[0], v.Type(), depth)
	case *ir.Param:
		nullIsValid = nullIsValid || NullIsValid(v.Func(), v.Type())
		if !nullIsValid && v.Attrs().Has(ir.AttrByVal) {
			return true
		}
	case *ir.Instr:
		nullIsValid = nullIsValid || NullIsValid(v.Func(), v.Type())
		if q.nonNullResult(v, nullIsValid, depth) {
			return true
		}
	}
	return hasValueAttr(v, ir.AttrNonNull) || !nullIsValid && stated(v, ir.AttrDereferenceable) > 0 || q.shownNonNull(v, nullIsValid)
}

func (q Query) nonZeroAddress(address ir.Value, ptr *ir.Type, depth int) bool {
	return address.Type().Width() <= q.layout().PointerWidth(ptr.AddrSpace()) && q.nonZero(address, depth+1)
}

func (q Query) nonNullResult(in *ir.Instr, nullIsValid bool, depth int) bool {
	switch in.Op() {
	case ir.OpAlloca:
		return !nullIsValid
	case ir.OpLoad:
		return in.Metadata("nonnull") != nil
	case ir.OpGEP:
		if !in.Has(ir.NUW) && (nullIsValid || !in.Has(ir.InBounds)) {
			return false
		}
		if _, offset, ok := SplitGEP(q.layout(), in, nil); ok && offset != 0 {
			return true
		}
		return q.nonZero(in.Operand(0), depth+1)
	case ir.OpIntToPtr:
		return q.nonZeroAddress(in.Operand(0), in.Type(), depth)
	case ir.OpSelect:
		return q.nonZero(in.Operand(1), depth+2) && q.nonZero(in.Operand(2), depth+2)
	case ir.OpPhi:
		if !q.entersPhi(in, depth) {
			return false
		}
		for v, from := range in.Incoming() {
			step := ir.AsInstr(v, ir.OpGEP)
			advances := step != nil && step.Operand(0) == ir.Value(in) && step.Has(ir.InBounds) && !nullIsValid
			if !advances && v != ir.Value(in) && !q.from(from).nonZero(v, maxDepth-2) {
				return false
			}
		}
		return true
	}
	return false
}

// shownNonNull looks for a test of the pointer, or an access through it, on the way to the query's place.
func (q Query) shownNonNull(v ir.Value, nullIsValid bool) bool {
	for u, n := q.firstUse(v), 0; u != nil && n < maxUses; u, n = u.Next(), n+1 {
		switch user := u.User(); user.Op() {
		case ir.OpICmp:
			if p, other := q.relation(u); p == ir.UGT || p == ir.NE && ir.IsZero(other) {
				return true
			}
		case ir.OpLoad, ir.OpStore:
			if !nullIsValid && user.Address() == v && !user.Has(ir.Volatile) && !user.AccessType().IsAggregate() && q.follows(user) {
				return true
			}
		case ir.OpCall:
			if i := u.Index(); i < user.NumArgs() && user.HasArgAttr(i, ir.AttrNonNull) && user.HasArgAttr(i, ir.AttrNoUndef) && q.follows(user) {
				return true
			}
		}
	}
	return false
}
