package fold

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// HasPlainBits reports whether a value of a type can be turned into an integer of its size in memory, and back.
func HasPlainBits(layout *ir.DataLayout, t *ir.Type) bool {
	switch scalar := t.Scalar(); {
	case t.IsPointer():
		return !layout.IsNonIntegral(t.AddrSpace())
	case scalar.IsInt() || scalar.IsFloat():
		return !t.IsScalable() && scalar.Width()%8 == 0 && scalar.Kind() != ir.TypePPCFP128
	}
	return false
}

// Reinterpret returns the bits of a value as another type of the same size. Both must have [HasPlainBits].
func (b *Builder) Reinterpret(v ir.Value, to *ir.Type) ir.Value {
	if v.Type() == to {
		return v
	}
	bits := b.bitsOf(to)
	switch {
	case v.Type().IsPointer():
		return b.Reinterpret(b.Cast(ir.OpPtrToInt, 0, v, bits), to)
	case to.IsPointer():
		return b.Cast(ir.OpIntToPtr, 0, b.Reinterpret(v, bits), to)
	}
	return b.Cast(ir.OpBitCast, 0, v, to)
}

func (b *Builder) bitsOf(t *ir.Type) *ir.Type {
	return t.Context().Int(int(b.module.DataLayout().SizeInBits(t)))
}

// Part returns what a load of type t would read, offset bytes into memory that holds whole. Both must have
// [HasPlainBits].
func (b *Builder) Part(whole ir.Value, offset uint64, t *ir.Type) ir.Value {
	layout, have := b.module.DataLayout(), whole.Type()
	size := layout.StoreSize(t)
	spare := layout.StoreSize(have) - size
	switch {
	case spare == 0:
		return b.Reinterpret(whole, t)
	case have.IsVector() && layout.StoreSize(have.Elem()) == size && offset%size == 0:
		lane := ir.NewInt(t.Context().Int(32), int64(offset/size))
		return b.Reinterpret(b.Fold(b.Plain.ExtractElement(whole, lane)), t)
	case layout.IsBigEndian():
		offset = spare - offset
	}
	wide := b.bitsOf(have)
	shifted := b.Binary(ir.OpLShr, 0, b.Reinterpret(whole, wide), ir.NewInt(wide, int64(8*offset)))
	return b.Reinterpret(b.Cast(ir.OpTrunc, 0, shifted, b.bitsOf(t)), t)
}

// Filled returns the value of type t whose bytes all equal an i8. The type must have [HasPlainBits].
func (b *Builder) Filled(fill ir.Value, t *ir.Type) ir.Value {
	if ir.IsZero(fill) {
		return ir.Zero(t)
	}
	bits := b.bitsOf(t)
	ones := apint.FromWords(bits.Width(), slices.Repeat([]uint64{0x0101010101010101}, (bits.Width()+63)/64))
	return b.Reinterpret(b.Mul(b.Resize(ir.OpZExt, fill, bits), ir.NewBits(bits, ones)), t)
}
