package apint

import (
	"cmp"
	"math/big"
	"math/bits"
	"strings"
)

// narrow checks that the widths agree and reports whether one word holds them.
func (x Int) narrow(y Int) bool {
	if x.width != y.width {
		panic("apint: the operands have different widths")
	}
	return x.width <= 64
}

func (x Int) with(v uint64) Int { return Int{width: x.width, lo: v & lowMask(x.width)} }

type bigOp func(z, x, y *big.Int) *big.Int

func (x Int) wide(op bigOp, y Int) Int {
	v := x.Big()
	return FromBig(x.Width(), op(v, v, y.Big()))
}

func (x Int) wideSigned(op bigOp, y Int) Int {
	v := x.SignedBig()
	return FromBig(x.Width(), op(v, v, y.SignedBig()))
}

// Add returns x+y.
func (x Int) Add(y Int) Int {
	if x.narrow(y) {
		return x.with(x.lo + y.lo)
	}
	return x.wide((*big.Int).Add, y)
}

// Sub returns x-y.
func (x Int) Sub(y Int) Int {
	if x.narrow(y) {
		return x.with(x.lo - y.lo)
	}
	return x.wide((*big.Int).Sub, y)
}

// Mul returns x*y.
func (x Int) Mul(y Int) Int {
	if x.narrow(y) {
		return x.with(x.lo * y.lo)
	}
	return x.wide((*big.Int).Mul, y)
}

// Inc returns x+1.
func (x Int) Inc() Int { return x.Add(x.with(1)) }

// Dec returns x-1.
func (x Int) Dec() Int { return x.Sub(x.with(1)) }

// Neg returns -x.
func (x Int) Neg() Int { return x.with(0).Sub(x) }

// Abs returns the magnitude of the signed value, to be read as unsigned.
func (x Int) Abs() Int {
	if x.IsNegative() {
		return x.Neg()
	}
	return x
}

// UDiv returns the unsigned quotient. It panics if y is zero.
func (x Int) UDiv(y Int) Int {
	if x.narrow(y) {
		return x.with(x.lo / y.lo)
	}
	return x.wide((*big.Int).Quo, y)
}

// URem returns the unsigned remainder. It panics if y is zero.
func (x Int) URem(y Int) Int {
	if x.narrow(y) {
		return x.with(x.lo % y.lo)
	}
	return x.wide((*big.Int).Rem, y)
}

// SDiv returns the signed quotient, rounded toward zero. It panics if y is zero.
func (x Int) SDiv(y Int) Int {
	if x.narrow(y) {
		return x.with(uint64(x.Int64() / y.Int64()))
	}
	return x.wideSigned((*big.Int).Quo, y)
}

// SRem returns the remainder with the sign of x. It panics if y is zero.
func (x Int) SRem(y Int) Int {
	if x.narrow(y) {
		return x.with(uint64(x.Int64() % y.Int64()))
	}
	return x.wideSigned((*big.Int).Rem, y)
}

// Inverse returns the y for which x*y wraps to 1. x must be odd.
func (x Int) Inverse() Int {
	// Newton's iteration doubles the number of correct low bits.
	y, two := x, x.with(2)
	for correct := 3; correct < x.Width(); correct *= 2 {
		y = y.Mul(two.Sub(x.Mul(y)))
	}
	return y
}

// UAddOverflow returns x+y and whether the unsigned sum wrapped.
func (x Int) UAddOverflow(y Int) (Int, bool) {
	sum := x.Add(y)
	return sum, sum.Cmp(x) < 0
}

// SAddOverflow returns x+y and whether the signed sum wrapped.
func (x Int) SAddOverflow(y Int) (Int, bool) {
	sum := x.Add(y)
	return sum, x.IsNegative() == y.IsNegative() && sum.IsNegative() != x.IsNegative()
}

// USubOverflow returns x-y and whether the unsigned difference wrapped.
func (x Int) USubOverflow(y Int) (Int, bool) { return x.Sub(y), x.Cmp(y) < 0 }

// SSubOverflow returns x-y and whether the signed difference wrapped.
func (x Int) SSubOverflow(y Int) (Int, bool) {
	diff := x.Sub(y)
	return diff, x.IsNegative() != y.IsNegative() && diff.IsNegative() != x.IsNegative()
}

// UMulOverflow returns x*y and whether the unsigned product wrapped.
func (x Int) UMulOverflow(y Int) (Int, bool) {
	if x.narrow(y) {
		hi, lo := bits.Mul64(x.lo, y.lo)
		return x.with(lo), hi != 0 || lo > lowMask(x.width)
	}
	v := x.Big()
	v.Mul(v, y.Big())
	return FromBig(x.Width(), v), v.BitLen() > x.Width()
}

// SMulOverflow returns x*y and whether the signed product wrapped.
func (x Int) SMulOverflow(y Int) (Int, bool) {
	magnitude, wrapped := x.Abs().UMulOverflow(y.Abs())
	if !wrapped && magnitude.IsNegative() {
		wrapped = x.IsNegative() == y.IsNegative() || !magnitude.IsMinSigned()
	}
	return x.Mul(y), wrapped
}

// UAddSat returns the unsigned sum, clamped.
func (x Int) UAddSat(y Int) Int {
	if sum, wrapped := x.UAddOverflow(y); !wrapped {
		return sum
	}
	return AllOnes(x.Width())
}

// USubSat returns the unsigned difference, clamped.
func (x Int) USubSat(y Int) Int { return x.UMax(y).Sub(y) }

// SAddSat returns the signed sum, clamped.
func (x Int) SAddSat(y Int) Int {
	if sum, wrapped := x.SAddOverflow(y); !wrapped {
		return sum
	}
	return x.signedLimit()
}

// SSubSat returns the signed difference, clamped.
func (x Int) SSubSat(y Int) Int {
	if diff, wrapped := x.SSubOverflow(y); !wrapped {
		return diff
	}
	return x.signedLimit()
}

// signedLimit returns the extreme signed value that has the sign of x.
func (x Int) signedLimit() Int {
	if x.IsNegative() {
		return MinSigned(x.Width())
	}
	return MaxSigned(x.Width())
}

// Cmp compares the unsigned values and returns -1, 0 or +1.
func (x Int) Cmp(y Int) int {
	if x.narrow(y) || x.hi == y.hi {
		return cmp.Compare(x.lo, y.lo)
	}
	return cmp.Or(cmp.Compare(len(x.hi), len(y.hi)), strings.Compare(x.hi, y.hi))
}

// SCmp compares the signed values and returns -1, 0 or +1.
func (x Int) SCmp(y Int) int {
	if x.narrow(y) {
		return cmp.Compare(x.Int64(), y.Int64())
	}
	if x.IsNegative() != y.IsNegative() {
		return y.Cmp(x)
	}
	return x.Cmp(y)
}

// UMin returns the smaller unsigned value.
func (x Int) UMin(y Int) Int { return choose(x.Cmp(y) <= 0, x, y) }

// UMax returns the larger unsigned value.
func (x Int) UMax(y Int) Int { return choose(x.Cmp(y) >= 0, x, y) }

// SMin returns the smaller signed value.
func (x Int) SMin(y Int) Int { return choose(x.SCmp(y) <= 0, x, y) }

// SMax returns the larger signed value.
func (x Int) SMax(y Int) Int { return choose(x.SCmp(y) >= 0, x, y) }

func choose(first bool, x, y Int) Int {
	if first {
		return x
	}
	return y
}
