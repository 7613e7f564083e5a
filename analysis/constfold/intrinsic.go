package constfold

import (
	"math"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/target"
)

func intrinsic(callee *ir.Function, call *ir.Instr, args []ir.Constant) ir.Constant {
	t, name, traits := call.Type(), callee.Intrinsic(), callee.Traits()
	if name == ir.IntrinsicFMulAdd && target.Of(call.Func()).FMA {
		name = ir.IntrinsicFMA
	}
	switch {
	case name == "" || len(args) == 0 || len(args) > len(lane{}) || call.HasFnAttr(ir.AttrStrictFP):
		return nil
	case traits.Has(ir.Expects):
		return args[0]
	case name == ir.IntrinsicIsConstant:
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
	case ir.IntrinsicUMin:
		result = a.UMin(b)
	case ir.IntrinsicUMax:
		result = a.UMax(b)
	case ir.IntrinsicSMin:
		result = a.SMin(b)
	case ir.IntrinsicSMax:
		result = a.SMax(b)
	case ir.IntrinsicUAddSat:
		result = a.UAddSat(b)
	case ir.IntrinsicSAddSat:
		result = a.SAddSat(b)
	case ir.IntrinsicUSubSat:
		result = a.USubSat(b)
	case ir.IntrinsicSSubSat:
		result = a.SSubSat(b)
	case ir.IntrinsicUCmp:
		result = count(a.Cmp(b))
	case ir.IntrinsicSCmp:
		result = count(a.SCmp(b))
	case ir.IntrinsicAbs:
		result, poison = a.Abs(), a.IsMinSigned() && b.IsOne()
	case ir.IntrinsicCtpop:
		result = count(a.OnesCount())
	case ir.IntrinsicCtlz:
		result, poison = count(a.LeadingZeros()), a.IsZero() && b.IsOne()
	case ir.IntrinsicCttz:
		result, poison = count(a.TrailingZeros()), a.IsZero() && b.IsOne()
	case ir.IntrinsicBSwap:
		result = a.ReverseBytes()
	case ir.IntrinsicBitReverse:
		result = a.ReverseBits()
	case ir.IntrinsicFShl, ir.IntrinsicFShr:
		n := int(args[2].URem(count(width)).Uint64())
		if name == ir.IntrinsicFShr {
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
	if name == ir.IntrinsicFAbs || name == ir.IntrinsicCopySign {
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
	case ir.IntrinsicSqrt:
		return floatResult(t, math.Sqrt(a))
	case ir.IntrinsicFloor:
		return floatResult(t, math.Floor(a))
	case ir.IntrinsicCeil:
		return floatResult(t, math.Ceil(a))
	case ir.IntrinsicTrunc:
		return floatResult(t, math.Trunc(a))
	case ir.IntrinsicRound:
		return floatResult(t, math.Round(a))
	case ir.IntrinsicRoundEven, ir.IntrinsicRInt, ir.IntrinsicNearbyInt:
		return floatResult(t, math.RoundToEven(a))
	case ir.IntrinsicMinNum, ir.IntrinsicMinimum, ir.IntrinsicMinimumNum:
		return floatResult(t, min(a, b))
	case ir.IntrinsicMaxNum, ir.IntrinsicMaximum, ir.IntrinsicMaximumNum:
		return floatResult(t, max(a, b))
	case ir.IntrinsicFMA:
		return fused(t, a, b, args[2])
	case ir.IntrinsicFMulAdd: // unfused, as on a target without the instruction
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
