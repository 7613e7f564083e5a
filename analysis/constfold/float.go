package constfold

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

func isFoldableFloat(t *ir.Type) bool { return t.Kind() == ir.TypeFloat || t.Kind() == ir.TypeDouble }

// floatOperand takes undef to be NaN.
func floatOperand(v ir.Constant) (float64, bool) {
	c, ok := v.(*ir.Const)
	if !ok || !isFoldableFloat(c.Type()) {
		return 0, false
	} else if c.Kind() == ir.ConstUndef {
		return math.NaN(), true
	}
	return c.Float()
}

// floatResult rounds to the type. Rounding a float operation first to double does no harm to +, -, *, /
// and square roots, as double has more than twice the precision.
func floatResult(t *ir.Type, v float64) ir.Constant {
	switch {
	case !isFoldableFloat(t):
		return nil
	case !math.IsNaN(v):
		return ir.NewFloat(t, v)
	case t.Kind() == ir.TypeFloat:
		return ir.NewBits(t, apint.New(32, 0x7fc00000))
	}
	return ir.NewBits(t, apint.New(64, 0x7ff8<<48))
}

func hasSubnormal(values ...ir.Constant) bool {
	return slices.ContainsFunc(values, func(v ir.Constant) bool {
		c, ok := v.(*ir.Const)
		if !ok || !c.Type().Scalar().IsFloat() {
			return false
		} else if c.Type().IsVector() {
			return hasSubnormal(c.Operands()...)
		}
		smallest := 0x1p-1022
		if c.Type().Kind() == ir.TypeFloat {
			smallest = 0x1p-126
		}
		x, _ := c.Float()
		return x != 0 && math.Abs(x) < smallest
	})
}

func flushesSubnormals(f *ir.Function) bool {
	return slices.ContainsFunc(f.Attrs.Fn().All(), func(a ir.Attr) bool {
		return strings.HasPrefix(a.Key, "denormal-fp-math") && a.Value != "ieee" && a.Value != "ieee,ieee"
	})
}

func floatBinary(t *ir.Type, op ir.Opcode, x, y ir.Constant) ir.Constant {
	a, okA := floatOperand(x)
	b, okB := floatOperand(y)
	if !okA || !okB {
		return nil
	}
	switch {
	case math.IsNaN(a):
		return quieted(t, x)
	case math.IsNaN(b):
		return quieted(t, y)
	}
	switch op {
	case ir.OpFAdd:
		return floatResult(t, a+b)
	case ir.OpFSub:
		return floatResult(t, a-b)
	case ir.OpFMul:
		return floatResult(t, a*b)
	case ir.OpFDiv:
		return floatResult(t, a/b)
	}
	return floatResult(t, math.Mod(a, b))
}

// floatBits returns the representation of a number whose highest bit is its only sign.
func floatBits(v ir.Constant) (apint.Int, bool) {
	if !is(v, ir.ConstFloat) || v.Type().Kind() == ir.TypePPCFP128 {
		return apint.Int{}, false
	}
	return v.(*ir.Const).Bits(), true
}

func negate(t *ir.Type, x ir.Constant) ir.Constant {
	if bits, ok := floatBits(x); ok {
		return ir.NewBits(t, bits.Xor(apint.MinSigned(t.Width())))
	} else if ir.IsUndefined(x) {
		return x
	}
	return nil
}

func compareFloats(ctx *ir.Context, p ir.Predicate, x, y ir.Constant) ir.Constant {
	a, okA := floatOperand(x)
	b, okB := floatOperand(y)
	outcome := ir.FloatUNO
	switch {
	case !okA || !okB:
		return nil
	case a == b:
		outcome = ir.FloatOEQ
	case a < b:
		outcome = ir.FloatOLT
	case a > b:
		outcome = ir.FloatOGT
	}
	return ctx.Bool(p&outcome != 0)
}

func floatCast(op ir.Opcode, x ir.Constant, to *ir.Type) ir.Constant {
	if op == ir.OpUIToFP || op == ir.OpSIToFP {
		return intToFloat(op == ir.OpSIToFP, x, to)
	}
	a, ok := floatOperand(x)
	switch {
	case !ok:
		return nil
	case to.IsFloat() && math.IsNaN(a):
		return quieted(to, x)
	case to.IsFloat():
		return floatResult(to, a)
	case math.IsNaN(a) || math.IsInf(a, 0):
		return ir.Poison(to)
	}
	whole, _ := big.NewFloat(a).Int(nil)
	bits := apint.FromBig(to.Width(), whole)
	held := bits.Big()
	if op == ir.OpFPToSI {
		held = bits.SignedBig()
	}
	return intResult(to, bits, held.Cmp(whole) != 0)
}

func intToFloat(signed bool, x ir.Constant, to *ir.Type) ir.Constant {
	a, ok := intOperand(x)
	if !ok {
		return nil
	}
	whole := a.Big()
	if signed {
		whole = a.SignedBig()
	}
	exact := new(big.Float).SetInt(whole)
	if to.Kind() == ir.TypeFloat {
		rounded, _ := exact.Float32()
		return floatResult(to, float64(rounded))
	}
	rounded, _ := exact.Float64()
	return floatResult(to, rounded)
}
