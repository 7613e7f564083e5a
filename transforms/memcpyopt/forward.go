package memcpyopt

import (
	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/fold"
)

// maxDistance is how many instructions may lie between a copy and a reader that bypasses it.
const maxDistance = 64

// forward lets a copy, or a call with byval arguments, read from where its bytes were copied from. It returns
// how many operands it changed. The first copy is then often dead.
func (o *optimizer) forward(call *ir.Instr) (changed int) {
	if length, ok := plainCopy(call); ok {
		if o.forwardCopy(call, length) {
			changed++
		}
		return changed
	}
	for i := range call.NumArgs() {
		if byVal, ok := call.ArgAttr(i, ir.AttrByVal); ok && o.forwardArgument(call, i, byVal.Type) {
			changed++
		}
	}
	return changed
}

// An origin is where some bytes were copied from.
type origin struct {
	base   ir.Value
	offset int64
	align  uint64
}

func (from origin) pointerAt(in *ir.Instr) ir.Value {
	return fold.Before(in).Offset(ir.InBounds, from.base, from.offset)
}

func (o *optimizer) forwardCopy(copying *ir.Instr, length uint64) bool {
	from, ok := o.originOf(copying, alias.Location{Ptr: copying.Operand(1), Size: length})
	if !ok {
		return false
	}
	dest, ctx := copying.Operand(0), o.f.Context()
	source := from.pointerAt(copying)
	written, read := alias.Location{Ptr: dest, Size: length}, alias.Location{Ptr: source, Size: length}
	if o.memory.Aliases.Alias(written, read) != alias.NoAlias {
		overloads := []*ir.Type{dest.Type(), source.Type(), copying.Operand(2).Type()}
		copying.SetCallee(o.f.Module().DeclareIntrinsic(ir.IntrinsicMemmove, overloads...))
	}
	attrs := copying.Attrs().WithParam(ctx, 1, ctx.AttrSet(ir.Attr{Kind: ir.AttrAlign, Int: from.align}))
	copying.SetAttrs(attrs.WithParam(ctx, 0, attrs.Param(0).Filter(func(a ir.Attr) bool { return a.Kind == ir.AttrAlign })))
	o.redirect(copying, 1, source)
	return true
}

func (o *optimizer) forwardArgument(call *ir.Instr, i int, t *ir.Type) bool {
	align, isAligned := call.ArgAttr(i, ir.AttrAlign)
	if !isAligned || call.Has(ir.MustTail) || !o.layout.HasFixedSize(t) {
		return false
	}
	from, ok := o.originOf(call, alias.Location{Ptr: call.Operand(i), Size: o.layout.AllocSize(t)})
	if !ok || from.align < align.Int {
		return false
	}
	o.redirect(call, i, from.pointerAt(call))
	return true
}

func (o *optimizer) redirect(call *ir.Instr, operand int, source ir.Value) {
	o.c.Passed(passmgr.At(call), "Forwarded", "this reads the original in place of a copy")
	call.SetOperand(operand, source)
	call.SetFlags(call.Flags() &^ ir.Tail)
	forgetPlace(call)
}

// originOf finds where the bytes of a stack slot that an instruction reads were copied from, if they are still there.
func (o *optimizer) originOf(reader *ir.Instr, loc alias.Location) (from origin, ok bool) {
	slot, start := valuefacts.ConstantOffset(o.layout, loc.Ptr)
	if ir.AsInstr(slot, ir.OpAlloca) == nil {
		return from, false
	}
	first := o.lastWriter(reader, loc)
	if first == nil || first.Intrinsic() != ir.IntrinsicMemcpy {
		return from, false
	}
	length, ok := plainCopy(first)
	written, writtenStart := valuefacts.ConstantOffset(o.layout, first.Operand(0))
	offset := start - writtenStart
	source := first.Operand(1)
	writesAll := ok && written == slot && offset >= 0 && uint64(offset)+loc.Size <= length
	if !writesAll || source.Type() != loc.Ptr.Type() {
		return from, false
	}
	if obstacle := o.memory.WriterBetween(first, reader, alias.Location{Ptr: source, Size: length}); obstacle.Exists() {
		o.c.Missed(passmgr.At(reader), "SourceChanged", "this still reads a copy: {Reason}", obstacle)
		return from, false
	}
	stated, _ := first.ArgAttr(1, ir.AttrAlign)
	return origin{source, offset, ir.AlignmentAt(stated.Int, uint64(offset))}, true
}

// lastWriter returns the last instruction on the only way to another that may write a location, or nil.
func (o *optimizer) lastWriter(reader *ir.Instr, loc alias.Location) *ir.Instr {
	for in, n := reader.Preceding(), 0; in != nil && in != reader && n < maxDistance; in, n = in.Preceding(), n+1 {
		if in.MayWriteMemory() && o.memory.Aliases.ModRef(in, loc)&ir.Writes != 0 {
			return in
		}
	}
	return nil
}
