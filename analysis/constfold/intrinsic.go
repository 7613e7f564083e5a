package constfold

import (
	"math"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/target"
)

func intrinsic(callee *ir.Function, call *ir.Instr, args []ir.Constant) ir.Constant {
	t, name, traits := call.Type(), callee.Intrinsic(), callee.Traits()
	if name == "llvm.fmuladd" && target.Of(call.Func()).FMA {
		name = "llvm.fma"
	}
	switch {
	case name == "" || len(args) == 0 || len(args) > len(lane{}) || call.HasFnAttr(ir.AttrStrictFP):
		return nil
	case traits.Has(ir.Expects):
		return args[0]
	case name == "llvm.is.constant":
		if c, ok := args[0].(*ir.Const); ok && !c.MentionsGlobal() {
			return t.Context().Bool(true)
		}
	case traits.Has(ir.Checked):
		return withOverflow(traits, t, args)
	case !traits.Has(ir.LaneWise):
	case t.Scalar().IsInt():
		return knownOnly(t, args, func(t *ir.Type, x lane) ir.Constant { return intIntrinsic(name, t, x) })
	case t.Scalar().IsFloat():
		return knownOnly(t, args, func(t *ir.Type, x lane) ir.Constant { return floatIntrinsic(name, t, x) })
	}
	return nil
}

// knownOnly is lanewise for an operation that may be unknown, and then need not pass poison on.
func knownOnly(t *ir.Type, args []ir.Constant, scalar func(*ir.Type, lane) ir.Constant) ir.Constant {
	var zeros lane
	for i, arg := range args {
		zeros[i] = ir.Zero(arg.Type().Scalar())
	}
	if scalar(t.Scalar(), zeros) == nil {
		return nil
	}
	return lanewise(t, args, scalar)
}

func withOverflow(traits ir.Traits, t *ir.Type, args []ir.Constant) ir.Constant {
	a, okA := ir.IntValue(args[0])
	b, okB := ir.IntValue(args[1])
	if !okA || !okB {
		return nil
	}
	result, wraps, signedWraps := checked(traits.Op(), a, b)
	if traits.Has(ir.Signed) {
		wraps = signedWraps
	}
	return ir.NewAggregate(t, ir.NewBits(t.At(0), result), t.Context().Bool(wraps))
}

func intIntrinsic(name string, t *ir.Type, x lane) ir.Constant {
	var args [len(x)]apint.Int
	for i := 0; i < len(x) && x[i] != nil; i++ {
		var ok bool
		if args[i], ok = intOperand(x[i]); !ok {
			return nil
		}
	}
	a, b, width := args[0], args[1], t.Width()
	count := func(n int) apint.Int { return apint.NewSigned(width, int64(n)) }
	var result apint.Int
	poison := false
	switch name {
	case "llvm.umin":
		result = a.UMin(b)
	case "llvm.umax":
		result = a.UMax(b)
	case "llvm.smin":
		result = a.SMin(b)
	case "llvm.smax":
		result = a.SMax(b)
	case "llvm.uadd.sat":
		result = a.UAddSat(b)
	case "llvm.sadd.sat":
		result = a.SAddSat(b)
	case "llvm.usub.sat":
		result = a.USubSat(b)
	case "llvm.ssub.sat":
		result = a.SSubSat(b)
	case "llvm.ucmp":
		result = count(a.Cmp(b))
	case "llvm.scmp":
		result = count(a.SCmp(b))
	case "llvm.abs":
		result, poison = a.Abs(), a.IsMinSigned() && b.IsOne()
	case "llvm.ctpop":
		result = count(a.OnesCount())
	case "llvm.ctlz":
		result, poison = count(a.LeadingZeros()), a.IsZero() && b.IsOne()
	case "llvm.cttz":
		result, poison = count(a.TrailingZeros()), a.IsZero() && b.IsOne()
	case "llvm.bswap":
		result = a.ReverseBytes()
	case "llvm.bitreverse":
		result = a.ReverseBits()
	case "llvm.fshl", "llvm.fshr":
		n := int(args[2].URem(count(width)).Uint64())
		if name == "llvm.fshr" {
			n = width - n
		}
		result = a.Shl(n).Or(b.LShr(width - n))
	default:
		return nil
	}
	return intResult(t, result, poison)
}

// floatIntrinsic covers the functions whose result is exactly defined, so that the host does not matter.
func floatIntrinsic(name string, t *ir.Type, x lane) ir.Constant {
	if name == "llvm.fabs" || name == "llvm.copysign" {
		return withSign(t, x[0], x[1])
	}
	var args [len(x)]float64
	for i := 0; i < len(x) && x[i] != nil; i++ {
		var ok bool
		if args[i], ok = floatOperand(x[i]); !ok || math.IsNaN(args[i]) {
			return nil
		}
	}
	switch a, b := args[0], args[1]; name {
	case "llvm.sqrt":
		return floatResult(t, math.Sqrt(a))
	case "llvm.floor":
		return floatResult(t, math.Floor(a))
	case "llvm.ceil":
		return floatResult(t, math.Ceil(a))
	case "llvm.trunc":
		return floatResult(t, math.Trunc(a))
	case "llvm.round":
		return floatResult(t, math.Round(a))
	case "llvm.roundeven", "llvm.rint", "llvm.nearbyint":
		return floatResult(t, math.RoundToEven(a))
	case "llvm.minnum", "llvm.minimum", "llvm.minimumnum":
		return floatResult(t, min(a, b))
	case "llvm.maxnum", "llvm.maximum", "llvm.maximumnum":
		return floatResult(t, max(a, b))
	case "llvm.fma":
		return fused(t, a, b, args[2])
	case "llvm.fmuladd": // unfused, as on a target without the instruction
		if product := floatBinary(t, ir.OpFMul, x[0], x[1]); product != nil {
			return floatBinary(t, ir.OpFAdd, product, x[2])
		}
	}
	return nil
}

// withSign gives a number the sign of another, or makes it positive if sign is nil.
func withSign(t *ir.Type, number, sign ir.Constant) ir.Constant {
	bits, ok := floatBits(number)
	if !ok {
		return nil
	}
	bits = bits.And(apint.MaxSigned(t.Width()))
	if sign != nil {
		from, ok := floatBits(sign)
		if !ok {
			return nil
		}
		bits = bits.Or(from.And(apint.MinSigned(t.Width())))
	}
	return ir.NewBits(t, bits)
}
