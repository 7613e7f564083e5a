package constfold

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// Binary evaluates arithmetic or logic with two operands. It is poison where a flag does not hold.
func Binary(op ir.Opcode, flags ir.Flags, x, y ir.Constant) ir.Constant {
	return lanewise(x.Type(), []ir.Constant{x, y}, func(t *ir.Type, x lane) ir.Constant {
		if t.IsFloat() {
			return floatBinary(t, op, x[0], x[1])
		}
		a, okA := intOperand(x[0])
		b, okB := intOperand(x[1])
		if !okA || !okB {
			return nil
		}
		if (op == ir.OpAdd || op == ir.OpSub || op == ir.OpXor) && ir.IsUndefined(x[0]) != ir.IsUndefined(x[1]) {
			return ir.Undef(t)
		}
		result, poison := intBinary(op, flags, a, b)
		return intResult(t, result, poison)
	})
}

// intOperand takes undef to be zero.
func intOperand(v ir.Constant) (apint.Int, bool) {
	if is(v, ir.ConstUndef) && v.Type().IsInt() {
		return apint.Zero(v.Type().Width()), true
	}
	return ir.IntValue(v)
}

// plainInt returns an integer, or the one that a pointer is cast from.
func plainInt(v ir.Constant) (apint.Int, bool) {
	if c, ok := v.(*ir.Const); ok && c.Op() == ir.OpIntToPtr {
		v = c.Operands()[0]
	}
	return ir.IntValue(v)
}

func intResult(t *ir.Type, bits apint.Int, poison bool) ir.Constant {
	if poison {
		return ir.Poison(t)
	}
	return ir.NewBits(t, bits)
}

// checked evaluates an add, sub or mul, and tells whether it wraps as unsigned and as signed.
func checked(op ir.Opcode, a, b apint.Int) (result apint.Int, unsigned, signed bool) {
	switch op {
	case ir.OpAdd:
		_, signed = a.SAddOverflow(b)
		result, unsigned = a.UAddOverflow(b)
	case ir.OpSub:
		_, signed = a.SSubOverflow(b)
		result, unsigned = a.USubOverflow(b)
	default:
		_, signed = a.SMulOverflow(b)
		result, unsigned = a.UMulOverflow(b)
	}
	return result, unsigned, signed
}

func intBinary(op ir.Opcode, flags ir.Flags, a, b apint.Int) (result apint.Int, poison bool) {
	nuw, nsw, exact := flags&ir.NUW != 0, flags&ir.NSW != 0, flags&ir.Exact != 0
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpMul:
		result, unsigned, signed := checked(op, a, b)
		return result, nuw && unsigned || nsw && signed
	case ir.OpAnd:
		return a.And(b), false
	case ir.OpOr:
		return a.Or(b), flags&ir.Disjoint != 0 && !a.And(b).IsZero()
	case ir.OpXor:
		return a.Xor(b), false
	case ir.OpUDiv, ir.OpURem:
		if b.IsZero() {
			return a, true
		} else if op == ir.OpURem {
			return a.URem(b), false
		}
		return a.UDiv(b), exact && !a.URem(b).IsZero()
	case ir.OpSDiv, ir.OpSRem:
		if b.IsZero() || a.IsMinSigned() && b.IsAllOnes() {
			return a, true
		} else if op == ir.OpSRem {
			return a.SRem(b), false
		}
		return a.SDiv(b), exact && !a.SRem(b).IsZero()
	}
	n := int(b.Limited(uint64(a.Width())))
	switch {
	case n == a.Width():
		return a, true
	case op == ir.OpShl:
		return a.Shl(n), nuw && a.LeadingZeros() < n || nsw && a.SignBits() <= n
	case op == ir.OpLShr:
		return a.LShr(n), exact && a.TrailingZeros() < n
	}
	return a.AShr(n), exact && a.TrailingZeros() < n
}

// Cast evaluates a conversion. Those between pointers and integers may give a constant expression.
func Cast(layout *ir.DataLayout, op ir.Opcode, flags ir.Flags, x ir.Constant, to *ir.Type) ir.Constant {
	if op == ir.OpBitCast {
		return bitCast(layout, x, to)
	}
	return lanewise(to, []ir.Constant{x}, func(t *ir.Type, x lane) ir.Constant {
		switch op {
		case ir.OpTrunc, ir.OpZExt, ir.OpSExt:
			return resize(op, flags, x[0], t)
		case ir.OpPtrToInt, ir.OpPtrToAddr, ir.OpIntToPtr, ir.OpAddrSpaceCast:
			return pointerCast(layout, op, x[0], t)
		}
		return floatCast(op, x[0], t)
	})
}

func resize(op ir.Opcode, flags ir.Flags, x ir.Constant, to *ir.Type) ir.Constant {
	a, ok := intOperand(x)
	switch width := to.Width(); {
	case !ok:
		return nil
	case op == ir.OpSExt:
		return ir.NewBits(to, a.SExt(width))
	case op == ir.OpZExt:
		return intResult(to, a.ZExt(width), flags&ir.NonNeg != 0 && a.IsNegative())
	case ir.IsUndefined(x):
		return ir.Undef(to)
	default:
		return intResult(to, a.Trunc(width), flags&ir.NUW != 0 && a.BitLen() > width || flags&ir.NSW != 0 && a.SignificantBits() > width)
	}
}

func pointerCast(layout *ir.DataLayout, op ir.Opcode, x ir.Constant, to *ir.Type) ir.Constant {
	switch {
	case op == ir.OpAddrSpaceCast:
	case ir.IsZero(x) || is(x, ir.ConstUndef):
		return ir.Zero(to)
	case op == ir.OpPtrToInt && !layout.IsNonIntegral(x.Type().AddrSpace()):
		if a, ok := plainInt(x); ok {
			return ir.NewBits(to, a.ZExt(layout.PointerWidth(x.Type().AddrSpace())).ZExt(to.Width()))
		}
	}
	return ir.NewExpr(to, ir.Expr{Op: op, Operands: []ir.Constant{x}})
}
