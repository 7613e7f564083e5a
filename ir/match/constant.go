package match

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// Int returns the value of an integer constant, or of all lanes of a splat of one.
func Int(v ir.Value) (apint.Int, bool) {
	switch c, ok := v.(*ir.Const); {
	case !ok:
	case c.Kind() == ir.ConstInt:
		return c.Bits(), true
	case c.Kind() == ir.ConstSplat:
		return ir.IntValue(c.Operands()[0])
	case c.Kind() == ir.ConstZero && c.Type().Scalar().IsInt():
		return apint.Zero(c.Type().Scalar().Width()), true
	}
	return apint.Int{}, false
}

// IsOne reports whether v is the integer 1, or true.
func IsOne(v ir.Value) bool {
	c, ok := Int(v)
	return ok && c.IsOne()
}

// IsAllOnes reports whether v is the integer -1, or true.
func IsAllOnes(v ir.Value) bool {
	c, ok := Int(v)
	return ok && c.IsAllOnes()
}

// IsPoison reports whether v is the constant poison.
func IsPoison(v ir.Value) bool {
	c, ok := v.(*ir.Const)
	return ok && c.Kind() == ir.ConstPoison
}

// Float returns the value of a float or double constant, or of all lanes of a splat of one.
func Float(v ir.Value) (float64, bool) {
	c, ok := v.(*ir.Const)
	if ok && c.Type().IsVector() && c.Kind() != ir.ConstAggregate {
		c, ok = c.Elem(0).(*ir.Const)
	}
	if !ok {
		return 0, false
	}
	return c.Float()
}
