package bitcode

import (
	"encoding/binary"
	"strings"

	"github.com/loopopt/loopopt/ir"
)

// maxListedLanes bounds the splats that are written element by element.
const maxListedLanes = 1 << 16

// storable returns c, or what stands for it where the format has no such constant.
func storable(c *ir.Const) *ir.Const {
	switch t := c.Type(); {
	case c.Kind() == ir.ConstBlockAddress && (c.Block().IsErased() || !c.Block().Func().InModule()):
		return ir.NewExpr(t, ir.Expr{Op: ir.OpIntToPtr, Operands: []ir.Constant{ir.NewInt(t.Context().Int(32), 1)}})
	case c.Kind() == ir.ConstSplat && (t.IsScalable() || t.Len() > maxListedLanes) && splatNumber(c) == nil:
		ctx, poison := t.Context(), ir.Poison(t)
		first := ir.NewExpr(t, ir.Expr{Op: ir.OpInsertElement, Operands: []ir.Constant{poison, c.Operands()[0], ir.Zero(ctx.Int(64))}})
		return ir.NewExpr(t, ir.Expr{Op: ir.OpShuffleVector, Operands: []ir.Constant{first, poison, ir.Zero(t.WithScalar(ctx.Int(32)))}})
	}
	return c
}

// splatNumber returns the element of a splat if that is a number. Such a splat is written as the number is.
func splatNumber(c *ir.Const) *ir.Const {
	if c.Kind() == ir.ConstSplat {
		if elem, ok := c.Operands()[0].(*ir.Const); ok && elem.Kind() <= ir.ConstFloat {
			return elem
		}
	}
	return nil
}

// partsOf returns the constants that the record of a storable one refers to.
func partsOf(c *ir.Const) []ir.Constant {
	if splatNumber(c) != nil {
		return nil
	}
	return c.Operands()
}

// writeConstants writes a block of constants and inline assembly. id gives the IDs of their parts.
func writeConstants[V ir.Value](e *encoder, values []V, id func(ir.Constant) uint64) {
	if len(values) == 0 {
		return
	}
	e.out.Enter(e.constantBlock)
	current := e.module.Context().Int(32)
	for _, v := range values {
		if t := v.Type(); t != current {
			current = t
			e.out.Record(constSetType, e.typeID(t))
		}
		switch v := ir.Value(v).(type) {
		case *ir.Const:
			e.writeConstant(storable(v), id)
		case *ir.InlineAsm:
			asm := v.Asm()
			e.add(e.typeID(asm.Signature), packBools(asm.SideEffect, asm.AlignStack, asm.IntelDialect, asm.Unwind))
			for _, text := range []string{asm.Text, asm.Constraints} {
				e.add(uint64(len(text)))
				e.addText(text)
			}
			e.emit(constInlineAsm)
		}
	}
	e.out.Exit()
}

func (e *encoder) writeConstant(c *ir.Const, id func(ir.Constant) uint64) {
	if number := splatNumber(c); number != nil {
		c = number
	}
	switch {
	case c.IsZero():
		e.emit(constNull)
	case c.Kind() == ir.ConstData:
		e.writeData(c)
	case len(c.Operands()) == 0:
		e.emit(e.plainRecord(c))
	default:
		e.emit(e.compoundRecord(c, id))
	}
}

func (e *encoder) plainRecord(c *ir.Const) (code uint64) {
	switch bits := c.Bits(); {
	case c.Kind() == ir.ConstUndef:
		return constUndef
	case c.Kind() == ir.ConstPoison:
		return constPoison
	case c.Kind() == ir.ConstInt && bits.Width() <= 64:
		e.add(encodeSigned(bits.Int64()))
		return constInt
	case c.Kind() == ir.ConstInt:
		e.fields = appendWide(e.fields, bits)
		return constWideInt
	case bits.Width() <= 64:
		e.add(bits.Uint64())
	case c.Type().Kind() == ir.TypeX86FP80:
		words := bits.Words()
		e.add(words[1]<<48|words[0]>>16, words[0]&0xffff)
	default:
		e.add(bits.Words()...)
	}
	return constFloat
}

func (e *encoder) writeData(c *ir.Const) {
	data, elem := c.Data(), c.Type().Elem()
	switch size := elem.Width() / 8; {
	case size > 1:
		for ; data != ""; data = data[size:] {
			var word [8]byte
			copy(word[:], data[:size])
			e.add(binary.LittleEndian.Uint64(word[:]))
		}
		e.emit(constData)
	case strings.IndexByte(data, 0) == len(data)-1:
		e.out.TextRecord(constCString, data[:len(data)-1])
	default:
		e.out.TextRecord(constString, data)
	}
}

func (e *encoder) compoundRecord(c *ir.Const, id func(ir.Constant) uint64) (code uint64) {
	parts := c.Operands()
	// typed has a bit for each of the first parts that its type goes ahead of; all do if it is negative.
	typed := 0
	switch op := c.Op(); {
	case c.Kind() == ir.ConstSplat:
		for part, n := id(parts[0]), c.Type().Len(); n > 0; n-- {
			e.add(part)
		}
		return constAggregate
	case c.Kind() == ir.ConstBlockAddress:
		e.add(e.typeID(parts[0].Type()), id(parts[0]), e.blockNumbers[c.Block()])
		return constBlockAddress
	case c.Kind() == ir.ConstAggregate:
		code = constAggregate
	case c.Kind() == ir.ConstDSOLocalEquivalent:
		code, typed = constDSOLocal, 1
	case c.Kind() == ir.ConstNoCFI:
		code, typed = constNoCFI, 1
	case c.Kind() == ir.ConstPtrAuth:
		code = constPtrAuth
	case op.IsCast():
		e.add(operatorCodes[op])
		code, typed = constCast, 1
	case op.IsBinary():
		e.add(operatorCodes[op], id(parts[0]), id(parts[1]))
		e.addFlags(op, c.Expr().Flags)
		return constBinary
	case op == ir.OpGEP:
		code, typed = e.gepHead(c.Expr()), -1
	case op == ir.OpExtractElement:
		code, typed = constExtractElement, -1
	case op == ir.OpInsertElement:
		code, typed = constInsertElement, 1<<2
	case op == ir.OpShuffleVector && c.Type() == parts[0].Type():
		code = constShuffle
	case op == ir.OpShuffleVector:
		code, typed = constShuffleResized, 1
	default:
		refuse("%s is not a constant expression", op)
	}
	for i, part := range parts {
		if typed>>i&1 != 0 {
			e.addTypeID(part.Type())
		}
		e.add(id(part))
	}
	return code
}

func (e *encoder) gepHead(gep ir.Expr) (code uint64) {
	e.add(e.typeID(gep.ElemType), optionalFlagBits[ir.OpGEP].encode(gep.Flags))
	if len(gep.InRange) == 0 {
		return constGEP
	}
	e.add(uint64(gep.InRange[0].Width()))
	e.fields = appendRange(e.fields, gep.InRange[0], gep.InRange[1])
	return constInRangeGEP
}

// addFlags adds the flags that permit optimisation, if there are any.
func (e *encoder) addFlags(op ir.Opcode, flags ir.Flags) {
	if word := optionalFlagBits[op].encode(flags); word != 0 {
		e.add(word)
	}
}
