package bitcode

import (
	"math"
	"math/bits"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/typing"
)

// operation returns the instruction of the current record, or nil if it became a debug record.
func (d *decoder) operation() *ir.Instr {
	switch f := d.fn; d.code {
	case funcBinary:
		x := d.typedOperand()
		t := x.Type()
		y := d.operand(t)
		return d.flagged(f.NewInstr(d.binaryOp(d.next(), t), t, x, y), d.optional())
	case funcUnary:
		x := d.typedOperand()
		return d.flagged(f.NewInstr(d.unaryOp(d.next(), x.Type()), x.Type(), x), d.optional())
	case funcCast:
		x, t := d.typedOperand(), d.typ()
		return d.flagged(f.NewInstr(d.castOp(d.next(), x.Type(), t), t, x), d.optional())
	case funcCmp, funcOldCmp:
		x := d.typedOperand()
		y := d.operand(x.Type())
		op, predicate, t := d.comparison(x.Type())
		in := f.NewInstr(op, t, x, y)
		in.SetPredicate(predicate)
		return d.flagged(in, d.optional())
	case funcFreeze:
		x := d.typedOperand()
		return f.NewInstr(ir.OpFreeze, x.Type(), x)
	case funcVAArg:
		list := d.operand(d.valueType())
		return f.NewInstr(ir.OpVAArg, d.valueType(), list)
	case funcSelect, funcOldSelect, funcExtractElement, funcInsertElement, funcShuffle:
		return d.vectorOperation()
	case funcExtractValue, funcInsertValue:
		return d.memberOperation()
	case funcPhi:
		return d.phi()
	case funcGEP:
		return d.gep()
	case funcAlloca:
		return d.alloca()
	case funcLoad, funcAtomicLoad:
		address := d.address()
		t := d.valueType()
		return d.access(f.NewInstr(ir.OpLoad, t, address), t)
	case funcStore, funcAtomicStore:
		address := d.address()
		value := d.typedOperand()
		return d.access(f.NewInstr(ir.OpStore, d.ctx.Void(), value, address), value.Type())
	case funcFence:
		return d.atomic(f.NewInstr(ir.OpFence, d.ctx.Void()))
	case funcCmpXchg:
		return d.cmpXchg()
	case funcAtomicRMW:
		return d.atomicRMW()
	case funcCall:
		return d.call()
	case funcInvoke:
		return d.invoke()
	case funcCallBr:
		return d.callBr()
	case funcLandingPad:
		return d.landingPad()
	case funcCatchPad:
		return d.funcletPad(ir.OpCatchPad)
	case funcCleanupPad:
		return d.funcletPad(ir.OpCleanupPad)
	case funcCatchSwitch:
		return d.catchSwitch()
	}
	op := d.terminator()
	return d.fn.NewInstr(op, d.ctx.Void(), d.operands...)
}

// flagged adds the flags that permit optimisation.
func (d *decoder) flagged(in *ir.Instr, word uint64) *ir.Instr {
	if word == 0 {
		return in
	}
	if op := in.Op(); (op == ir.OpPhi || op == ir.OpSelect || op == ir.OpCall) && !typing.TakesFastMath(in.Type()) {
		d.fail("fast-math flags need a floating-point result")
	}
	return in.With(optionalFlagBits[in.Op()].decode(word))
}

func (d *decoder) vectorOperation() *ir.Instr {
	var op ir.Opcode
	switch x := d.typedOperand(); d.code {
	case funcSelect:
		y := d.operand(x.Type())
		op, d.operands = ir.OpSelect, append(d.operands[:0], d.typedOperand(), x, y)
	case funcOldSelect:
		y := d.operand(x.Type())
		op, d.operands = ir.OpSelect, append(d.operands[:0], d.operand(d.ctx.Int(1)), x, y)
	case funcExtractElement:
		op, d.operands = ir.OpExtractElement, append(d.operands[:0], x, d.typedOperand())
	case funcInsertElement:
		op, d.operands = ir.OpInsertElement, append(d.operands[:0], x, d.operand(x.Type().Scalar()), d.typedOperand())
	default:
		op, d.operands = ir.OpShuffleVector, append(d.operands[:0], x, d.operand(x.Type()), d.typedOperand())
	}
	return d.flagged(d.fn.NewInstr(op, d.vectorResult(op, d.operands), d.operands...), d.optional())
}

func (d *decoder) memberOperation() (in *ir.Instr) {
	aggregate := d.typedOperand()
	var member ir.Value
	if d.code == funcInsertValue {
		member = d.typedOperand()
	}
	t, indices := aggregate.Type(), make([]uint32, 0, 4)
	for len(indices) == 0 || d.more() {
		index := d.uint32()
		if !t.IsAggregate() || uint64(index) >= t.Len() {
			d.fail("the type %s has no member %d", describe(t), index)
		}
		t, indices = t.At(uint64(index)), append(indices, index)
	}
	if member == nil {
		in = d.fn.NewInstr(ir.OpExtractValue, t, aggregate)
	} else {
		d.checkType(member, t)
		in = d.fn.NewInstr(ir.OpInsertValue, aggregate.Type(), aggregate, member)
	}
	in.SetIndices(indices...)
	return in
}

func (d *decoder) phi() *ir.Instr {
	t := d.valueType()
	pairs := d.take(uint64(len(d.fields) &^ 1))
	d.operands = d.operands[:0]
	for i := 0; i < len(pairs); i += 2 {
		d.operands = append(d.operands, d.operandAt(d.absolute(uint64(decodeSigned(pairs[i]))), t))
	}
	in := d.fn.NewInstr(ir.OpPhi, t, d.operands...)
	for i := range d.operands {
		in.SetIncomingBlock(i, lookup(&d.record, d.blocks, pairs[2*i+1], "block"))
	}
	return d.flagged(in, d.optional())
}

func (d *decoder) gep() *ir.Instr {
	flags, source := d.next(), d.typ()
	for d.operands = d.operands[:0]; d.more(); {
		d.operands = append(d.operands, d.typedOperand())
	}
	in := d.fn.NewInstr(ir.OpGEP, d.gepResult(source, d.operands), d.operands...)
	in.SetElemType(source)
	return d.flagged(in, flags)
}

func (d *decoder) alloca() *ir.Instr {
	t, countType := d.typ(), d.typ()
	count, word := d.operandAt(d.next(), countType), d.next()
	if d.checkSized(t, ir.OpAlloca); !countType.IsInt() || word&allocaExplicitType == 0 {
		d.fail("invalid operands for alloca")
	}
	space := d.module.DataLayout().AllocaAddrSpace()
	if d.more() {
		space = d.addrSpace(d.next())
	}
	in := d.fn.NewInstr(ir.OpAlloca, d.ctx.PtrIn(space), count).With(allocaBits.decode(word))
	in.SetElemType(t)
	align := d.decodeAlign(word&31 | word>>8<<5)
	if align == 0 {
		align = d.module.DataLayout().PreferredAlign(t)
	}
	in.SetAlign(align)
	return in
}

// atomicAlignment reads the alignment of a cmpxchg or an atomicrmw, which by default is the size of its type.
func (d *decoder) atomicAlignment(t *ir.Type) uint64 {
	if align := d.decodeAlign(d.optional()); align != 0 {
		return align
	}
	size := d.module.DataLayout().StoreSize(t)
	if bits.OnesCount64(size) != 1 || size > maxAlign {
		d.fail("an atomic instruction lacks its alignment")
	}
	return size
}

func (d *decoder) address() ir.Value {
	v := d.typedOperand()
	if t := v.Type(); !t.IsPointer() {
		d.fail("an address must be a pointer, not %s", describe(t))
	}
	return v
}

// flagIf reads whether an instruction has a flag.
func (d *decoder) flagIf(in *ir.Instr, flag ir.Flags) *ir.Instr {
	if d.next() != 0 {
		in.With(flag)
	}
	return in
}

// access reads the rest of a load or a store of a type.
func (d *decoder) access(in *ir.Instr, t *ir.Type) *ir.Instr {
	align := d.decodeAlign(d.next())
	if align == 0 {
		d.checkSized(t, in.Op())
		align = d.module.DataLayout().ABIAlign(t)
	}
	in.SetAlign(align)
	if d.flagIf(in, ir.Volatile); d.code == funcAtomicLoad || d.code == funcAtomicStore {
		d.atomic(in)
	}
	return in
}

func (d *decoder) ordering() ir.Ordering {
	return ir.Unordered + upTo(&d.record, d.next()-1, ir.SeqCst-ir.Unordered, "atomic ordering")
}

func (d *decoder) atomic(in *ir.Instr) *ir.Instr {
	in.SetOrdering(d.ordering())
	switch scope := d.next(); {
	case scope == 0:
		in.SetSyncScope("singlethread")
	case scope > 1 && scope < uint64(len(d.syncScopes)): // any other is the whole system
		in.SetSyncScope(d.syncScopes[scope])
	}
	return in
}

func (d *decoder) cmpXchg() *ir.Instr {
	address, expected := d.address(), d.typedOperand()
	t := expected.Type()
	d.checkSized(t, ir.OpCmpXchg)
	in := d.fn.NewInstr(ir.OpCmpXchg, d.ctx.Struct(t, d.ctx.Int(1)), address, expected, d.operand(t))
	d.atomic(d.flagIf(in, ir.Volatile)).SetFailureOrdering(d.ordering())
	d.flagIf(in, ir.Weak).SetAlign(d.atomicAlignment(t))
	return in
}

func (d *decoder) atomicRMW() *ir.Instr {
	address, value, code := d.address(), d.typedOperand(), d.next()
	if code > math.MaxUint8 || ir.RMWOp(code).String() == "" {
		d.unknown("atomicrmw operation", code)
	}
	d.checkSized(value.Type(), ir.OpAtomicRMW)
	in := d.fn.NewInstr(ir.OpAtomicRMW, value.Type(), address, value)
	in.SetRMWOp(ir.RMWOp(code))
	d.atomic(d.flagIf(in, ir.Volatile)).SetAlign(d.atomicAlignment(value.Type()))
	return in
}
