package instcombine

import (
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
)

// address brings a getelementptr into one form, so that equal addresses look alike: a constant offset is in
// bytes, and an index has the width of an address.
func (c *combiner) address(in *ir.Instr) ir.Value {
	if !in.Type().IsPointer() || in.NumOperands() < 2 {
		return nil
	}
	if base, bytes, ok := valuefacts.SplitGEP(c.layout, in, nil); ok {
		return c.constantAddress(in, base, bytes)
	}
	base, elem, index := in.Operand(0), in.ElemType(), in.Operand(1)
	if in.NumOperands() > 2 {
		return c.splitAddress(in)
	}
	indexType := c.layout.IndexType(in.Type())
	if widthOf(index) < indexType.Width() {
		return c.setOperand(in, 1, c.b.Cast(ir.OpSExt, 0, index, indexType))
	}
	if index.Type() != indexType || !c.layout.HasFixedSize(elem) {
		return nil
	}
	// The length of a vector, added to its start.
	size := apint.New(indexType.Width(), c.layout.AllocSize(elem))
	if bytes, divisor, _, ok := divided(match.Flagged(match.OneUse(index), ir.Exact)); ok && divisor == size {
		return c.b.GEP(in.Flags()&(ir.InBounds|ir.NUSW), elem.Context().Int(8), base, bytes)
	}
	if to, from, ok := match.Binary(index, ir.OpSub); ok && size.IsOne() && match.Operand(from, ir.OpPtrToInt) == base {
		end := match.Operand(to, ir.OpPtrToInt)
		if end != nil && c.holdsAddress(indexType, in.Type()) && end.Type() == in.Type() {
			if valuefacts.UnderlyingObject(end) == valuefacts.UnderlyingObject(base) {
				return end
			}
		}
	}
	return nil
}

func (c *combiner) constantAddress(in *ir.Instr, base ir.Value, bytes int64) ir.Value {
	if inner := ir.AsInstr(base, ir.OpGEP); inner != nil {
		if root, before, ok := valuefacts.SplitGEP(c.layout, inner, nil); ok {
			flags := in.Flags() & inner.Flags()
			if flags&ir.InBounds == 0 {
				flags &^= ir.NUSW
			}
			return c.b.Offset(flags, root, before+bytes)
		}
	}
	elem := in.ElemType()
	if elem.IsInt() && elem.Width() == 8 && in.Operand(1).Type() == c.layout.IndexType(in.Type()) {
		return nil
	}
	return c.b.Offset(in.Flags(), base, bytes)
}

// splitAddress makes one step of the first index of a getelementptr, and another of the rest.
func (c *combiner) splitAddress(in *ir.Instr) ir.Value {
	elem, next := in.ElemType(), in.Operand(2)
	if !c.layout.HasFixedSize(elem) || !elem.IsAggregate() {
		return nil
	}
	rest := make([]ir.Value, in.NumOperands()-2)
	for i := range rest {
		rest[i] = in.Operand(2 + i)
	}
	start := c.b.GEP(in.Flags(), elem, in.Operand(0), in.Operand(1))
	if elem.Kind() == ir.TypeArray {
		return c.b.GEP(in.Flags(), elem.Elem(), start, rest...)
	}
	field, _ := match.Int(next)
	start = c.b.Offset(in.Flags(), start, int64(c.layout.FieldOffset(elem, int(field.Uint64()))))
	if len(rest) == 1 {
		return start
	}
	rest[0] = ir.Zero(c.layout.IndexType(in.Type()))
	return c.b.GEP(in.Flags(), elem.At(field.Uint64()), start, rest...)
}

// A step is a pointer as base + index * size.
type step struct {
	base, index ir.Value
	size        apint.Int
	flags       ir.Flags
}

// stepTo takes apart a getelementptr of one index. Any other pointer is no step from itself.
func (c *combiner) stepTo(pointer ir.Value) step {
	t := c.layout.IndexType(pointer.Type())
	in := ir.AsInstr(pointer, ir.OpGEP)
	if in == nil || in.NumOperands() != 2 || in.Operand(1).Type() != t || !c.layout.HasFixedSize(in.ElemType()) {
		return c.noStep(pointer)
	}
	return step{in.Operand(0), in.Operand(1), apint.New(t.Width(), c.layout.AllocSize(in.ElemType())), in.Flags()}
}

func (c *combiner) noStep(pointer ir.Value) step {
	t := c.layout.IndexType(pointer.Type())
	return step{pointer, ir.Zero(t), apint.One(t.Width()), ir.InBounds | ir.NUSW | ir.NUW}
}

// fromOneBase returns two pointers as steps from the same base, if they are.
func (c *combiner) fromOneBase(p, q ir.Value) (s, t step, ok bool) {
	if !p.Type().IsPointer() || p.Type() != q.Type() || ir.AsInstr(p, ir.OpGEP) == nil && ir.AsInstr(q, ir.OpGEP) == nil {
		return s, t, false
	}
	s, t = c.stepTo(p), c.stepTo(q)
	switch {
	case s.base == q:
		t = c.noStep(q)
		t.size = s.size
	case t.base == p:
		s = c.noStep(p)
		s.size = t.size
	}
	return s, t, s.base == t.base
}

// bytes returns how far a step goes.
func (c *combiner) bytes(s step) ir.Value {
	flags := s.flags & ir.NUW
	if s.flags&ir.NUSW != 0 {
		flags |= ir.NSW
	}
	return c.b.Binary(ir.OpMul, flags, s.index, like(s.index, s.size))
}

// distance computes the difference of two addresses from their indices.
func (c *combiner) distance(in *ir.Instr, x, y ir.Value) ir.Value {
	p, q := match.Operand(x, ir.OpPtrToInt), match.Operand(y, ir.OpPtrToInt)
	if p == nil || q == nil || !c.holdsAddress(in.Type(), p.Type()) {
		return nil
	}
	s, t, ok := c.fromOneBase(p, q)
	switch {
	case !ok:
		return nil
	case s.size == t.size && s.flags&t.flags&ir.InBounds != 0 && s.size.IsPositive() && !ir.IsZero(t.index):
		return c.bytes(step{index: c.b.Binary(ir.OpSub, ir.NSW, s.index, t.index), size: s.size, flags: ir.NUSW})
	}
	return c.b.Sub(c.bytes(s), c.bytes(t))
}

func (c *combiner) comparePointers(p ir.Predicate, x, y ir.Value) ir.Value {
	if a := match.Operand(x, ir.OpIntToPtr); a != nil && ir.IsZero(y) && c.holdsAddress(a.Type(), x.Type()) {
		return c.b.Cmp(p, a, small(a, 0))
	}
	base := match.Operand(match.Flagged(x, ir.InBounds), ir.OpGEP)
	if base != nil && base.Type() == x.Type() && ir.IsZero(y) && p.IsEquality() && !valuefacts.NullIsValid(c.f, x.Type()) {
		return c.b.Cmp(p, base, y)
	}
	s, t, ok := c.fromOneBase(x, y)
	if !ok || s.size != t.size || !s.size.IsPositive() || p.IsSigned() || s.flags&t.flags&ir.InBounds == 0 {
		return nil
	}
	return c.b.Cmp(p.Signed(), s.index, t.index)
}
