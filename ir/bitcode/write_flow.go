package bitcode

import "github.com/loopopt/loopopt/ir"

func (e *encoder) terminatorRecord(in *ir.Instr) (code uint64) {
	switch ids := e.ids; in.Op() {
	case ir.OpRet:
		if len(ids) > 0 {
			e.addTyped(in, 0)
		}
		return funcRet
	case ir.OpBr:
		e.add(ids[0])
		return funcBr
	case ir.OpCondBr:
		e.add(ids[1], ids[2], e.distance(ids[0]))
		return funcBr
	case ir.OpResume:
		e.addTyped(in, 0)
		return funcResume
	case ir.OpUnreachable:
		return funcUnreachable
	case ir.OpCatchSwitch:
		unwind := 1 + packBools(in.Has(ir.HasUnwindDest))
		e.add(e.distance(ids[0]), uint64(len(ids))-unwind)
		e.add(ids[unwind:]...)
		e.add(ids[1:unwind]...)
		return funcCatchSwitch
	case ir.OpSwitch:
		e.addTypeID(in.Operand(0).Type())
		code = funcSwitch
	case ir.OpIndirectBr:
		e.addTypeID(in.Operand(0).Type())
		code = funcIndirectBr
	case ir.OpCleanupRet:
		code = funcCleanupRet
	case ir.OpCatchRet:
		code = funcCatchRet
	}
	e.addOperand(0)
	e.add(e.ids[1:]...)
	return code
}

func (e *encoder) padRecord(in *ir.Instr) (code uint64) {
	if in.Op() == ir.OpLandingPad {
		e.add(e.typeID(in.Type()), packBools(in.Has(ir.Cleanup)), uint64(len(e.ids)))
		for i, clause := range in.Operands() {
			e.add(packBools(clause.Type().Kind() == ir.TypeArray))
			e.addTyped(in, i)
		}
		return funcLandingPad
	}
	args := len(e.ids) - 1
	e.add(e.distance(e.ids[args]), uint64(args))
	for i := range args {
		e.addLoose(in, i)
	}
	if in.Op() == ir.OpCatchPad {
		return funcCatchPad
	}
	return funcCleanupPad
}

func (e *encoder) writeBundles(in *ir.Instr) {
	i := in.NumArgs()
	for bundle := range in.Bundles() {
		e.add(e.bundleTags.numbers[bundle.Tag] - 1)
		for _, v := range bundle.Operands {
			if _, isMetadata := v.(ir.MetadataOperand); isMetadata {
				e.add(bundleMetadata, e.distance(e.ids[i]))
			} else {
				e.addLoose(in, i)
			}
			i++
		}
		e.emit(funcBundle)
	}
}

func (e *encoder) callRecord(in *ir.Instr) (code uint64) {
	if in.NumBundles() > 0 {
		e.writeBundles(in)
	}
	callee, cc := len(e.ids)-1, uint64(in.CallConv())
	switch e.add(e.attrLists.numbers[in.Attrs()]); in.Op() {
	case ir.OpCall:
		code = funcCall
		word := cc<<1 | callExplicitType | tailBits.encode(in.Flags()) | packBools(in.Has(ir.MustTail))
		e.add(word | packBools(in.Flags()&ir.FastMath != 0)*callHasFastMath)
		e.addFlags(ir.OpCall, in.Flags())
	case ir.OpInvoke:
		code = funcInvoke
		e.add(cc|invokeExplicitType, e.ids[callee-2], e.ids[callee-1])
	case ir.OpCallBr:
		code = funcCallBr
		dests := e.ids[callee-in.NumSuccs() : callee]
		e.add(cc<<1|callExplicitType, dests[0], uint64(len(dests)-1))
		e.add(dests[1:]...)
	}
	e.addTypeID(in.Signature())
	e.addTyped(in, callee)
	params := in.Signature().Params()
	for i, t := range params {
		switch kind := t.Kind(); {
		case kind == ir.TypeLabel:
			e.add(e.ids[i])
		case kind == ir.TypeMetadata && isLocal(in.Operand(i)):
			e.add(e.distance(e.dequeue()))
		default:
			e.addOperand(i)
		}
	}
	if in.Signature().IsVariadic() {
		for i, args := len(params), in.NumArgs(); i < args; i++ {
			e.addLoose(in, i)
		}
	}
	return code
}

func isLocal(v ir.Value) bool {
	_, local := v.(ir.Local)
	return local
}
