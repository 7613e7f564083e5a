package ir

import (
	"math"

	"github.com/loopopt/loopopt/ir/apint"
)

// Type returns the constant's type.
func (c *Const) Type() *Type { return c.typ }

// Kind returns the constant's form.
func (c *Const) Kind() ConstKind { return c.kind }

// Bits returns the value of a ConstInt, or the representation of a ConstFloat.
func (c *Const) Bits() apint.Int { return c.bits }

// Float returns the value of a constant of type float or double.
func (c *Const) Float() (float64, bool) {
	switch {
	case c.kind != ConstFloat:
	case c.typ.kind == TypeFloat:
		return float64(math.Float32frombits(uint32(c.bits.Uint64()))), true
	case c.typ.kind == TypeDouble:
		return math.Float64frombits(c.bits.Uint64()), true
	}
	return 0, false
}

// Data returns the little-endian bytes of a ConstData.
func (c *Const) Data() string { return c.data }

// Operands returns the constants that this one is made of. The slice is read-only.
func (c *Const) Operands() []Constant { return c.ops }

// Op returns the opcode of a ConstExpr, and OpInvalid for other forms.
func (c *Const) Op() Opcode { return c.op }

// Expr returns the parts of a ConstExpr. Its slices are read-only.
func (c *Const) Expr() Expr { return Expr{c.op, c.flags, c.ops, c.elemType, c.inRange} }

// Block returns the block of a ConstBlockAddress.
func (c *Const) Block() *Block { return c.block }

// MentionsGlobal reports, in constant time, whether a global occurs in the constant.
func (c *Const) MentionsGlobal() bool { return c.module != nil }

// IsZero reports whether all the constant's bits are known to be zero.
func (c *Const) IsZero() bool { return c.kind == ConstZero || c.kind <= ConstFloat && c.bits.IsZero() }

// IsUndefined reports whether the constant is undef or poison.
func (c *Const) IsUndefined() bool { return c.kind == ConstUndef || c.kind == ConstPoison }

// Elem returns field or element i of a struct, array or vector in any form. It
// returns nil if there is none, or the constant is an expression.
func (c *Const) Elem(i uint64) Constant {
	if i >= c.typ.Len() {
		return nil
	}
	switch t := c.typ.At(i); c.kind {
	case ConstZero:
		return Zero(t)
	case ConstUndef:
		return Undef(t)
	case ConstPoison:
		return Poison(t)
	case ConstAggregate:
		return c.ops[i]
	case ConstSplat:
		return c.ops[0]
	case ConstData:
		var bits uint64
		size := uint64(t.Width() / 8)
		for k := range size {
			bits |= uint64(c.data[i*size+k]) << (8 * k)
		}
		return NewBits(t, apint.New(t.Width(), bits))
	}
	return nil
}

// IntValue returns the value of v if it is a scalar integer constant.
func IntValue(v Value) (apint.Int, bool) {
	if c, ok := v.(*Const); ok && c.kind == ConstInt {
		return c.bits, true
	}
	return apint.Int{}, false
}

// IsConstant reports whether v is a [Constant]: a *[Const] or a [Global].
func IsConstant(v Value) bool {
	switch v.(type) { // quicker than asserting the interface
	case *Const, *Variable, *Function, *Alias, *IFunc:
		return true
	}
	return false
}

// IsZero reports whether v is a constant for which [Const.IsZero] holds, such as 0 or null.
func IsZero(v Value) bool {
	c, ok := v.(*Const)
	return ok && c.IsZero()
}

// IsUndefined reports whether v is the constant undef or poison.
func IsUndefined(v Value) bool {
	c, ok := v.(*Const)
	return ok && c.IsUndefined()
}

// AsInstr returns v if it is an instruction with the opcode, and nil otherwise.
func AsInstr(v Value, op Opcode) *Instr {
	if in, ok := v.(*Instr); ok && in.op == op {
		return in
	}
	return nil
}
