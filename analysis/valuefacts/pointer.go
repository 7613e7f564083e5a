package valuefacts

import (
	"math/bits"

	"github.com/loopopt/loopopt/ir"
)

// maxSteps is how many address computations are followed from one pointer.
const maxSteps = 16

// SplitGEP takes apart a scalar getelementptr, be it an instruction or a constant: it is base + offset
// plus index*scale for each call of variable. With a nil variable, all indices must be constant.
// Indices are sign-extended or truncated to the index width, and the sum wraps there.
func SplitGEP(layout *ir.DataLayout, v ir.Value, variable func(index ir.Value, scale int64)) (base ir.Value, offset int64, ok bool) {
	g := asGEP(v)
	if g.count == 0 || !v.Type().IsPointer() {
		return nil, 0, false
	}
	width := layout.IndexWidth(v.Type().AddrSpace())
	if width > 64 || !layout.HasFixedSize(g.elem) {
		return nil, 0, false
	}
	for i, t := 1, g.elem; i < g.count; i++ {
		index, constant := ir.IntValue(g.operand(i))
		if i > 1 {
			if t.Kind() == ir.TypeStruct {
				offset += int64(layout.FieldOffset(t, int(index.Uint64())))
				t = t.At(index.Uint64())
				continue
			}
			if t.IsVector() && layout.SizeInBits(t.Elem()) != 8*layout.AllocSize(t.Elem()) {
				return nil, 0, false
			}
			t = t.Elem()
		}
		switch {
		case constant && index.IsZero():
		case constant:
			offset += index.Int64() * int64(layout.AllocSize(t))
		case variable == nil:
			return nil, 0, false
		default:
			variable(g.operand(i), int64(layout.AllocSize(t)))
		}
	}
	return g.operand(0), offset << (64 - width) >> (64 - width), true
}

// gep gives a getelementptr instruction and constant one shape. count is 0 for other values.
type gep struct {
	instr    *ir.Instr
	constant *ir.Const
	elem     *ir.Type
	count    int
}

func asGEP(v ir.Value) gep {
	switch v := v.(type) {
	case *ir.Instr:
		if v.Op() == ir.OpGEP {
			return gep{instr: v, elem: v.ElemType(), count: v.NumOperands()}
		}
	case *ir.Const:
		if v.Op() == ir.OpGEP {
			return gep{constant: v, elem: v.Expr().ElemType, count: len(v.Operands())}
		}
	}
	return gep{}
}

func (g gep) operand(i int) ir.Value {
	if g.instr != nil {
		return g.instr.Operand(i)
	}
	return g.constant.Operands()[i]
}

func (g gep) isInBounds() bool {
	if g.instr != nil {
		return g.instr.Has(ir.InBounds)
	}
	return g.constant.Expr().Flags&ir.InBounds != 0
}

// ConstantOffset returns a pointer as base + offset, looking through getelementptrs with constant indices.
func ConstantOffset(layout *ir.DataLayout, ptr ir.Value) (base ir.Value, offset int64) {
	base, offset, _ = stripOffsets(layout, ptr)
	return base, offset
}

func stripOffsets(layout *ir.DataLayout, ptr ir.Value) (base ir.Value, offset int64, inBounds bool) {
	inBounds = true
	for range maxSteps {
		if cast := ir.AsInstr(ptr, ir.OpBitCast); cast != nil && cast.Operand(0).Type() == cast.Type() {
			ptr = cast.Operand(0)
			continue
		}
		next, step, ok := SplitGEP(layout, ptr, nil)
		if !ok {
			break
		}
		unused := 64 - layout.IndexWidth(ptr.Type().AddrSpace())
		inBounds = inBounds && asGEP(ptr).isInBounds()
		ptr, offset = next, (offset+step)<<unused>>unused
	}
	return ptr, offset, inBounds
}

// UnderlyingObject returns the value that a pointer is computed from by offsets and casts: an alloca,
// global, parameter, load, call, phi or the like.
func UnderlyingObject(ptr ir.Value) ir.Value {
	for range maxSteps {
		next := derivedFrom(ptr)
		if next == nil || !next.Type().IsPointer() {
			break
		}
		ptr = next
	}
	return ptr
}

func derivedFrom(ptr ir.Value) ir.Value {
	switch v := ptr.(type) {
	case *ir.Instr:
		switch v.Op() {
		case ir.OpGEP, ir.OpBitCast, ir.OpAddrSpaceCast:
			return v.Operand(0)
		case ir.OpCall:
			if v.HasTrait(ir.SameObject) {
				return v.Operand(0)
			}
		}
	case *ir.Const:
		if v.Op() == ir.OpGEP || v.Op() == ir.OpBitCast || v.Op() == ir.OpAddrSpaceCast {
			return v.Operands()[0]
		}
	case *ir.Alias:
		if !v.IsInterposable() {
			return v.Aliasee
		}
	}
	return nil
}

// ObjectSize returns the exact bytes of an alloca, of a byval parameter, or of a global variable whose
// definition is final.
func ObjectSize(layout *ir.DataLayout, object ir.Value) (size uint64, ok bool) {
	var t *ir.Type
	count := uint64(1)
	switch v := object.(type) {
	case *ir.Variable:
		if !v.IsDeclaration() && !v.IsInterposable() && v.Linkage != ir.LinkageAppending {
			t = v.ValueType()
		}
	case *ir.Param:
		attr, _ := v.Attrs().Get(ir.AttrByVal)
		t = attr.Type
	case *ir.Instr:
		if v.Op() == ir.OpAlloca {
			if n, ok := ir.IntValue(v.Operand(0)); ok && n.IsUint64() {
				t, count = v.ElemType(), n.Uint64()
			}
		}
	}
	if t == nil || !layout.HasFixedSize(t) {
		return 0, false
	}
	high, size := bits.Mul64(count, layout.AllocSize(t))
	return size, high == 0
}

// Alignment returns a power of two that a pointer's address is a multiple of.
func (q Query) Alignment(ptr ir.Value) uint64 {
	base, offset := ConstantOffset(q.layout(), ptr)
	return q.alignmentAt(base, offset)
}

func (q Query) alignmentAt(base ir.Value, offset int64) uint64 {
	align := stated(base, ir.AttrAlign)
	if slot := ir.AsInstr(base, ir.OpAlloca); slot != nil {
		align = slot.Align()
	} else if g, ok := base.(*ir.Variable); ok {
		if align = g.Align; align == 0 && q.layout().IsSized(g.ValueType()) {
			align = q.layout().ABIAlign(g.ValueType())
		}
	}
	return ir.AlignmentAt(align, uint64(offset))
}

// Dereferenceable reports whether size bytes can be loaded through a pointer, with the given alignment,
// without a trap.
func (q Query) Dereferenceable(ptr ir.Value, size, align uint64) bool {
	base, offset := ConstantOffset(q.layout(), ptr)
	if offset < 0 || q.alignmentAt(base, offset) < align {
		return false
	}
	available := q.readableBytes(base)
	return size <= available && uint64(offset) <= available-size
}

func (q Query) readableBytes(base ir.Value) uint64 {
	layout := q.layout()
	if size, ok := ObjectSize(layout, base); ok {
		return size
	}
	if g, ok := base.(*ir.Variable); ok && g.Linkage != ir.LinkageExternWeak && layout.HasFixedSize(g.ValueType()) {
		return layout.StoreSize(g.ValueType())
	}
	size := stated(base, ir.AttrDereferenceable)
	if attr, ok := valueAttr(base, ir.AttrSRet); ok && layout.HasFixedSize(attr.Type) {
		size = max(size, layout.StoreSize(attr.Type))
	}
	if orNull := stated(base, ir.AttrDereferenceableOrNull); orNull > size &&
		(q.shownNonNull(base, true) || q.NonZero(base) && q.NotPoison(base)) {
		return orNull
	}
	return size
}
