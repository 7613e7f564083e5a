package interp

import (
	"math"
	"math/big"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

func (m *machine) needArithmetic(t *ir.Type) {
	if t.Kind() != ir.TypeFloat && t.Kind() != ir.TypeDouble {
		m.fail(Unsupported, "arithmetic on %s", t)
	}
}

// breaksFlags reports whether nnan or ninf rules out one of the numbers.
func breaksFlags(flags ir.Flags, numbers ...float64) bool {
	for _, x := range numbers {
		if flags&ir.NoNaNs != 0 && math.IsNaN(x) || flags&ir.NoInfs != 0 && math.IsInf(x, 0) {
			return true
		}
	}
	return false
}

// floatOp applies compute to operands of type t. For float, computing in double
// and rounding again is exact for the basic operations.
func (m *machine) floatOp(flags ir.Flags, t *ir.Type, operands []value, compute func(x, y, z float64) float64) value {
	m.needArithmetic(t)
	for i, operand := range operands {
		if operand.undef == signBit(t) && !operand.poison {
			return eitherSign(t, operand, func(signed value) value {
				return m.floatOp(flags, t, slices.Replace(slices.Clone(operands), i, i+1, signed), compute)
			})
		}
	}
	if result, ok := tainted(t.Width(), operands...); ok {
		return m.mayBePoison(result, flags&ir.PoisonFlags != 0)
	}
	var x [3]float64
	for i, operand := range operands {
		x[i] = operand.float(t)
	}
	result := ofFloat(t, compute(x[0], x[1], x[2]))
	rounded := result.float(t)
	switch {
	case flags != 0 && breaksFlags(flags, x[0], x[1], x[2], rounded):
		return poison
	case math.IsNaN(rounded):
		return m.open(t, result)
	case flags&mayRegroup != 0 && !areShort(t, x[0], x[1], x[2], rounded):
		return m.inexact(t, result)
	case flags&ir.NoSignedZeros != 0 && m.isReference && (rounded == 0 || math.IsInf(rounded, 0)):
		return value{bits: result.bits &^ signBit(t), undef: signBit(t)}
	}
	return result
}

func (m *machine) floatBinary(op ir.Opcode, flags ir.Flags, t *ir.Type, x, y value) value {
	if op != ir.OpFDiv {
		flags &^= ir.AllowReciprocal | ir.ApproxFunc
	}
	result := m.floatOp(flags, t, []value{x, y}, func(a, b, _ float64) float64 {
		switch op {
		case ir.OpFAdd:
			return a + b
		case ir.OpFSub:
			return a - b
		case ir.OpFMul:
			return a * b
		case ir.OpFDiv:
			return a / b
		}
		return math.Mod(a, b)
	})
	if op == ir.OpFDiv && flags&mayRegroup != 0 && !result.poison && !hasExactReciprocal(y.float(t)) {
		return m.inexact(t, result)
	}
	return result
}

// underFlags applies fast-math flags to a value that an instruction only passes on.
func (m *machine) underFlags(flags ir.Flags, t *ir.Type, v value) value {
	if flags&(ir.NoNaNs|ir.NoInfs|ir.NoSignedZeros) == 0 {
		return v
	}
	return rebuild(t, v, func(t *ir.Type, v value) value {
		return m.floatOp(flags&^mayRegroup, t, []value{v}, func(x, _, _ float64) float64 { return x })
	})
}

// withSign returns a floating-point number of any format with its sign bit
// combined with that of sign by a logical operation.
func (m *machine) withSign(op ir.Opcode, t *ir.Type, x, sign value) value {
	if t.Kind() == ir.TypePPCFP128 {
		m.needArithmetic(t)
	}
	return m.binary(op, 0, t.Context().Int(t.Width()), x, sign)
}

func (m *machine) negate(flags ir.Flags, t *ir.Type, x value) value {
	return m.underFlags(flags, t, m.withSign(ir.OpXor, t, x, ofInt(apint.MinSigned(t.Width()))))
}

func (m *machine) floatCompare(p ir.Predicate, flags ir.Flags, t *ir.Type, x, y value) value {
	m.needArithmetic(t)
	outcome := ir.FloatUNO
	switch a, b := x.float(t), y.float(t); {
	case breaksFlags(flags, a, b):
		return poison
	case a == b:
		outcome = ir.FloatOEQ
	case a > b:
		outcome = ir.FloatOGT
	case a < b:
		outcome = ir.FloatOLT
	}
	return ofBool(p&outcome != 0)
}

func (m *machine) floatCast(op ir.Opcode, flags ir.Flags, from, to *ir.Type, x value) value {
	if isEitherZero(from, x) && to.IsInt() {
		x = value{}
	} else if isEitherZero(from, x) {
		return eitherSign(to, value{}, func(zero value) value { return zero })
	}
	if x.undef != 0 {
		return m.mayBePoison(undefOfWidth(to.Width()), flags != 0 || to.IsInt())
	}
	if from.IsInt() {
		return m.intToFloat(op == ir.OpSIToFP, flags, to, x.int(from.Width()))
	}
	m.needArithmetic(from)
	a := x.float(from)
	if to.IsFloat() {
		return m.floatOp(flags, to, nil, func(_, _, _ float64) float64 { return a })
	}
	if result, ok := floatToInt(op == ir.OpFPToSI, to.Width(), a); ok {
		return ofInt(result)
	}
	return poison
}

func (m *machine) intToFloat(signed bool, flags ir.Flags, to *ir.Type, a apint.Int) value {
	m.needArithmetic(to)
	if flags&ir.NonNeg != 0 && a.IsNegative() {
		return poison
	}
	if a.SignificantBits() <= 53 && (signed || !a.IsNegative()) {
		return ofFloat(to, float64(a.Int64()))
	}
	exact := new(big.Float).SetInt(a.Big())
	if signed {
		exact = new(big.Float).SetInt(a.SignedBig())
	}
	if to.Kind() == ir.TypeFloat {
		rounded, _ := exact.Float32()
		return ofFloat(to, float64(rounded))
	}
	rounded, _ := exact.Float64()
	return ofFloat(to, rounded)
}

// floatToInt truncates. ok is false if the result does not fit.
func floatToInt(signed bool, width int, a float64) (result apint.Int, ok bool) {
	a = math.Trunc(a)
	low, high := 0.0, math.Ldexp(1, width)
	if signed {
		low, high = -high/2, high/2
	}
	if math.IsNaN(a) || math.IsInf(a, 0) || a < low || a >= high {
		return result, false
	}
	if math.Abs(a) < 1<<62 {
		return apint.NewSigned(width, int64(a)), true
	}
	whole, _ := big.NewFloat(a).Int(nil)
	return apint.FromBig(width, whole), true
}

// fusedMulAdd rounds once, in the precision of t.
func fusedMulAdd(t *ir.Type, x, y, z float64) float64 {
	sum := math.FMA(x, y, z)
	if t.Kind() != ir.TypeFloat || sum == 0 || math.IsNaN(sum) || math.IsInf(sum, 0) {
		return sum
	}
	const exactBits = 1024
	rounded, _ := new(big.Float).SetPrec(exactBits).Add(big.NewFloat(x*y), big.NewFloat(z)).Float32()
	return float64(rounded)
}

// floatClass returns the bit that llvm.is.fpclass and nofpclass use for a number's class.
func floatClass(t *ir.Type, v value) uint64 {
	x, quiet, smallest := v.float(t), v.bits>>51&1, 0x1p-1022
	if t.Kind() == ir.TypeFloat {
		quiet, smallest = v.bits>>22&1, 0x1p-126
	}
	fromZero := 0
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return 1 << quiet
	case math.IsInf(x, 0):
		fromZero = 3
	case size >= smallest:
		fromZero = 2
	case size > 0:
		fromZero = 1
	}
	if math.Signbit(x) {
		return 1 << (5 - fromZero)
	}
	return 1 << (6 + fromZero)
}
