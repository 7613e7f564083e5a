package instcombine

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
)

func (c *combiner) cast(in *ir.Instr) ir.Value {
	x, ok := in.Operand(0).(*ir.Instr)
	if !ok {
		return nil
	}
	if x.Op().IsCast() {
		if v := c.castOfCast(in, x); v != nil {
			return v
		}
	}
	if v := c.intoChoices(in); v != nil {
		return v
	}
	switch in.Op() {
	case ir.OpTrunc:
		return c.truncate(in, x)
	case ir.OpZExt:
		// (a & 1) != 0
		if p, a, k, ok := match.ICmpInt(x); ok && p == ir.NE && k.IsZero() && a.Type() == in.Type() {
			if c.possibleBits(a, 0).IsOne() {
				return a
			}
		}
	case ir.OpSExt:
		// Only where the bits show it. A counter keeps its sext, by which it is widened.
		if !c.possibleBits(x, 0).IsNegative() {
			return c.b.Cast(ir.OpZExt, ir.NonNeg, x, in.Type())
		}
	case ir.OpFPTrunc:
		return c.narrowFloat(in, x)
	}
	return nil
}

func (c *combiner) castOfCast(outer, inner *ir.Instr) ir.Value {
	x, to := inner.Operand(0), outer.Type()
	type casts struct{ first, second ir.Opcode }
	switch (casts{inner.Op(), outer.Op()}) {
	case casts{ir.OpZExt, ir.OpZExt}, casts{ir.OpZExt, ir.OpSExt}, casts{ir.OpSExt, ir.OpSExt}:
		return c.b.Cast(inner.Op(), inner.Flags(), x, to)
	case casts{ir.OpTrunc, ir.OpTrunc}, casts{ir.OpBitCast, ir.OpBitCast}, casts{ir.OpFPExt, ir.OpFPExt}:
		return c.b.Cast(inner.Op(), inner.Flags()&outer.Flags(), x, to)
	case casts{ir.OpZExt, ir.OpTrunc}, casts{ir.OpSExt, ir.OpTrunc}:
		return c.b.Resize(inner.Op(), x, to)
	case casts{ir.OpSExt, ir.OpZExt}:
		if outer.Has(ir.NonNeg) {
			return c.b.Cast(ir.OpZExt, ir.NonNeg, x, to)
		}
	case casts{ir.OpTrunc, ir.OpZExt}:
		if inner.Has(ir.NUW) || c.possibleBits(x, 0).BitLen() <= widthOf(inner) {
			return c.b.Resize(ir.OpZExt, x, to)
		}
	case casts{ir.OpTrunc, ir.OpSExt}:
		if inner.Has(ir.NSW) || c.fitsSigned(x, widthOf(inner)) {
			return c.b.Resize(ir.OpSExt, x, to)
		}
	case casts{ir.OpSExt, ir.OpSIToFP}:
		if widthOf(x) >= 32 {
			return c.b.Cast(ir.OpSIToFP, 0, x, to)
		}
	case casts{ir.OpPtrToInt, ir.OpIntToPtr}:
		if x.Type() == to && c.holdsAddress(inner.Type(), to) {
			return x
		}
	}
	return nil
}

func (c *combiner) fitsSigned(v ir.Value, width int) bool {
	r := c.facts.Range(v)
	return r.SMin().SignificantBits() <= width && r.SMax().SignificantBits() <= width
}

// holdsAddress reports whether an integer type holds exactly the bits of a pointer, all of which are its address.
func (c *combiner) holdsAddress(integer, pointer *ir.Type) bool {
	if !integer.IsInt() || !pointer.IsPointer() {
		return false
	}
	space, width := pointer.AddrSpace(), integer.Width()
	return c.layout.PointerWidth(space) == width && c.layout.IndexWidth(space) == width && !c.layout.IsNonIntegral(space)
}

func (c *combiner) truncate(in, x *ir.Instr) ir.Value {
	to := in.Type()
	if c.isHandy(to) && c.canNarrow(x, to, 0) {
		return c.narrow(x, to)
	}
	if c.isHandy(to) && updatesNarrowValue(x, to) {
		return c.b.Binary(x.Op(), 0, c.b.Cast(ir.OpTrunc, 0, x.Operand(0), to), c.b.Cast(ir.OpTrunc, 0, x.Operand(1), to))
	}
	return c.dropUnseen(in, apint.LowBits(widthOf(x), widthOf(in)))
}

// updatesNarrowValue reports whether an operation is wide only for one operand, as in "int sum += long".
func updatesNarrowValue(in *ir.Instr, to *ir.Type) bool {
	isWidened := func(v ir.Value) bool {
		_, x := match.Extension(v)
		return x != nil && x.Type() == to
	}
	switch in.Op() {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor:
		return in.HasOneUse() && (isWidened(in.Operand(0)) || isWidened(in.Operand(1)))
	}
	return false
}

// isHandy reports whether machines compute well in an integer type.
func (c *combiner) isHandy(t *ir.Type) bool {
	width := t.Scalar().Width()
	return width == 1 || width == 8 || width == 16 || width == 32 || c.layout.IsLegalInt(width)
}

// canNarrow reports whether the low bits of a value can be computed in a narrow type from values that were
// extended, with no more instructions.
func (c *combiner) canNarrow(v ir.Value, to *ir.Type, depth int) bool {
	if _, constant := match.Int(v); constant {
		return true
	}
	if _, x := match.Extension(v); x != nil {
		return x.Type() == to || match.OneUse(v) != nil
	}
	in, ok := match.OneUse(v).(*ir.Instr)
	if !ok || depth > maxDepth {
		return false
	}
	width := to.Scalar().Width()
	switch op := in.Op(); op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor:
		return c.canNarrow(in.Operand(0), to, depth+1) && c.canNarrow(in.Operand(1), to, depth+1)
	case ir.OpSelect:
		return c.canNarrow(in.Operand(1), to, depth+1) && c.canNarrow(in.Operand(2), to, depth+1)
	case ir.OpShl, ir.OpLShr:
		x, n, ok := shifted(v, op)
		return ok && n < width && c.canNarrow(x, to, depth+1) && (op == ir.OpShl || c.possibleBits(x, 0).BitLen() <= width)
	}
	return false
}

// narrow builds what canNarrow has allowed.
func (c *combiner) narrow(v ir.Value, to *ir.Type) ir.Value {
	if extension, x := match.Extension(v); x != nil {
		return c.b.Resize(extension, x, to)
	}
	in, ok := v.(*ir.Instr)
	switch {
	case !ok:
		return c.b.Cast(ir.OpTrunc, 0, v, to)
	case in.Op() == ir.OpSelect:
		return c.selectLike(in, c.narrow(in.Operand(1), to), c.narrow(in.Operand(2), to))
	}
	return c.b.Binary(in.Op(), 0, c.narrow(in.Operand(0), to), c.narrow(in.Operand(1), to))
}
