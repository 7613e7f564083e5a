package instcombine

import (
	"math"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
)

// A domain is some arguments for which a mathematical function sets no errno, in any type.
type domain struct{ low, high float64 }

const (
	huge = 0x1p100
	tiny = 1 / huge
)

var domains = map[string][]domain{
	"sin": {{-huge, huge}}, "cos": {{-huge, huge}}, "tan": {{-huge, huge}}, "atan": {{-huge, huge}},
	"asin": {{-1, 1}}, "acos": {{-1, 1}},
	"exp": {{-80, 80}}, "exp2": {{-100, 100}},
	"log": {{tiny, huge}}, "log2": {{tiny, huge}}, "log10": {{tiny, huge}},
	"sqrt": {{0, huge}},
	"pow":  {{0x1p-8, 0x1p8}, {-12, 12}},
}

// mathOfConstants turns a call that cannot set errno into an intrinsic, which may leave a loop. The result is still
// that of the program's library, which need not round as this machine's does.
func (c *combiner) mathOfConstants(in *ir.Instr, name string) ir.Value {
	if in.Type().Kind() != ir.TypeDouble {
		name = name[:len(name)-1] // as in sinf and sinl
	}
	arguments := domains[name]
	if arguments == nil || len(arguments) != in.NumArgs() || !in.Type().IsFloat() {
		return nil
	}
	for i, d := range arguments {
		x, ok := match.Float(in.Operand(i))
		if !ok {
			x, ok = wholeLongDouble(in.Operand(i), 0)
		}
		if !ok || !(d.low <= x && x <= d.high) || x != 0 && math.Abs(x) < tiny {
			return nil
		}
	}
	return c.b.Intrinsic("llvm."+name, in.Args()...)
}

// wholeLongDouble evaluates sums of small whole numbers in x86's long double, which package fold leaves alone.
// C++'s real random numbers take the logarithm of one each time.
func wholeLongDouble(v ir.Value, depth int) (number float64, ok bool) {
	const bias, mostBits = 16383, 40
	if v.Type().Kind() != ir.TypeX86FP80 || depth > maxDepth {
		return 0, false
	}
	if k, ok := v.(*ir.Const); ok && k.Kind() == ir.ConstFloat {
		digits, exponent := k.Bits().Trunc(64), int(k.Bits().LShr(64).Uint64())-bias
		if exponent < 0 || exponent >= mostBits || !digits.IsNegative() || digits.TrailingZeros() < 63-exponent {
			return 0, false
		}
		return float64(digits.LShr(63 - exponent).Uint64()), true
	}
	if k, ok := match.Int(match.Operand(v, ir.OpUIToFP)); ok && k.BitLen() <= mostBits {
		return float64(k.Uint64()), true
	}
	in, ok := v.(*ir.Instr)
	if !ok || in.Op() != ir.OpFAdd && in.Op() != ir.OpFSub {
		return 0, false
	}
	x, okX := wholeLongDouble(in.Operand(0), depth+1)
	y, okY := wholeLongDouble(in.Operand(1), depth+1)
	if in.Op() == ir.OpFSub {
		y = -y
	}
	return x + y, okX && okY
}
