package instcombine

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// like returns an integer constant of the type of v.
func like(v ir.Value, bits apint.Int) ir.Value { return ir.NewBits(v.Type(), bits) }

// small is like for a small number.
func small(v ir.Value, n int) ir.Value { return ir.NewInt(v.Type(), int64(n)) }

// truth returns true or false in the context of v.
func truth(v ir.Value, value bool) *ir.Const { return v.Type().Context().Bool(value) }

func widthOf(v ir.Value) int { return v.Type().Scalar().Width() }

// isBools reports whether v is an i1 or a vector of those.
func isBools(v ir.Value) bool { return v.Type().Scalar().IsBool() }

func (c *combiner) nonNegative(v ir.Value) bool { return !c.facts.Range(v).SMin().IsNegative() }

// wrapFlag returns the flag that says that an operation does not wrap, as signed or as unsigned.
func wrapFlag(signed bool) ir.Flags {
	if signed {
		return ir.NSW
	}
	return ir.NUW
}
