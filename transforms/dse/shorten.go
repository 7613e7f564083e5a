package dse

import (
	"github.com/loopopt/loopopt/analysis/memory"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/fold"
)

// A copy or a fill is cut at multiples of its alignment within these bounds, so that it can still use wide moves.
const minChunk, maxChunk = 4, 16

// shorten cuts off the bytes at either end of a copy or a fill that nothing needs.
func (e *eliminator) shorten(write *ir.Instr, size uint64, need memory.Need) {
	align, _ := write.ArgAttr(0, ir.AttrAlign)
	chunk := min(max(align.Int, minChunk), maxChunk)
	start, end := need.Start&^(chunk-1), min(size, (need.End+chunk-1)&^(chunk-1))
	if end-start == size {
		return
	}
	advance(write, 0, start)
	if write.HasTrait(ir.Copies) {
		advance(write, 1, start)
	}
	write.SetOperand(2, ir.NewInt(write.Operand(2).Type(), int64(end-start)))
	// These describe the bytes as they were.
	write.KeepMetadata(func(kind string) bool { return kind != "tbaa.struct" && kind != "tbaa" && kind != "DIAssignID" })
	e.c.Passed(passmgr.At(write), "Shortened", "{Bytes} bytes cut off a copy or fill: they are overwritten", size-(end-start))
	e.c.Count("copies and fills shortened", 1)
	e.changed = true
}

// advance moves a pointer argument on by some bytes, and keeps of its attributes the alignment that still holds.
func advance(call *ir.Instr, arg int, bytes uint64) {
	if bytes == 0 {
		return
	}
	ctx := call.Func().Context()
	var attrs *ir.AttrSet
	if align, ok := call.ArgAttr(arg, ir.AttrAlign); ok {
		attrs = ctx.AttrSet(ir.Attr{Kind: ir.AttrAlign, Int: ir.AlignmentAt(align.Int, bytes)})
	}
	call.SetAttrs(call.Attrs().WithParam(ctx, arg, attrs))
	call.SetOperand(arg, fold.Before(call).Offset(ir.InBounds, call.Operand(arg), int64(bytes)))
}
