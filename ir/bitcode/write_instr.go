package bitcode

import "github.com/loopopt/loopopt/ir"

// addOperand adds operand i, whose type the reader knows.
func (e *encoder) addOperand(i int) { e.fields = append(e.fields, e.distance(e.ids[i])) }

// addTyped adds operand i, with its type if it is not defined yet.
func (e *encoder) addTyped(in *ir.Instr, i int) {
	if e.addOperand(i); e.ids[i] >= e.nextID {
		e.addTypeID(in.Operand(i).Type())
	}
}

// addLoose is addTyped where the text allows labels and metadata too, which the format does not.
func (e *encoder) addLoose(in *ir.Instr, i int) {
	if t := in.Operand(i).Type(); t.Kind() == ir.TypeLabel || t.Kind() == ir.TypeMetadata {
		refuse("a %s in @%s has an operand of type %s outside its fixed parameters", in.Op(), e.fn.Name(), t)
	}
	e.addTyped(in, i)
}

// instrRecord adds the fields of an instruction whose IDs are loaded.
func (e *encoder) instrRecord(in *ir.Instr) (code uint64) {
	switch op := in.Op(); {
	case op.IsCall():
		return e.callRecord(in)
	case op.IsTerminator():
		return e.terminatorRecord(in)
	case op.IsPad():
		return e.padRecord(in)
	case op.IsBinary():
		e.addTyped(in, 0)
		e.add(e.distance(e.ids[1]), operatorCodes[op])
		code = funcBinary
	case op.IsCast():
		e.addTyped(in, 0)
		e.add(e.typeID(in.Type()), operatorCodes[op])
		code = funcCast
	case ir.OpAlloca <= op && op <= ir.OpAtomicRMW:
		return e.memoryRecord(in)
	default:
		code = e.valueRecord(in)
	}
	e.addFlags(in.Op(), in.Flags())
	return code
}

func (e *encoder) valueRecord(in *ir.Instr) (code uint64) {
	switch in.Op() {
	case ir.OpPhi:
		e.addTypeID(in.Type())
		for i, id := range e.ids {
			e.add(encodeSigned(int64(e.nextID-id)), uint64(e.blockIDs[in.IncomingBlock(i).ID()]))
		}
		return funcPhi
	case ir.OpSelect:
		e.addLoose(in, 1)
		e.addOperand(2)
		e.addTyped(in, 0)
		return funcSelect
	case ir.OpVAArg:
		e.add(e.typeID(in.Operand(0).Type()), e.distance(e.ids[0]), e.typeID(in.Type()))
		return funcVAArg
	}
	switch e.addTyped(in, 0); in.Op() {
	case ir.OpICmp, ir.OpFCmp:
		e.add(e.distance(e.ids[1]), uint64(in.Predicate()))
		return funcCmp
	case ir.OpFNeg:
		e.add(0)
		return funcUnary
	case ir.OpFreeze:
		return funcFreeze
	case ir.OpExtractElement:
		e.addTyped(in, 1)
		return funcExtractElement
	case ir.OpInsertElement, ir.OpShuffleVector:
		e.addOperand(1)
		if e.addTyped(in, 2); in.Op() == ir.OpShuffleVector {
			return funcShuffle
		}
		return funcInsertElement
	}
	if code = funcExtractValue; in.Op() == ir.OpInsertValue {
		code = funcInsertValue
		e.addTyped(in, 1)
	}
	for _, index := range in.Indices() {
		e.add(uint64(index))
	}
	return code
}

func (e *encoder) addOrdering(in *ir.Instr) {
	e.add(uint64(in.Ordering()), e.syncScopes.numbers[in.SyncScope()]-1)
}

func (e *encoder) memoryRecord(in *ir.Instr) (code uint64) {
	align, volatile := encodeAlign(in.Align()), packBools(in.Has(ir.Volatile))
	switch in.Op() {
	case ir.OpLoad:
		e.addTyped(in, 0)
		e.add(e.typeID(in.Type()), align, volatile)
		return e.accessCode(in, funcLoad, funcAtomicLoad)
	case ir.OpStore:
		e.addTyped(in, 1)
		e.addTyped(in, 0)
		e.add(align, volatile)
		return e.accessCode(in, funcStore, funcAtomicStore)
	case ir.OpGEP:
		e.add(optionalFlagBits[ir.OpGEP].encode(in.Flags()), e.typeID(in.ElemType()))
		for i := range e.ids {
			e.addTyped(in, i)
		}
		return funcGEP
	case ir.OpAlloca:
		e.add(e.typeID(in.ElemType()), e.typeID(in.Operand(0).Type()), e.ids[0],
			align&31|align>>5<<8|allocaExplicitType|allocaBits.encode(in.Flags()))
		if space := in.Type().AddrSpace(); space != e.module.DataLayout().AllocaAddrSpace() {
			e.add(uint64(space))
		}
		return funcAlloca
	case ir.OpFence:
		e.addOrdering(in)
		return funcFence
	}
	e.addTyped(in, 0)
	if e.addTyped(in, 1); in.Op() == ir.OpAtomicRMW {
		e.add(uint64(in.RMWOp()), volatile)
		e.addOrdering(in)
		e.add(align)
		return funcAtomicRMW
	}
	e.add(e.distance(e.ids[2]), volatile)
	e.addOrdering(in)
	e.add(uint64(in.FailureOrdering()), packBools(in.Has(ir.Weak)), align)
	return funcCmpXchg
}

func (e *encoder) accessCode(in *ir.Instr, plain, atomic uint64) uint64 {
	if in.Ordering() == ir.NotAtomic {
		return plain
	}
	e.addOrdering(in)
	return atomic
}
