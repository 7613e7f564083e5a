package constfold

import (
	"math"
	"math/big"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/target"
)

// This file picks, where LangRef allows several results, the one that the machine would compute. Programs that
// overflow a signed constant or print a NaN then behave as they do without optimisation.

func asMachine(in *ir.Instr, ops []ir.Constant, exact ir.Constant) ir.Constant {
	op := in.Op()
	switch {
	case !op.IsBinary() && !op.IsCast() && op != ir.OpCall:
	case anyLane(exact, func(lane ir.Constant) bool { return match.IsPoison(lane) }):
		if defined := despitePoison(in, ops); defined != nil {
			return defined
		}
	case !op.IsCast() && anyLane(exact, isNaN) && isX86(in) && !slices.ContainsFunc(ops, mayBeNaN):
		return lanewise(in.Type(), []ir.Constant{exact}, func(t *ir.Type, x lane) ir.Constant {
			if isNaN(x[0]) {
				return negate(t, x[0])
			}
			return x[0]
		})
	}
	return exact
}

func isX86(in *ir.Instr) bool { return target.ArchOf(in.Func().Module().Triple).IsX86() }

func isNaN(v ir.Constant) bool {
	x, ok := floatOperand(v)
	return ok && math.IsNaN(x)
}

func mayBeNaN(v ir.Constant) bool { return anyLane(v, isNaN) }

func anyLane(v ir.Constant, holds func(ir.Constant) bool) bool {
	c, ok := v.(*ir.Const)
	return holds(v) || ok && c.Type().IsVector() && slices.ContainsFunc(c.Operands(), holds)
}

// despitePoison returns what the machine gives for an operation whose result is poison, or nil.
func despitePoison(in *ir.Instr, ops []ir.Constant) ir.Constant {
	t, layout := in.Type(), in.Func().Module().DataLayout()
	switch op := in.Op(); {
	case op == ir.OpShl, op == ir.OpLShr, op == ir.OpAShr:
		return Binary(op, 0, ops[0], ShiftAmount(ops[1]))
	case op.IsBinary():
		return Binary(op, 0, ops[0], ops[1])
	case op == ir.OpFPToSI, op == ir.OpFPToUI:
		x, ok := floatOperand(ops[0])
		if !ok || t.Width() > 64 {
			return nil
		}
		return ir.NewBits(t, apint.New(t.Width(), convertOutOfRange(in, x)))
	case op.IsCast():
		return Cast(layout, op, 0, ops[0], t)
	}
	switch name := in.Intrinsic(); name {
	case ir.IntrinsicAbs, ir.IntrinsicCtlz, ir.IntrinsicCttz:
		return intrinsic(in.CalledFunc(), in, []ir.Constant{ops[0], t.Context().Bool(false)})
	}
	return nil
}

// ShiftAmount returns the amount by which a machine shifts a 32- or 64-bit integer when it is told to shift by
// its width or more. It returns any other amount as it is.
func ShiftAmount(amount ir.Constant) ir.Constant {
	n, ok := ir.IntValue(amount)
	if !ok || n.Width() != 32 && n.Width() != 64 {
		return amount
	}
	return ir.NewInt(amount.Type(), int64(n.Uint64()%uint64(n.Width())))
}

// convertOutOfRange converts a number to an integer that cannot hold it. Machines convert to 32 or 64 bits and
// drop the rest. Where that overflows too, x86 gives the least integer and the others the nearest.
func convertOutOfRange(in *ir.Instr, x float64) uint64 {
	signed, width := in.Op() == ir.OpFPToSI, 32
	if in.Type().Width() > 32 || isX86(in) && !signed && in.Type().Width() == 32 {
		width = 64
	}
	half := math.Ldexp(1, width-1)
	switch {
	case isX86(in) && !(x >= -half && x < half):
		return 1 << (width - 1)
	case isX86(in):
		return uint64(int64(x))
	case math.IsNaN(x), !signed && x < 0:
		return 0
	case signed && x < -half:
		return 1 << (width - 1)
	case signed && x >= half:
		return 1<<(width-1) - 1
	case x >= 2*half:
		return math.MaxUint64
	}
	return uint64(int64(x))
}

// fused returns a*b + c with one rounding.
func fused(t *ir.Type, a, b, c float64) ir.Constant {
	result := math.FMA(a, b, c)
	if t.Kind() == ir.TypeFloat && result != 0 && !math.IsNaN(result) && !math.IsInf(result, 0) {
		const exactBits = 512 // spans the exponents of a float and of a product of two
		rounded, _ := new(big.Float).SetPrec(exactBits).Add(big.NewFloat(a*b), big.NewFloat(c)).Float32()
		result = float64(rounded)
	}
	return floatResult(t, result)
}

// quieted returns a NaN as arithmetic passes it on to a result of type t: quiet, with its sign and as much of its
// payload as fits.
func quieted(t *ir.Type, nan ir.Constant) ir.Constant {
	bits, ok := floatBits(nan)
	if !ok || !isFoldableFloat(t) {
		return floatResult(t, math.NaN())
	}
	const floatFraction, doubleFraction = 23, 52
	const extraBits = doubleFraction - floatFraction
	fraction := bits.Uint64() & (1<<doubleFraction - 1)
	if nan.Type().Kind() == ir.TypeFloat {
		fraction = bits.Uint64() & (1<<floatFraction - 1) << extraBits
	}
	if t.Kind() == ir.TypeFloat {
		fraction >>= extraBits
	}
	preferred, _ := floatBits(floatResult(t, math.NaN()))
	result := ir.NewBits(t, preferred.Or(apint.New(t.Width(), fraction)))
	if bits.IsNegative() {
		return negate(t, result)
	}
	return result
}
