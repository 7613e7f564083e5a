package instcombine

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/constfold"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
)

// transfer has the rules for llvm.memcpy, llvm.memmove and llvm.memset.
func (c *combiner) transfer(in *ir.Instr, name string) ir.Value {
	to, source, length := in.Operand(0), in.Operand(1), in.Operand(2)
	switch {
	case !ir.IsZero(in.Operand(3)):
		return nil
	case ir.IsZero(length), to == source:
		return c.erase(in)
	case name == ir.IntrinsicMemmove && isConstantMemory(source):
		in.SetCallee(c.f.Module().DeclareIntrinsic(ir.IntrinsicMemcpy, to.Type(), source.Type(), length.Type()))
		return in
	}
	size, ok := match.Int(length)
	if !ok || !size.IsPowerOfTwo() || size.BitLen() > 4 {
		return nil
	}
	access, _ := in.BulkAccess()
	if access.Source != nil {
		return c.shortCopy(in, access, size.Uint64())
	}
	fill, ok := match.Int(access.Byte)
	if !ok {
		return nil
	}
	t := to.Type().Context().Int(8 * int(size.Uint64()))
	standIn(c.b.Plain.Store(ir.NewBits(t, apint.New(t.Width(), fill.Uint64()*0x0101010101010101)), to), in, 0, 0)
	return c.erase(in)
}

// shortCopy copies field by field. In one integer, a poison field would spoil the others.
func (c *combiner) shortCopy(in *ir.Instr, access ir.BulkAccess, size uint64) ir.Value {
	if word := constfold.LoadIn(c.f, in.Type().Context().Int(8*int(size)), access.Source); word != nil {
		if _, isNumber := ir.IntValue(word); isNumber {
			standIn(c.b.Plain.Store(word, access.Dest), in, 0, 0)
			return c.erase(in)
		}
	}
	fields := in.CopiedFields()
	if size == 1 {
		fields = []ir.CopiedField{{Size: 1}}
	}
	isScalar := func(f ir.CopiedField) bool {
		return f.Offset+f.Size <= size && (f.Size == 1 || f.Size&(f.Size-1) == 0 && !f.IsBytes())
	}
	// sroa finds better types for what is on the stack.
	touchesStack := isOnStack(access.Source) || isOnStack(access.Dest)
	allScalars := len(fields) > 0 && !slices.ContainsFunc(fields, func(f ir.CopiedField) bool { return !isScalar(f) })
	if touchesStack || !allScalars || c.layout.HasNonIntegralPointers() {
		return nil
	}
	values := make([]ir.Value, len(fields))
	for i, f := range fields {
		load := c.b.Plain.Load(in.Type().Context().Int(8*int(f.Size)), c.b.Offset(ir.InBounds, access.Source, int64(f.Offset)))
		values[i] = c.b.Fold(standIn(load, in, 1, f.Offset))
	}
	for i, f := range fields {
		standIn(c.b.Plain.Store(values[i], c.b.Offset(ir.InBounds, access.Dest, int64(f.Offset))), in, 0, f.Offset)
	}
	return c.erase(in)
}

// standIn gives a load or store what a copy or fill says of one of its arguments.
func standIn(access, call *ir.Instr, arg int, offset uint64) *ir.Instr {
	align, _ := call.ArgAttr(arg, ir.AttrAlign)
	access.SetAlign(ir.AlignmentAt(max(align.Int, 1), offset))
	keepScopes(access, call)
	return access
}

func isOnStack(pointer ir.Value) bool {
	return ir.AsInstr(valuefacts.UnderlyingObject(pointer), ir.OpAlloca) != nil
}

func isConstantMemory(pointer ir.Value) bool {
	global, ok := valuefacts.UnderlyingObject(pointer).(*ir.Variable)
	return ok && global.IsConstant
}
