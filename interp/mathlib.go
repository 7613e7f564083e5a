package interp

import (
	"math"
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// exactFunctions have one right answer.
var exactFunctions = map[string]func(float64) float64{
	"sqrt": math.Sqrt, "floor": math.Floor, "ceil": math.Ceil, "trunc": math.Trunc, "round": math.Round,
	"rint": math.RoundToEven, "nearbyint": math.RoundToEven, "roundeven": math.RoundToEven,
}

// roundedFunctions may differ in the last digit from one C library to another.
var roundedFunctions = map[string]func(float64) float64{
	"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
	"exp": math.Exp, "exp2": math.Exp2, "log": math.Log, "log2": math.Log2, "log10": math.Log10,
	"expm1": math.Expm1, "erf": math.Erf,
	"sinh": math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh, "exp10": func(x float64) float64 { return math.Pow(10, x) },
}

// floatIntrinsic evaluates one lane of an intrinsic whose first operand is of the floating-point type t.
func (m *machine) floatIntrinsic(name string, flags ir.Flags, t, to *ir.Type, x []value) (value, bool) {
	apply := func(compute func(x, y, z float64) float64) value { return m.floatOp(flags, t, x, compute) }
	if exact, ok := exactFunctions[name]; ok {
		return apply(func(a, _, _ float64) float64 { return exact(a) }), true
	}
	if rounded, ok := roundedFunctions[name]; ok {
		return m.open(t, apply(func(a, _, _ float64) float64 { return rounded(a) })), true
	}
	top := apint.MinSigned(t.Width())
	switch name {
	case "fabs":
		return m.underFlags(flags, t, m.withSign(ir.OpAnd, t, x[0], ofInt(top.Not()))), true
	case "copysign":
		size, sign := m.withSign(ir.OpAnd, t, x[0], ofInt(top.Not())), m.withSign(ir.OpAnd, t, x[1], ofInt(top))
		return m.withSign(ir.OpOr, t, size, sign), true
	case "pow":
		return m.open(t, apply(func(a, b, _ float64) float64 { return math.Pow(a, b) })), true
	case "atan2":
		return m.open(t, apply(func(a, b, _ float64) float64 { return math.Atan2(a, b) })), true
	case "fma":
		return apply(func(a, b, c float64) float64 { return fusedMulAdd(t, a, b, c) }), true
	case "fmuladd":
		m.mayFuse = true
		if m.fuses {
			return m.floatIntrinsic("fma", flags, t, to, x)
		}
		return apply(func(a, b, c float64) float64 { return float64(ofFloat(t, a*b).float(t)) + c }), true
	case "minimum", "maximum", "minnum", "maxnum", "minimumnum", "maximumnum":
		flags &^= mayRegroup
		result := apply(func(a, b, _ float64) float64 { return extreme(name, a, b) })
		a, b := x[0].float(t), x[1].float(t)
		hasChoice := a == 0 && b == 0 && x[0] != x[1] || isSignalling(t, x[0]) || isSignalling(t, x[1])
		if (name == "minnum" || name == "maxnum") && hasChoice && !result.poison {
			result = m.open(t, result)
		}
		return result, true
	case "canonicalize":
		return apply(func(a, _, _ float64) float64 { return a }), true
	case "powi", "ldexp":
		return m.scale(name, flags, t, x[0], x[1]), true
	case "lrint", "llrint", "lround", "llround":
		whole, _ := m.floatIntrinsic(strings.TrimLeft(name, "l"), 0, t, t, x)
		result := m.cast(ir.OpFPToSI, 0, t, to, whole)
		if result.poison && !whole.poison {
			result = m.open(to, value{})
		}
		return result, true
	case "is.fpclass":
		m.needArithmetic(t)
		if result, ok := tainted(1, x...); ok {
			return result, true
		}
		return ofBool(floatClass(t, x[0])&x[1].bits != 0), true
	case "fptosi.sat", "fptoui.sat":
		m.needArithmetic(t)
		if result, ok := tainted(to.Width(), x...); ok {
			return result, true
		}
		return ofInt(saturate(name == "fptosi.sat", to.Width(), x[0].float(t))), true
	}
	return value{}, false
}

func isSignalling(t *ir.Type, v value) bool { return floatClass(t, v) == 1 }

// scale evaluates powi or ldexp. The exponent is read as 32 bits.
func (m *machine) scale(name string, flags ir.Flags, t *ir.Type, x, exponent value) value {
	if result, ok := tainted(t.Width(), exponent); ok {
		return result
	}
	n := int(int32(exponent.bits))
	if name == "ldexp" {
		return m.floatOp(flags, t, []value{x}, func(a, _, _ float64) float64 { return math.Ldexp(a, n) })
	}
	// The order of the multiplications is open.
	return m.floatOp(flags|ir.Reassoc, t, []value{x}, func(a, _, _ float64) float64 { return math.Pow(a, float64(n)) })
}

func extreme(name string, a, b float64) float64 {
	switch ignoresNaN := strings.HasSuffix(name, "num"); {
	case ignoresNaN && math.IsNaN(a):
		return b
	case ignoresNaN && math.IsNaN(b):
		return a
	case strings.HasPrefix(name, "min"):
		return min(a, b)
	}
	return max(a, b)
}

func saturate(signed bool, width int, a float64) apint.Int {
	switch result, ok := floatToInt(signed, width, a); {
	case ok:
		return result
	case math.IsNaN(a) || a < 0 && !signed:
		return apint.Zero(width)
	case a < 0:
		return apint.MinSigned(width)
	case signed:
		return apint.MaxSigned(width)
	}
	return apint.AllOnes(width)
}

// mathLibrary executes a function of math.h, for float or double.
func (m *machine) mathLibrary(name string, r *request) (value, bool) {
	t, x := r.site.Type(), r.args
	if len(x) == 0 || !t.IsFloat() || r.argType(0) != t {
		return value{}, false
	}
	if t.Kind() == ir.TypeFloat {
		name = strings.TrimSuffix(name, "f")
	}
	switch {
	case len(x) == 1 && (name == "fabs" || exactFunctions[name] != nil || roundedFunctions[name] != nil),
		len(x) == 2 && (name == "pow" || name == "copysign" || name == "atan2"), len(x) == 3 && name == "fma":
		return m.floatIntrinsic(name, 0, t, t, x)
	case len(x) != 2:
	case name == "fmin" || name == "fmax":
		return m.floatIntrinsic(name[1:]+"num", 0, t, t, x)
	case name == "fmod":
		return m.floatBinary(ir.OpFRem, 0, t, x[0], x[1]), true
	case name == "ldexp":
		return m.scale(name, 0, t, x[0], x[1]), true
	case name == "frexp":
		fraction, exponent := math.Frexp(x[0].float(t))
		m.known(x[0], "the argument of frexp")
		m.store(t.Context().Int(32), 4, value{bits: uint64(uint32(exponent))}, x[1], 1)
		return ofFloat(t, fraction), true
	}
	return value{}, false
}
