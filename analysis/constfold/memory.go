package constfold

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// address folds a getelementptr to a byte offset from its base.
func address(layout *ir.DataLayout, in *ir.Instr, ops []ir.Constant) ir.Constant {
	t, flags := in.Type(), in.Flags()
	switch {
	case slices.ContainsFunc(ops, func(v ir.Constant) bool { return is(v, ir.ConstPoison) }):
		return ir.Poison(t)
	case !t.IsPointer() || slices.ContainsFunc(ops[1:], func(v ir.Constant) bool { return !is(v, ir.ConstInt) }):
		return nil
	case is(ops[0], ir.ConstUndef):
		return ops[0]
	}
	whole := ir.NewExpr(t, ir.Expr{Op: ir.OpGEP, Flags: flags, ElemType: in.ElemType(), Operands: slices.Clone(ops)})
	_, offset, ok := valuefacts.SplitGEP(layout, whole, nil)
	if !ok {
		return nil
	}
	base := ops[0]
	if inner, ok := base.(*ir.Const); ok && inner.Op() == ir.OpGEP && inner.Expr().InRange == nil {
		if _, more, ok := valuefacts.SplitGEP(layout, inner, nil); ok {
			base, offset = inner.Operands()[0], offset+more
			if flags &= inner.Expr().Flags; flags&ir.InBounds == 0 {
				flags &^= ir.NUSW
			}
		}
	}
	if offset == 0 {
		return base
	}
	bytes := ir.NewInt(layout.IndexType(t), offset)
	return ir.NewExpr(t, ir.Expr{Op: ir.OpGEP, Flags: flags, ElemType: t.Context().Int(8), Operands: []ir.Constant{base, bytes}})
}

// Load returns what a load of type t reads through a pointer into a constant global.
func Load(layout *ir.DataLayout, t *ir.Type, ptr ir.Value) ir.Constant {
	g, ok := valuefacts.UnderlyingObject(ptr).(*ir.Variable)
	if !ok || !g.IsConstant || !g.HasDefinitiveInit() || !layout.HasFixedSize(t) || !layout.HasFixedSize(g.ValueType()) {
		return nil
	}
	if ir.IsZero(g.Init) && t.Kind() != ir.TypeX86AMX {
		return ir.Zero(t)
	}
	base, offset := valuefacts.ConstantOffset(layout, ptr)
	if total := layout.AllocSize(g.ValueType()); base != ir.Value(g) || uint64(offset) > total || layout.StoreSize(t) > total-uint64(offset) {
		return nil
	}
	return read(layout, t, g.Init, uint64(offset))
}

func bitCast(layout *ir.DataLayout, x ir.Constant, to *ir.Type) ir.Constant {
	switch {
	case x.Type() == to:
		return x
	case to.Kind() == ir.TypeX86AMX:
		return nil
	case is(x, ir.ConstPoison):
		return ir.Poison(to)
	case ir.IsZero(x):
		return ir.Zero(to)
	case !hasPlainBytes(layout, x.Type()) || !layout.HasFixedSize(x.Type()):
		return nil
	}
	return read(layout, to, x, 0)
}

// hasPlainBytes reports whether a number, or each lane of a vector, fills whole bytes in the usual order.
func hasPlainBytes(layout *ir.DataLayout, t *ir.Type) bool {
	scalar := t.Scalar()
	return layout.SizeInBits(scalar)%8 == 0 && scalar.Kind() != ir.TypePPCFP128 && scalar.Kind() != ir.TypeX86AMX
}

// partOffset returns where element i of a vector or aggregate starts.
func partOffset(layout *ir.DataLayout, t *ir.Type, i uint64) uint64 {
	switch t.Kind() {
	case ir.TypeStruct:
		return layout.FieldOffset(t, int(i))
	case ir.TypeArray:
		return i * layout.AllocSize(t.Elem())
	}
	return i * layout.StoreSize(t.Elem())
}

// partAt returns the element of c that starts last at or before a byte, and the byte's offset in it.
func partAt(layout *ir.DataLayout, c ir.Constant, offset uint64) (ir.Constant, uint64) {
	t := c.Type()
	if t.Len() == 0 || !hasPlainBytes(layout, t) {
		return nil, 0
	}
	var i uint64
	if t.Kind() == ir.TypeStruct {
		i = uint64(layout.FieldAt(t, offset))
	} else if stride := partOffset(layout, t, 1); stride > 0 {
		i = offset / stride
	}
	return elem(c, i), offset - partOffset(layout, t, i)
}

// read returns the value of type t that starts at an offset into the bytes of c.
func read(layout *ir.DataLayout, t *ir.Type, c ir.Constant, offset uint64) ir.Constant {
	size := layout.StoreSize(t)
	for {
		if c.Type() == t && offset == 0 {
			return c
		}
		part, within := partAt(layout, c, offset)
		if part == nil || within+size > layout.StoreSize(part.Type()) {
			break
		}
		c, offset = part, within
	}
	switch {
	case !hasPlainBytes(layout, t) && !t.IsBool():
		return nil
	case ir.IsUndefined(c):
		return ir.Undef(t)
	case t.IsAggregate() || t.IsVector():
		return build(t, func(i uint64) ir.Constant { return read(layout, t.At(i), c, offset+partOffset(layout, t, i)) })
	case size > maxElems:
		return nil
	}
	words := make([]uint64, (size+7)/8)
	for i := range size {
		b, ok := byteAt(layout, c, offset+i)
		if !ok {
			return nil
		}
		place := i
		if layout.IsBigEndian() {
			place = size - 1 - i
		}
		words[place/8] |= uint64(b) << (place % 8 * 8)
	}
	bits := apint.FromWords(int(size*8), words)
	switch {
	case bits.IsZero():
		return ir.Zero(t)
	case t.IsPointer() || bits.BitLen() > t.Width():
		return nil
	}
	return ir.NewBits(t, bits.Trunc(t.Width()))
}

// byteAt returns one byte of a constant in memory. Padding and undefined bytes read as zero.
func byteAt(layout *ir.DataLayout, c ir.Constant, offset uint64) (b byte, ok bool) {
	for c != nil {
		size := layout.StoreSize(c.Type())
		if offset >= size || ir.IsZero(c) || ir.IsUndefined(c) {
			return 0, true
		}
		if is(c, ir.ConstInt) || is(c, ir.ConstFloat) {
			if layout.IsBigEndian() {
				offset = size - 1 - offset
			}
			return byte(c.(*ir.Const).Bits().LShr(int(8 * offset)).Uint64()), hasPlainBytes(layout, c.Type())
		}
		c, offset = partAt(layout, c, offset)
	}
	return 0, false
}

// LoadIn is [Load] for code in f. It gives no constant that f must not mention.
func LoadIn(f *ir.Function, t *ir.Type, ptr ir.Value) ir.Constant {
	if c := Load(f.Module().DataLayout(), t, ptr); f.CanMention(c) {
		return c
	}
	return nil
}
