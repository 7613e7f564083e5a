package text

import (
	"bytes"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strconv"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

func (p *printer) float(kind ir.TypeKind, value apint.Int) {
	switch kind {
	case ir.TypeFloat:
		p.double(widenFloat(uint32(value.Uint64())))
	case ir.TypeDouble:
		p.double(value.Uint64())
	case ir.TypeHalf:
		p.str("0xH")
		p.hex(value.Uint64(), 4)
	case ir.TypeBFloat:
		p.str("0xR")
		p.hex(value.Uint64(), 4)
	case ir.TypeX86FP80:
		p.str("0xK")
		p.hex(value.LShr(64).Trunc(64).Uint64(), 4)
		p.hex(value.Trunc(64).Uint64(), 16)
	default:
		p.strIf(kind == ir.TypeFP128, "0xL")
		p.strIf(kind == ir.TypePPCFP128, "0xM")
		p.hex(value.Trunc(64).Uint64(), 16)
		p.hex(value.LShr(64).Trunc(64).Uint64(), 16)
	}
}

// widenFloat converts the bits of a float to those of a double, and keeps a signalling NaN signalling.
func widenFloat(single uint32) uint64 {
	if f := float64(math.Float32frombits(single)); !math.IsNaN(f) {
		return math.Float64bits(f)
	}
	return uint64(single>>31)<<63 | 0x7FF<<52 | uint64(single&(1<<23-1))<<29
}

// double prints in decimal where six digits give the value back, and the bits otherwise.
func (p *printer) double(value uint64) {
	if f := math.Float64frombits(value); !math.IsNaN(f) && !math.IsInf(f, 0) {
		var room [24]byte
		decimal := strconv.AppendFloat(room[:0], f, 'e', 5, 64)
		const smallestNormal = 0x1p-1022
		size := math.Abs(f)
		if isSmallInt := size < 1e6 && size == math.Trunc(size); !isSmallInt && (size < smallestNormal || readsAs(decimal, f)) {
			decimal = truncateLikeLLVM(decimal, f)
		}
		if readsAs(decimal, f) {
			p.buf = append(p.buf, slices.Insert(decimal, bytes.IndexByte(decimal, 'e'), '0')...)
			return
		}
	}
	p.str("0x")
	p.hex(value, max(1, (bits.Len64(value)+3)/4))
}

func readsAs(decimal []byte, f float64) bool {
	back, _ := strconv.ParseFloat(string(decimal), 64)
	return back == f
}

// truncateLikeLLVM turns f rounded to six digits into the six that LLVM arrives at. That cuts the
// exact expansion down to about 20 bits first, and where only six digits remain, none is left to
// round by. So 1e23, which lies just below its decimal, is not found.
func truncateLikeLLVM(rounded []byte, f float64) []byte {
	fraction, exponent := math.Frexp(math.Abs(f))
	significand := uint64(fraction * (1 << 53))
	zeros := bits.TrailingZeros64(significand)
	exact := new(big.Int).SetUint64(significand >> zeros)
	if exponent += zeros - 53; exponent >= 0 {
		exact.Lsh(exact, uint(exponent))
	} else {
		exact.Mul(exact, bigPower(5, -exponent))
	}
	dropped := max(0, exact.BitLen()-20) * 59 / 196
	kept := exact.Quo(exact, bigPower(10, dropped)).String()
	if len(kept) != 6 {
		return rounded
	}
	sign := rounded[:bytes.IndexByte(rounded, '.')-1]
	return fmt.Appendf(slices.Clone(sign), "%s.%se%+03d", kept[:1], kept[1:], min(exponent, 0)+dropped+5)
}

func bigPower(base int64, exponent int) *big.Int {
	return new(big.Int).Exp(big.NewInt(base), big.NewInt(int64(exponent)), nil)
}
