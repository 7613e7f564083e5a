package lowering

import (
	"math"

	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/utils/fold"
)

// maxSources is how many pointers the search for an object looks at.
const maxSources = 32

// A sizer answers one call of llvm.objectsize.
type sizer struct {
	call                *ir.Instr
	layout              *ir.DataLayout
	least, nullIsOpaque bool
	sources             int
}

// objectSize returns the bytes from a pointer to the end of its object, or the answer that stands for unknown.
func objectSize(call *ir.Instr) (size ir.Value, known bool) {
	s := sizer{
		call: call, layout: call.Func().Module().DataLayout(),
		least: match.IsOne(call.Operand(1)), nullIsOpaque: match.IsOne(call.Operand(2)),
	}
	t := call.Type()
	if bytes, ok := s.constant(call.Operand(0), 0); ok && (t.Width() >= 64 || bytes>>t.Width() == 0) {
		return ir.NewInt(t, bytes), true
	}
	if match.IsOne(call.Operand(3)) {
		size = s.computed(call.Operand(0))
		if size != nil {
			return size, true
		}
	}
	if s.least {
		return ir.Zero(t), false
	}
	return ir.NewInt(t, -1), false
}

// constant returns the bytes that follow pointer + offset: the least or the most, where there is a choice.
func (s *sizer) constant(pointer ir.Value, offset int64) (bytes int64, ok bool) {
	s.sources++
	if s.sources > maxSources {
		return 0, false
	}
	object, more := valuefacts.ConstantOffset(s.layout, pointer)
	offset += more
	if size, ok := s.whole(object); ok {
		if offset < 0 || offset > size {
			return 0, true
		}
		return size - offset, true
	}
	choice, first := ir.AsInstr(object, ir.OpPhi), 0
	if choice == nil {
		choice, first = ir.AsInstr(object, ir.OpSelect), 1
	}
	if choice == nil {
		return 0, false
	}
	for i := first; i < choice.NumOperands(); i++ {
		each, ok := s.constant(choice.Operand(i), offset)
		if !ok {
			return 0, false
		}
		if i == first || (each < bytes) == s.least {
			bytes = each
		}
	}
	return bytes, true
}

// whole returns the size of an object, if that is constant.
func (s *sizer) whole(object ir.Value) (size int64, ok bool) {
	if ir.IsZero(object) {
		return 0, !s.nullIsOpaque && object.Type().AddrSpace() == 0
	}
	if size, ok := valuefacts.ObjectSize(s.layout, object); ok {
		return int64(size), size <= math.MaxInt64
	}
	factors := s.factors(object)
	size = 1
	for _, factor := range factors {
		n, ok := match.Int(factor)
		if !ok || n.BitLen() > 62 || n.Uint64() > uint64(math.MaxInt64/max(size, 1)) {
			return 0, false
		}
		size *= int64(n.Uint64())
	}
	return size, factors != nil
}

// factors returns the integers whose product is the size of a stack slot or a new allocation, or nil.
func (s *sizer) factors(object ir.Value) []ir.Value {
	in, ok := object.(*ir.Instr)
	if !ok {
		return nil
	}
	if in.Op() == ir.OpAlloca && s.layout.HasFixedSize(in.ElemType()) {
		return []ir.Value{in.Operand(0), ir.NewInt(in.Type().Context().Int(64), int64(s.layout.AllocSize(in.ElemType())))}
	}
	if !in.Op().IsCall() {
		return nil
	}
	var factors []ir.Value
	for _, arg := range in.AllocSizeArgs() {
		factors = append(factors, in.Operand(arg))
	}
	return factors
}

// computed makes code for the bytes that follow a pointer into one object, or returns nil.
func (s *sizer) computed(pointer ir.Value) ir.Value {
	type term struct {
		index ir.Value
		scale int64
	}
	t := s.call.Type()
	if t != s.layout.IndexType(pointer.Type()) {
		return nil
	}
	var terms []term
	for range maxSources {
		base, bytes, ok := valuefacts.SplitGEP(s.layout, pointer, func(index ir.Value, scale int64) {
			terms = append(terms, term{index, scale})
		})
		if !ok {
			break
		}
		pointer, terms = base, append(terms, term{ir.NewInt(t, bytes), 1})
	}
	factors := s.factors(pointer)
	if size, ok := s.whole(pointer); ok {
		factors = []ir.Value{ir.NewInt(t, size)}
	}
	if factors == nil {
		return nil
	}
	b := fold.Before(s.call)
	var size, offset ir.Value = ir.NewInt(t, 1), ir.Zero(t)
	for _, factor := range factors {
		size = b.Mul(size, b.Resize(ir.OpZExt, factor, t))
	}
	for _, each := range terms {
		offset = b.Add(offset, b.Mul(b.Resize(ir.OpSExt, each.index, t), ir.NewInt(t, each.scale)))
	}
	return b.Intrinsic(ir.IntrinsicUSubSat, size, offset)
}
