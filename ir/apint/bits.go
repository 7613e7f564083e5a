package apint

import (
	"math/big"
	"math/bits"
	"slices"
)

// And returns x&y.
func (x Int) And(y Int) Int {
	if x.narrow(y) || x.hi == "" || y.hi == "" {
		return x.with(x.lo & y.lo)
	}
	return x.wide((*big.Int).And, y)
}

// Or returns x|y.
func (x Int) Or(y Int) Int {
	if x.narrow(y) {
		return x.with(x.lo | y.lo)
	}
	return x.wide((*big.Int).Or, y)
}

// Xor returns x^y.
func (x Int) Xor(y Int) Int {
	if x.narrow(y) {
		return x.with(x.lo ^ y.lo)
	}
	return x.wide((*big.Int).Xor, y)
}

// Not returns x with every bit flipped.
func (x Int) Not() Int {
	if x.width <= 64 {
		return x.with(^x.lo)
	}
	v := x.Big()
	return FromBig(x.Width(), v.Not(v))
}

// Shl returns x<<n, which is zero once n reaches the width.
func (x Int) Shl(n int) Int {
	if x.width <= 64 {
		return x.with(x.lo << n)
	}
	v := x.Big()
	return FromBig(x.Width(), v.Lsh(v, uint(min(n, x.Width()))))
}

// LShr returns x>>n, filling with zeros.
func (x Int) LShr(n int) Int {
	if x.hi == "" {
		return x.with(x.lo >> n)
	}
	v := x.Big()
	return FromBig(x.Width(), v.Rsh(v, uint(n)))
}

// AShr returns x>>n, filling with the sign bit.
func (x Int) AShr(n int) Int {
	if x.width <= 64 {
		return x.with(uint64(x.Int64() >> n))
	}
	v := x.SignedBig()
	return FromBig(x.Width(), v.Rsh(v, uint(n)))
}

// Bit reports whether bit n is set; bit 0 is the least significant.
func (x Int) Bit(n int) bool {
	if n < 64 {
		return x.lo>>n&1 != 0
	}
	i := len(x.hi) - 1 - (n-64)/8
	return i >= 0 && x.hi[i]>>(n%8)&1 != 0
}

// BitLen returns the number of bits that the unsigned value needs; 0 for zero.
func (x Int) BitLen() int {
	if x.hi == "" {
		return bits.Len64(x.lo)
	}
	return 64 + 8*(len(x.hi)-1) + bits.Len8(x.hi[0])
}

// SignificantBits returns the number of bits that the signed value needs.
func (x Int) SignificantBits() int { return x.Width() - x.SignBits() + 1 }

// SignBits returns how many of the highest bits equal the sign bit, itself included.
func (x Int) SignBits() int {
	if x.IsNegative() {
		return x.LeadingOnes()
	}
	return x.LeadingZeros()
}

// LeadingZeros returns the number of clear bits above the highest set one.
func (x Int) LeadingZeros() int { return x.Width() - x.BitLen() }

// LeadingOnes returns the number of set bits above the highest clear one.
func (x Int) LeadingOnes() int { return x.Not().LeadingZeros() }

// TrailingZeros returns the number of clear bits below the lowest set one; the width for zero.
func (x Int) TrailingZeros() int {
	switch {
	case x.lo != 0:
		return bits.TrailingZeros64(x.lo)
	case x.hi == "":
		return x.Width()
	}
	return int(x.Big().TrailingZeroBits())
}

// TrailingOnes returns the number of set bits below the lowest clear one.
func (x Int) TrailingOnes() int { return x.Not().TrailingZeros() }

// OnesCount returns the number of set bits.
func (x Int) OnesCount() int {
	n := bits.OnesCount64(x.lo)
	for i := range len(x.hi) {
		n += bits.OnesCount8(x.hi[i])
	}
	return n
}

// ReverseBits returns x with its bits in the opposite order.
func (x Int) ReverseBits() Int { return x.reverse(bits.Reverse64) }

// ReverseBytes returns x with its bytes in the opposite order. The width must be a multiple of 8.
func (x Int) ReverseBytes() Int { return x.reverse(bits.ReverseBytes64) }

func (x Int) reverse(reverseWord func(uint64) uint64) Int {
	if x.width <= 64 {
		return x.with(reverseWord(x.lo) >> (64 - x.width))
	}
	words := x.Words()
	slices.Reverse(words)
	for i, w := range words {
		words[i] = reverseWord(w)
	}
	padded := 64 * len(words)
	return FromWords(padded, words).LShr(padded - x.Width()).Trunc(x.Width())
}
