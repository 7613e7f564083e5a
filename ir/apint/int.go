// Package apint provides integers of any fixed bit width with wrap-around
// arithmetic, and wrapped ranges of them.
//
// An [Int] has no sign of its own: as in LLVM IR, each operation says whether
// it reads its operands as signed or unsigned. Operations on two integers
// panic unless both have the same width.
package apint

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// Int is an immutable integer of a fixed width. Two are == exactly when their
// widths and bits are equal. Widths up to 64 never allocate.
type Int struct {
	width uint32
	lo    uint64
	hi    string // bits 64 and up, big-endian, without leading zero bytes
}

func lowMask(width uint32) uint64 {
	if width >= 64 {
		return ^uint64(0)
	}
	return 1<<width - 1
}

// New returns v, zero-extended or truncated to the width.
func New(width int, v uint64) Int {
	return Int{width: uint32(width), lo: v & lowMask(uint32(width))}
}

// NewSigned returns v, sign-extended or truncated to the width.
func NewSigned(width int, v int64) Int {
	if width <= 64 || v >= 0 {
		return New(width, uint64(v))
	}
	return FromBig(width, big.NewInt(v))
}

// FromBool returns the one-bit integer for b.
func FromBool(b bool) Int {
	if b {
		return Int{width: 1, lo: 1}
	}
	return Int{width: 1}
}

// FromBig returns v modulo 2^width. It does not keep or change v.
func FromBig(width int, v *big.Int) Int {
	if v.Sign() < 0 || v.BitLen() > width {
		mask := powerOfTwo(width)
		v = mask.And(v, mask.Sub(mask, big.NewInt(1)))
	}
	if v.IsUint64() {
		return New(width, v.Uint64())
	}
	bytes := v.Bytes()
	split := len(bytes) - 8
	x := Int{width: uint32(width), hi: string(bytes[:split])}
	for _, b := range bytes[split:] {
		x.lo = x.lo<<8 | uint64(b)
	}
	return x
}

func powerOfTwo(n int) *big.Int { return new(big.Int).SetBit(new(big.Int), n, 1) }

// FromWords returns the integer whose 64-bit words, least significant first,
// are given. Missing words are zero and surplus bits are dropped.
func FromWords(width int, words []uint64) Int {
	if len(words) == 0 {
		return Zero(width)
	}
	if width <= 64 || len(words) == 1 {
		return New(width, words[0])
	}
	bytes := make([]byte, 0, 8*len(words))
	for _, w := range slices.Backward(words) {
		bytes = appendBigEndian(bytes, w)
	}
	return FromBig(width, new(big.Int).SetBytes(bytes))
}

func appendBigEndian(dst []byte, w uint64) []byte {
	for shift := 56; shift >= 0; shift -= 8 {
		dst = append(dst, byte(w>>shift))
	}
	return dst
}

// Parse reads an optionally signed number in the base (2 to 36), without a
// prefix. A number that does not fit wraps around, as literals in LLVM IR do.
func Parse(width int, s string, base int) (Int, error) {
	if v, err := strconv.ParseInt(s, base, 64); err == nil {
		return NewSigned(width, v), nil
	}
	v, ok := new(big.Int).SetString(s, base)
	if !ok {
		return Int{}, fmt.Errorf("%q is not an integer in base %d", strings.Clone(s), base)
	}
	return FromBig(width, v), nil
}

// Zero returns 0.
func Zero(width int) Int { return Int{width: uint32(width)} }

// One returns 1.
func One(width int) Int { return New(width, 1) }

// AllOnes returns -1, which is also the largest unsigned value.
func AllOnes(width int) Int { return NewSigned(width, -1) }

// MinSigned returns the smallest signed value: the sign bit alone.
func MinSigned(width int) Int { return OneBit(width, width-1) }

// MaxSigned returns the largest signed value.
func MaxSigned(width int) Int { return LowBits(width, width-1) }

// OneBit returns the integer in which only bit n is set.
func OneBit(width, n int) Int { return One(width).Shl(n) }

// LowBits returns the integer in which only the lowest n bits are set.
func LowBits(width, n int) Int {
	if n <= 64 {
		return New(width, lowMask(uint32(n)))
	}
	return AllOnes(min(n, width)).ZExt(width)
}

// Width returns the number of bits.
func (x Int) Width() int { return int(x.width) }

// Uint64 returns the low 64 bits.
func (x Int) Uint64() uint64 { return x.lo }

// Int64 returns x sign-extended or truncated to 64 bits.
func (x Int) Int64() int64 {
	if x.width >= 64 {
		return int64(x.lo)
	}
	shift := 64 - x.width
	return int64(x.lo<<shift) >> shift
}

// IsUint64 reports whether Uint64 returns the unsigned value exactly.
func (x Int) IsUint64() bool { return x.hi == "" }

// IsInt64 reports whether Int64 returns the signed value exactly.
func (x Int) IsInt64() bool { return x.width <= 64 || x.SignificantBits() <= 64 }

// Limited returns the unsigned value, or limit if that is smaller.
func (x Int) Limited(limit uint64) uint64 {
	if x.hi != "" {
		return limit
	}
	return min(x.lo, limit)
}

// Words returns enough 64-bit words for the width, least significant first.
func (x Int) Words() []uint64 {
	words := make([]uint64, max(1, (x.width+63)/64))
	words[0] = x.lo
	for i := range len(x.hi) {
		words[1+i/8] |= uint64(x.hi[len(x.hi)-1-i]) << (8 * (i % 8))
	}
	return words
}

// Big returns the unsigned value.
func (x Int) Big() *big.Int {
	if x.hi == "" {
		return new(big.Int).SetUint64(x.lo)
	}
	return new(big.Int).SetBytes(appendBigEndian([]byte(x.hi), x.lo))
}

// SignedBig returns the signed value.
func (x Int) SignedBig() *big.Int {
	v := x.Big()
	if x.IsNegative() {
		v.Sub(v, powerOfTwo(x.Width()))
	}
	return v
}

// IsZero reports whether no bit is set.
func (x Int) IsZero() bool { return x.lo == 0 && x.hi == "" }

// IsOne reports whether the unsigned value is 1.
func (x Int) IsOne() bool { return x.lo == 1 && x.hi == "" }

// IsAllOnes reports whether every bit is set.
func (x Int) IsAllOnes() bool {
	return x.lo == lowMask(x.width) && (x.width <= 64 || x.OnesCount() == x.Width())
}

// IsNegative reports whether the sign bit is set.
func (x Int) IsNegative() bool {
	if x.width <= 64 {
		return x.lo>>(x.width-1) != 0
	}
	return x.Bit(x.Width() - 1)
}

// IsPositive reports whether the signed value is greater than zero.
func (x Int) IsPositive() bool { return !x.IsZero() && !x.IsNegative() }

// IsMinSigned reports whether x is the smallest signed value.
func (x Int) IsMinSigned() bool { return x.IsNegative() && x.OnesCount() == 1 }

// IsPowerOfTwo reports whether exactly one bit is set.
func (x Int) IsPowerOfTwo() bool { return x.OnesCount() == 1 }

// Append appends x in decimal to dst.
func (x Int) Append(dst []byte, signed bool) []byte {
	switch {
	case signed && x.IsInt64():
		return strconv.AppendInt(dst, x.Int64(), 10)
	case signed:
		return x.SignedBig().Append(dst, 10)
	case x.hi == "":
		return strconv.AppendUint(dst, x.lo, 10)
	}
	return x.Big().Append(dst, 10)
}

// String returns the signed value in decimal.
func (x Int) String() string { return string(x.Append(nil, true)) }

// ZExt returns x zero-extended to the width, or truncated if that is narrower.
func (x Int) ZExt(width int) Int {
	switch {
	case width <= 64 || x.hi == "":
		return New(width, x.lo)
	case width >= x.Width():
		x.width = uint32(width)
		return x
	}
	return FromBig(width, x.Big())
}

// SExt returns x sign-extended to the width, or truncated if that is narrower.
func (x Int) SExt(width int) Int {
	if x.width <= 64 {
		return NewSigned(width, x.Int64())
	}
	return FromBig(width, x.SignedBig())
}

// Trunc returns the low bits of x. The width must not exceed that of x.
func (x Int) Trunc(width int) Int { return x.ZExt(width) }
