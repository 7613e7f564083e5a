package text

import (
	"math"

	"github.com/loopopt/loopopt/ir"
)

// The checks here are those without which an instruction or a constant expression has no type or
// cannot be folded. The rest is left to the verifier.

func typeName(t *ir.Type) string { return clip(t.String()) }

func (p *parser) checkSized(t *ir.Type, pos int, what string) {
	if !p.module.DataLayout().IsSized(t) {
		p.failAt(pos, "%s needs a sized type, not '%s'", what, typeName(t))
	}
}

func (p *parser) checkArithmetic(op ir.Opcode, t *ir.Type, pos int) {
	valid := t.Scalar().IsInt()
	if op.AllowedFlags()&ir.FastMath != 0 {
		valid = t.Scalar().IsFloat()
	}
	if !valid {
		p.failAt(pos, "invalid operand type '%s' for %s", typeName(t), op)
	}
}

// checkFastMath requires a result that fast-math flags can apply to.
func (p *parser) checkFastMath(t *ir.Type, pos int) {
	if fields := t.Fields(); t.Kind() == ir.TypeStruct && len(fields) > 0 {
		t = fields[0]
	}
	for t.Kind() == ir.TypeArray {
		t = t.Elem()
	}
	if !t.Scalar().IsFloat() {
		p.failAt(pos, "fast-math flags need a floating-point result")
	}
}

func (p *parser) checkCast(op ir.Opcode, from, to *ir.Type, pos int) {
	if !op.CanCast(from, to) {
		p.failAt(pos, "invalid cast opcode for cast from '%s' to '%s'", typeName(from), typeName(to))
	}
}

// vectorResult checks the operands of a select or a vector operation, and returns the result's type.
func vectorResult[V ir.Value](p *parser, op ir.Opcode, operands []V, pos int) *ir.Type {
	a, b, c := operands[0].Type(), operands[1].Type(), operands[len(operands)-1].Type()
	switch op {
	case ir.OpSelect:
		if b == c && !b.IsToken() && (a.IsBool() || a == b.WithScalar(p.ctx.Int(1))) {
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
		if a.IsVector() && a == b && c.IsVector() && c.Elem() == p.ctx.Int(32) && a.IsScalable() == c.IsScalable() {
			if mask := canonicalMask(operands[2], 2*a.Len()); mask != nil {
				operands[2] = ir.Value(mask).(V)
				return c.WithScalar(a.Elem())
			}
		}
	}
	p.failAt(pos, "invalid %s operands", op)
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

// gepResult checks the operands of a getelementptr and returns the result's type.
func gepResult[V ir.Value](p *parser, source *ir.Type, operands []V, pos int) *ir.Type {
	result := operands[0].Type()
	if !result.Scalar().IsPointer() {
		p.failAt(pos, "base of getelementptr must be a pointer")
	}
	if len(operands) > 1 {
		p.checkSized(source, pos, "getelementptr")
	}
	for i, index := range operands[1:] {
		t := index.Type()
		if !t.Scalar().IsInt() {
			p.failAt(pos, "getelementptr index must be an integer")
		}
		if t.IsVector() {
			wide := t.WithScalar(result.Scalar())
			if result.IsVector() && result != wide {
				p.failAt(pos, "getelementptr vector index has a wrong number of elements")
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
			p.failAt(pos, "invalid getelementptr indices")
		}
	}
	return result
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
