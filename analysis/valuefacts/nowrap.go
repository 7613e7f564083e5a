package valuefacts

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// NoWrapFlags returns which of NUW and NSW hold for an add, sub, mul or shl of any values of two ranges.
func NoWrapFlags(op ir.Opcode, x, y apint.Range) (flags ir.Flags) {
	unsigned, signed := apint.Int.UAddOverflow, apint.Int.SAddOverflow
	switch op {
	case ir.OpSub:
		unsigned, signed = apint.Int.USubOverflow, apint.Int.SSubOverflow
	case ir.OpMul:
		unsigned, signed = apint.Int.UMulOverflow, apint.Int.SMulOverflow
	case ir.OpShl:
		width := x.Width()
		if most := int(y.UMax().Limited(uint64(width))); most < width-1 {
			return NoWrapFlags(ir.OpMul, x, apint.Single(apint.OneBit(width, most)))
		}
		return 0
	}
	if cornersFit(unsigned, x.UMin(), x.UMax(), y.UMin(), y.UMax()) {
		flags |= ir.NUW
	}
	if cornersFit(signed, x.SMin(), x.SMax(), y.SMin(), y.SMax()) {
		flags |= ir.NSW
	}
	return flags
}

func cornersFit(op func(x, y apint.Int) (apint.Int, bool), xMin, xMax, yMin, yMax apint.Int) bool {
	fits := func(x, y apint.Int) bool {
		_, overflows := op(x, y)
		return !overflows
	}
	return fits(xMax, yMax) && fits(xMin, yMax) && fits(xMax, yMin) && fits(xMin, yMin)
}
