package interp

import (
	"math"

	"github.com/loopopt/loopopt/ir"
)

// Fast-math flags leave a result open, and an open result agrees with any other. To compare such code all
// the same, the reference keeps the results that every order of evaluation gives: those of short numbers.

// mayRegroup holds the flags that permit another rounding.
const mayRegroup = ir.Reassoc | ir.AllowReciprocal | ir.ApproxFunc

// areShort reports whether numbers have so few digits that their sums and products are exact in the type t,
// with digits to spare for the partial results of another order.
func areShort(t *ir.Type, numbers ...float64) bool {
	largest, perUnit := 0x1p26, 0x1p13
	if t.Kind() == ir.TypeFloat {
		largest, perUnit = 0x1p12, 0x1p6
	}
	for _, x := range numbers {
		if math.Abs(x) > largest || x*perUnit != math.Trunc(x*perUnit) {
			return false
		}
	}
	return true
}

func hasExactReciprocal(x float64) bool {
	fraction, _ := math.Frexp(x)
	return math.Abs(fraction) == 0.5
}

// inexact is for a result that depends on the order of evaluation, which the flags leave open.
func (m *machine) inexact(t *ir.Type, choice value) value {
	m.wasInexact = true
	return m.open(t, choice)
}

func signBit(t *ir.Type) uint64 { return 1 << (t.Width() - 1) }

// isEitherZero reports whether v is a zero of an unknown sign, as nsz leaves it.
func isEitherZero(t *ir.Type, v value) bool {
	return v.undef != 0 && t.IsFloat() && v == value{undef: signBit(t)}
}

// eitherSign returns what is sure of a result of type t, whichever sign its operand has.
func eitherSign(t *ir.Type, operand value, compute func(signed value) value) value {
	a, b := compute(value{bits: operand.bits &^ signBit(t)}), compute(value{bits: operand.bits | signBit(t)})
	switch free := a.bits ^ b.bits | a.undef | b.undef; {
	case a.poison || b.poison:
		return poison
	case free&^signBit(t) == 0:
		return value{bits: a.bits &^ free, undef: free}
	}
	return undefOfWidth(t.Width())
}
