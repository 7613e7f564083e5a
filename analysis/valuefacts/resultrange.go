package valuefacts

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// ResultRange returns a range for the integer result of an instruction other than a phi, given a range for each of
// its integer operands. It is empty if the result is always poison.
func ResultRange(in *ir.Instr, operand func(i int) apint.Range) apint.Range {
	width := in.Type().Scalar().Width()
	switch op := in.Op(); op {
	case ir.OpAdd:
		return sumRange(operand(0), operand(1), in.Flags())
	case ir.OpSub:
		if x := operand(0); !x.IsFull() || in.Has(ir.NUW) {
			return differenceRange(x, operand(1), in.Flags())
		}
	case ir.OpMul:
		if y := operand(1); !y.IsFull() {
			return productRange(operand(0), y, in.Flags())
		}
	case ir.OpAnd:
		return operand(0).And(operand(1))
	case ir.OpOr:
		return operand(0).Or(operand(1))
	case ir.OpXor:
		if y := operand(1); !y.IsFull() {
			return xorRange(operand(0), y)
		}
	case ir.OpUDiv:
		return operand(0).UDiv(operand(1))
	case ir.OpURem:
		return operand(0).URem(operand(1))
	case ir.OpSDiv, ir.OpSRem:
		return signedDivisionRange(op, operand(0), operand(1))
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return shiftRange(in, operand(0), operand(1))
	case ir.OpZExt:
		return operand(0).ZExt(width)
	case ir.OpSExt:
		return operand(0).SExt(width)
	case ir.OpTrunc:
		return operand(0).Trunc(width)
	case ir.OpSelect:
		if x := operand(1); !x.IsFull() {
			return x.Union(operand(2))
		}
	case ir.OpCall:
		return intrinsicRange(in, operand)
	}
	return apint.FullRange(width)
}

func nonNegative(width int) apint.Range {
	return apint.Between(apint.Zero(width), apint.MaxSigned(width))
}

func sumRange(x, y apint.Range, flags ir.Flags) apint.Range {
	switch flags & (ir.NUW | ir.NSW) {
	case 0:
		return x.Add(y)
	case ir.NUW:
		return x.AddNUW(y)
	case ir.NSW:
		return x.AddNSW(y)
	}
	return x.AddNUW(y).Intersect(x.AddNSW(y))
}

func differenceRange(x, y apint.Range, flags ir.Flags) apint.Range {
	r := x.Sub(y)
	if flags&ir.NUW != 0 {
		r = r.Intersect(Satisfying(ir.ULE, x))
	}
	if flags&ir.NSW != 0 {
		r = r.Intersect(apint.Between(x.SMin().SSubSat(y.SMax()), x.SMax().SSubSat(y.SMin())))
	}
	return r
}

func productRange(x, y apint.Range, flags ir.Flags) apint.Range {
	r := x.Mul(y)
	if flags&ir.NSW != 0 && !x.SMin().IsNegative() && !y.SMin().IsNegative() {
		r = r.Intersect(nonNegative(x.Width()))
	}
	return r
}

func xorRange(x, y apint.Range) apint.Range {
	if mask, ok := y.SingleValue(); ok && mask.IsAllOnes() {
		return y.Sub(x)
	}
	width := x.Width()
	return apint.Between(apint.Zero(width), apint.LowBits(width, x.UMax().Or(y.UMax()).BitLen()))
}

func signedDivisionRange(op ir.Opcode, x, divisor apint.Range) apint.Range {
	least, most := divisor.SMin(), divisor.SMax()
	switch {
	case !least.IsNegative() && !x.SMin().IsNegative() && op == ir.OpSDiv:
		return x.UDiv(divisor)
	case !least.IsNegative() && !x.SMin().IsNegative():
		return x.URem(divisor)
	case op == ir.OpSRem && !x.SMin().IsNegative():
		return Satisfying(ir.ULE, x)
	case !least.IsPositive():
		return apint.FullRange(x.Width())
	case op == ir.OpSRem:
		return apint.Between(most.Dec().Neg(), most.Dec())
	}
	return apint.Between(x.SMin().SDiv(least), x.SMax().SDiv(least).SMax(x.SMax().SDiv(most)))
}

func shiftRange(in *ir.Instr, x, amount apint.Range) apint.Range {
	width := x.Width()
	least, most := int(amount.UMin().Limited(uint64(width))), int(amount.UMax().Limited(uint64(width-1)))
	switch {
	case least == width:
		return apint.FullRange(width)
	case in.Op() == ir.OpShl && least == most && least < width-1:
		return productRange(x, apint.Single(apint.OneBit(width, least)), in.Flags())
	case in.Op() == ir.OpShl:
		return x.Mul(apint.Between(apint.OneBit(width, least), apint.OneBit(width, most)))
	case in.Op() == ir.OpLShr:
		return apint.Between(x.UMin().LShr(most), x.UMax().LShr(least))
	}
	low, high := x.SMin(), x.SMax()
	return apint.Between(low.AShr(least).SMin(low.AShr(most)), high.AShr(least).SMax(high.AShr(most)))
}

func intrinsicRange(in *ir.Instr, operand func(i int) apint.Range) apint.Range {
	width := in.Type().Scalar().Width()
	switch in.Intrinsic() {
	case ir.IntrinsicUMin:
		return operand(0).UMinWith(operand(1))
	case ir.IntrinsicUMax:
		return operand(0).UMaxWith(operand(1))
	case ir.IntrinsicSMin:
		return operand(0).SMinWith(operand(1))
	case ir.IntrinsicSMax:
		return operand(0).SMaxWith(operand(1))
	case ir.IntrinsicUAddSat:
		x, y := operand(0), operand(1)
		return apint.Between(x.UMin().UAddSat(y.UMin()), x.UMax().UAddSat(y.UMax()))
	case ir.IntrinsicUSubSat:
		x, y := operand(0), operand(1)
		return apint.Between(x.UMin().USubSat(y.UMax()), x.UMax().USubSat(y.UMin()))
	case ir.IntrinsicCtpop, ir.IntrinsicCtlz, ir.IntrinsicCttz:
		return apint.Between(apint.Zero(width), apint.New(width, uint64(width)))
	case ir.IntrinsicAbs:
		x := operand(0)
		r := apint.Between(apint.Zero(width), x.SMin().Abs().UMax(x.SMax().Abs()))
		if minIsPoison, _ := ir.IntValue(in.Operand(1)); minIsPoison.IsOne() {
			return r.Intersect(nonNegative(width))
		}
		return r
	case ir.IntrinsicSCmp, ir.IntrinsicUCmp:
		return apint.Between(apint.AllOnes(width), apint.One(width))
	}
	if in.HasTrait(ir.Expects) {
		return operand(0)
	}
	return apint.FullRange(width)
}
