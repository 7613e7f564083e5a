package bitcode

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// terminator reads one that has only operands, into d.operands.
func (d *decoder) terminator() ir.Opcode {
	switch d.operands = d.operands[:0]; d.code {
	case funcRet:
		if result := d.fn.Signature().Result(); d.more() || !result.IsVoid() {
			d.push(d.typedOperand())
			d.checkType(d.operands[0], result)
		}
		return ir.OpRet
	case funcBr:
		first := d.block()
		if !d.more() {
			d.push(first)
			return ir.OpBr
		}
		second := d.block()
		d.push(d.operand(d.ctx.Int(1)), first, second)
		return ir.OpCondBr
	case funcSwitch:
		d.pushSwitch()
		return ir.OpSwitch
	case funcIndirectBr:
		t := d.typ()
		if !t.IsPointer() {
			d.fail("indirectbr needs a pointer")
		}
		d.push(d.operand(t))
		d.pushBlocks(uint64(len(d.fields)))
		return ir.OpIndirectBr
	case funcResume:
		d.push(d.typedOperand())
		return ir.OpResume
	case funcCleanupRet:
		d.push(d.pad())
		d.pushBlocks(uint64(min(1, len(d.fields))))
		return ir.OpCleanupRet
	case funcCatchRet:
		d.push(d.pad(), d.block())
		return ir.OpCatchRet
	case funcUnreachable:
	default:
		d.unknown("instruction record", d.code)
	}
	return ir.OpUnreachable
}

func (d *decoder) push(operands ...ir.Value) { d.operands = append(d.operands, operands...) }

func (d *decoder) pushBlocks(n uint64) {
	for range n {
		d.push(d.block())
	}
}

func (d *decoder) pushSwitch() {
	t := d.typ()
	if !t.IsInt() {
		d.fail("switch needs an integer")
	}
	for d.push(d.operand(t), d.block()); d.more(); {
		value := d.operandAt(d.next(), t)
		if _, constant := ir.IntValue(value); !constant {
			d.fail("a case value is not a constant integer")
		}
		d.push(value, d.block())
	}
}

func (d *decoder) pad() ir.Value { return d.operand(d.ctx.Simple(ir.TypeToken)) }

func (d *decoder) catchSwitch() *ir.Instr {
	d.operands = append(d.operands[:0], d.pad())
	d.pushBlocks(d.next())
	var flags ir.Flags
	if d.more() {
		d.operands, flags = slices.Insert(d.operands, 1, ir.Value(d.block())), ir.HasUnwindDest
	}
	return d.fn.NewInstr(ir.OpCatchSwitch, d.ctx.Simple(ir.TypeToken), d.operands...).With(flags)
}

func (d *decoder) funcletPad(op ir.Opcode) *ir.Instr {
	parent := d.pad()
	d.operands = d.operands[:0]
	for range d.next() {
		d.push(d.typedOperand())
	}
	d.push(parent)
	return d.fn.NewInstr(op, d.ctx.Simple(ir.TypeToken), d.operands...)
}

func (d *decoder) landingPad() *ir.Instr {
	in := d.flagIf(d.fn.NewInstr(ir.OpLandingPad, d.valueType()), ir.Cleanup)
	for range d.next() {
		isFilter, clause := d.next() != 0, d.constant(d.typedOperand())
		if isFilter != (clause.Type().Kind() == ir.TypeArray) {
			d.fail("a filter clause must have an array type, and a catch clause any other")
		}
		in.AddOperand(clause)
	}
	return in
}
