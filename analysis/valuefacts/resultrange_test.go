package valuefacts_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/analysis/constfold"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// overflows reports whether an operation breaks a promise of its flags, by doing it again in a wider type.
func overflows(in *ir.Instr, x, y apint.Int) bool {
	exact := func(x, y apint.Int) apint.Int {
		switch in.Op() {
		case ir.OpAdd:
			return x.Add(y)
		case ir.OpSub:
			return x.Sub(y)
		case ir.OpMul:
			return x.Mul(y)
		}
		return x.Shl(int(y.Limited(8)))
	}
	unsigned, signed := exact(x.ZExt(32), y.ZExt(32)), exact(x.SExt(32), y.SExt(32))
	return in.Has(ir.NUW) && unsigned.BitLen() > x.Width() || in.Has(ir.NSW) && signed.SignificantBits() > x.Width()
}

func TestResultRangeHoldsEveryResult(t *testing.T) {
	m := irtest.Parse(t, `
define void @f(i3 %x, i3 %y) {
  add i3 %x, %y
  add nuw nsw i3 %x, %y
  sub i3 %x, %y
  sub nuw i3 %x, %y
  sub nsw i3 %x, %y
  mul nsw i3 %x, %y
  xor i3 %x, %y
  sdiv i3 %x, %y
  srem i3 %x, %y
  shl i3 %x, %y
  shl nsw i3 %x, %y
  lshr i3 %x, %y
  ashr i3 %x, %y
  call i3 @llvm.uadd.sat.i3(i3 %x, i3 %y)
  call i3 @llvm.usub.sat.i3(i3 %x, i3 %y)
  call i3 @llvm.abs.i3(i3 %x, i1 false)
  ret void
}`)
	const width, count = 3, 8
	number := func(n int) apint.Int { return apint.New(width, uint64(n%count)) }
	for in := m.Func("f").Entry().First(); !in.Op().IsTerminator(); in = in.Next() {
		for pair := range count * count {
			x, y := number(pair), number(pair/count)
			operands := []ir.Value{ir.NewBits(in.Type(), x), ir.NewBits(in.Type(), y)}
			if in.Op() == ir.OpCall {
				operands = append(operands, in.Callee())
			}
			if in.Intrinsic() == "llvm.abs" {
				operands[1] = in.Operand(1)
			}
			result, ok := ir.IntValue(constfold.Exact(in, operands))
			if !ok || overflows(in, x, y) {
				continue
			}
			for ends := range count * count * count * count {
				ranges := [2]apint.Range{
					apint.Between(number(ends), number(ends>>3)), apint.Between(number(ends>>6), number(ends>>9)),
				}
				if !ranges[0].Contains(x) || !ranges[1].Contains(y) {
					continue
				}
				if r := valuefacts.ResultRange(in, func(i int) apint.Range { return ranges[i] }); !r.Contains(result) {
					require.Failf(t, "result outside", "%v %s of %v: %v is not in %v", in.Op(), in.Intrinsic(), ranges, result, r)
				}
			}
		}
	}
}

func TestCompareRangesDecidesJustWhereAllPairsAgree(t *testing.T) {
	const width = 3
	var values []apint.Int
	for v := range uint64(1 << width) {
		values = append(values, apint.New(width, v))
	}
	var ranges []apint.Range
	for _, first := range values {
		for _, last := range values {
			ranges = append(ranges, apint.Between(first, last))
		}
	}
	for p := ir.EQ; p <= ir.SLE; p++ {
		for _, r := range ranges {
			for _, s := range ranges {
				seen := map[bool]bool{}
				for _, x := range values {
					for _, y := range values {
						if r.Contains(x) && s.Contains(y) {
							seen[p.Holds(x, y)] = true
						}
					}
				}
				if value, ok := valuefacts.CompareRanges(p, r, s); ok != (len(seen) == 1) || ok && !seen[value] {
					t.Fatalf("%v %v %v: got %v, %v", r, p, s, value, ok)
				}
			}
		}
	}
}
