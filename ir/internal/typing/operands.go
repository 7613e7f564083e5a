package typing

import (
	"errors"
	"math"

	"github.com/loopopt/loopopt/ir"
)

// CanCompute reports whether a unary or binary operator or a comparison takes operands of a type.
func CanCompute(op ir.Opcode, t *ir.Type) bool {
	if op.AllowedFlags()&ir.FastMath != 0 {
		return t.Scalar().IsFloat()
	}
	return t.Scalar().IsInt() || op == ir.OpICmp && t.Scalar().IsPointer()
}

// TakesFastMath reports whether a call, phi or select of a type can have fast-math flags.
func TakesFastMath(t *ir.Type) bool {
	if fields := t.Fields(); t.Kind() == ir.TypeStruct && len(fields) > 0 {
		t = fields[0]
	}
	for t.Kind() == ir.TypeArray {
		t = t.Elem()
	}
	return t.Scalar().IsFloat()
}

// VectorResult returns the type of a select, extractelement, insertelement or shufflevector, and nil if
// the operands are invalid. It replaces undef by poison in a shuffle's mask.
func VectorResult[V ir.Value](op ir.Opcode, operands []V) *ir.Type {
	a, b, c := operands[0].Type(), operands[1].Type(), operands[len(operands)-1].Type()
	switch ctx := a.Context(); op {
	case ir.OpSelect:
		if b == c && !b.IsToken() && (a.IsBool() || a == b.WithScalar(ctx.Int(1))) {
			return b
		}
	case ir.OpExtractElement:
		if a.IsVector() && b.IsInt() {
			return a.Elem()
		}
	case ir.OpInsertElement:
		if a.IsVector() && b == a.Elem() && c.IsInt() {
			return a
		}
	case ir.OpShuffleVector:
		if a.IsVector() && a == b && c.IsVector() && c.Elem() == ctx.Int(32) && a.IsScalable() == c.IsScalable() {
			if mask := canonicalMask(operands[2], 2*a.Len()); mask != nil {
				operands[2] = ir.Value(mask).(V)
				return c.WithScalar(a.Elem())
			}
		}
	}
	return nil
}

// canonicalMask returns a shuffle mask with poison for undef, or nil if it is invalid.
func canonicalMask(v ir.Value, limit uint64) *ir.Const {
	mask, constant := v.(*ir.Const)
	switch {
	case !constant:
		return nil
	case mask.IsUndefined():
		return ir.Poison(mask.Type())
	case mask.IsZero():
		return mask
	case mask.Kind() == ir.ConstExpr || mask.Type().IsScalable():
		return nil
	}
	elems := make([]ir.Constant, len(mask.Operands()))
	for i, elem := range mask.Operands() {
		if index, ok := ir.IntValue(elem); ok && index.Uint64() < limit {
			elems[i] = elem
		} else if c, ok := elem.(*ir.Const); ok && c.IsUndefined() {
			elems[i] = ir.Poison(c.Type())
		} else {
			return nil
		}
	}
	return mask.WithOperands(mask.Type(), elems...)
}

// GEPResult returns the type of a getelementptr. That source is sized is the caller's to check.
func GEPResult[V ir.Value](source *ir.Type, operands []V) (*ir.Type, error) {
	if len(operands) == 0 || !operands[0].Type().Scalar().IsPointer() {
		return nil, errors.New("base of getelementptr must be a pointer")
	}
	result := operands[0].Type()
	for i, index := range operands[1:] {
		t := index.Type()
		if !t.Scalar().IsInt() {
			return nil, errors.New("getelementptr index must be an integer")
		}
		if t.IsVector() {
			wide := t.WithScalar(result.Scalar())
			if result.IsVector() && result != wide {
				return nil, errors.New("getelementptr vector index has a wrong number of elements")
			}
			result = wide
		}
		if i == 0 {
			continue
		}
		var field uint64
		if source.Kind() == ir.TypeStruct {
			field = fieldIndex(index)
		}
		if source = source.At(field); source == nil {
			return nil, errors.New("invalid getelementptr indices")
		}
	}
	return result, nil
}

// fieldIndex returns the struct field that an index selects, or a number that no field has.
func fieldIndex(index ir.Value) uint64 {
	if c, ok := index.(*ir.Const); ok && c.Type().IsVector() && (c.IsZero() || c.Kind() == ir.ConstSplat) {
		index = c.Elem(0)
	}
	if field, ok := ir.IntValue(index); ok && field.Width() == 32 {
		return field.Uint64()
	}
	return math.MaxUint64
}
