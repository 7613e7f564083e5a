package text

import "github.com/loopopt/loopopt/ir"

// unprintedFlags do not follow the opcode.
const unprintedFlags = ir.Tail | ir.MustTail | ir.NoTail | ir.Cleanup | ir.HasUnwindDest

// continuation starts the second line of an instruction.
const continuation = "\n          "

// operandAt returns nil for an operand that a broken instruction lacks.
func operandAt(in *ir.Instr, i int) ir.Value {
	if uint(i) < uint(in.NumOperands()) {
		return in.Operand(i)
	}
	return nil
}

func (p *printer) instr(in *ir.Instr) {
	if t := in.Type(); t == nil || !t.IsVoid() {
		p.local(in, in.Func())
		p.str(" = ")
	}
	op, flags := in.Op(), in.Flags()
	if flags&unprintedFlags != 0 {
		p.strIf(in.Has(ir.MustTail), "musttail ")
		p.strIf(in.Has(ir.Tail) && !in.Has(ir.MustTail), "tail ")
		p.strIf(in.Has(ir.NoTail), "notail ")
		flags &^= unprintedFlags
	}
	p.str(op.String())
	if in.Ordering() != ir.NotAtomic && (op == ir.OpLoad || op == ir.OpStore) {
		p.str(" atomic")
	}
	if flags != 0 {
		p.buf = flags.Append(p.buf)
	}
	switch {
	case op.IsCall():
		p.call(in)
	case op.IsPad() || op == ir.OpCatchRet || op == ir.OpCleanupRet:
		p.exceptionOperands(in)
	case op.IsTerminator():
		p.branchOperands(in)
	case op >= ir.OpAlloca && op <= ir.OpAtomicRMW:
		p.memoryOperands(in)
	default:
		p.char(' ')
		p.computationOperands(in)
	}
	if loc := in.Loc(); loc != nil {
		p.str(", !dbg ")
		p.metadata(loc)
	}
	if in.HasAttachments() {
		for kind, md := range in.Attachments() {
			p.attachment(", !", kind, md)
		}
	}
	if op == ir.OpCall && in.Intrinsic() == "llvm.experimental.gc.relocate" {
		p.relocationComment(in)
	}
}

// relocationComment names the base and the derived pointer that a gc.relocate picks by number.
func (p *printer) relocationComment(in *ir.Instr) {
	statepoint, _ := operandAt(in, 0).(*ir.Instr)
	if statepoint != nil && statepoint.Op() == ir.OpLandingPad && statepoint.Block() != nil {
		if from := statepoint.Block().UniquePred(); from != nil {
			statepoint = from.Last()
		}
	}
	var live []ir.Value
	if statepoint != nil && statepoint.Op().IsCall() && statepoint.NumArgs() >= 0 {
		live = statepoint.Args()
		if bundle, ok := statepoint.Bundle("gc-live"); ok {
			live = bundle.Operands
		}
	}
	p.str(" ; (")
	for i := range 2 {
		p.comma(i)
		if index, ok := ir.IntValue(operandAt(in, 1+i)); ok && index.Uint64() < uint64(len(live)) {
			p.value(live[index.Uint64()])
		} else {
			p.str("undef")
		}
	}
	p.char(')')
}

// typedOperands prints a range of operands with their types.
func (p *printer) typedOperands(in *ir.Instr, start, end int) {
	for i := start; i < end; i++ {
		p.comma(i - start)
		p.typedValue(operandAt(in, i))
	}
}

func (p *printer) allOperands(in *ir.Instr) { p.typedOperands(in, 0, in.NumOperands()) }

// operandPair prints the type once, unless the instruction is broken.
func (p *printer) operandPair(in *ir.Instr) {
	x, y := operandAt(in, 0), operandAt(in, 1)
	if in.NumOperands() != 2 || isMissing(x) || isMissing(y) || x.Type() != y.Type() {
		p.allOperands(in)
		return
	}
	p.typedValue(x)
	p.str(", ")
	p.value(y)
}

func (p *printer) computationOperands(in *ir.Instr) {
	switch op := in.Op(); {
	case op.IsBinary():
		p.operandPair(in)
	case op == ir.OpICmp || op == ir.OpFCmp:
		p.leadingWord(in.Predicate().String())
		p.operandPair(in)
	case op.IsCast():
		p.allOperands(in)
		p.str(" to ")
		p.typ(in.Type())
	case op == ir.OpPhi:
		p.phiOperands(in)
	case op == ir.OpShuffleVector:
		p.typedOperands(in, 0, 2)
		p.str(", ")
		p.shuffleMask(operandAt(in, 2))
	case op == ir.OpVAArg:
		p.allOperands(in)
		p.str(", ")
		p.typ(in.Type())
	default:
		p.allOperands(in)
		for _, index := range in.Indices() {
			p.str(", ")
			p.uint(uint64(index))
		}
	}
}

func (p *printer) phiOperands(in *ir.Instr) {
	p.typ(in.Type())
	p.char(' ')
	for i := range in.NumOperands() {
		p.comma(i)
		p.str("[ ")
		p.value(in.Operand(i))
		p.str(", ")
		p.value(in.IncomingBlock(i))
		p.str(" ]")
		p.spill()
	}
}

func (p *printer) memoryOperands(in *ir.Instr) {
	op := in.Op()
	p.strIf(op != ir.OpFence, " ")
	switch op {
	case ir.OpAlloca:
		p.typ(in.ElemType())
		count := operandAt(in, 0)
		if c, ok := count.(*ir.Const); !ok || c == nil || c.Kind() != ir.ConstInt || c.Type().Width() != 32 || !c.Bits().IsOne() {
			p.str(", ")
			p.typedValue(count)
		}
	case ir.OpLoad:
		p.typ(in.Type())
		p.str(", ")
		p.allOperands(in)
	case ir.OpGEP:
		p.typ(in.ElemType())
		p.str(", ")
		p.allOperands(in)
	case ir.OpAtomicRMW:
		p.leadingWord(in.RMWOp().String())
		p.allOperands(in)
	default:
		p.allOperands(in)
	}
	if in.Ordering() != ir.NotAtomic {
		p.ordering(in)
	}
	p.optionalUint(", align ", in.Align())
	if t := in.Type(); op == ir.OpAlloca && t != nil && t.AddrSpace() != 0 {
		p.wrappedUint(", addrspace(", uint64(t.AddrSpace()))
	}
}

func (p *printer) ordering(in *ir.Instr) {
	if scope := in.SyncScope(); scope != "" {
		p.optionalString(" syncscope(", scope)
		p.char(')')
	}
	p.char(' ')
	p.str(in.Ordering().String())
	if in.Op() == ir.OpCmpXchg {
		p.char(' ')
		p.str(in.FailureOrdering().String())
	}
}

func (p *printer) branchOperands(in *ir.Instr) {
	switch n := in.NumOperands(); {
	case in.Op() == ir.OpSwitch:
		p.char(' ')
		p.typedOperands(in, 0, 2)
		p.str(" [")
		for i := 2; i < n; i += 2 {
			p.endLine()
			p.str("    ")
			p.typedOperands(in, i, i+2)
		}
		p.str("\n  ]")
	case in.Op() == ir.OpIndirectBr:
		p.char(' ')
		p.typedValue(operandAt(in, 0))
		p.str(", [")
		p.typedOperands(in, 1, n)
		p.char(']')
	case n > 0:
		p.char(' ')
		p.allOperands(in)
	case in.Op() == ir.OpRet:
		p.str(" void")
	}
}

func (p *printer) exceptionOperands(in *ir.Instr) {
	switch n := in.NumOperands(); in.Op() {
	case ir.OpLandingPad:
		p.landingPad(in)
	case ir.OpCatchSwitch:
		firstHandler := 1
		if in.Has(ir.HasUnwindDest) {
			firstHandler++
		}
		p.padList(operandAt(in, 0), in, firstHandler, n)
		p.unwindDest(in, in.Has(ir.HasUnwindDest))
	case ir.OpCatchPad, ir.OpCleanupPad:
		p.padList(operandAt(in, n-1), in, 0, n-1)
	case ir.OpCatchRet:
		p.str(" from ")
		p.value(operandAt(in, 0))
		p.str(" to ")
		p.typedValue(operandAt(in, 1))
	case ir.OpCleanupRet:
		p.str(" from ")
		p.value(operandAt(in, 0))
		p.unwindDest(in, n > 1)
	}
}

func (p *printer) padList(parent ir.Value, in *ir.Instr, start, end int) {
	p.str(" within ")
	p.value(parent)
	p.str(" [")
	p.typedOperands(in, start, end)
	p.char(']')
}

func (p *printer) unwindDest(in *ir.Instr, hasDest bool) {
	if p.str(" unwind "); hasDest {
		p.typedValue(operandAt(in, 1))
	} else {
		p.str("to caller")
	}
}

func (p *printer) landingPad(in *ir.Instr) {
	p.char(' ')
	p.typ(in.Type())
	p.strIf(in.Has(ir.Cleanup), continuation+"cleanup")
	for _, clause := range in.Operands() {
		if !isMissing(clause) && clause.Type().Kind() == ir.TypeArray {
			p.str(continuation + "filter ")
		} else {
			p.str(continuation + "catch ")
		}
		p.typedValue(clause)
	}
}

func (p *printer) call(in *ir.Instr) {
	last, attrs, signature := in.NumOperands()-1, in.Attrs(), in.Signature()
	p.callConv(in.CallConv())
	p.spacedAttrs(attrs.Ret())
	if in.Op() != ir.OpCallBr {
		p.codeAddrSpace(operandAt(in, last))
	}
	if p.char(' '); signature != nil && signature.IsVariadic() {
		p.typ(signature)
	} else {
		p.typ(in.Type())
	}
	p.char(' ')
	p.value(operandAt(in, last))
	p.arguments(in)
	p.groupRef(attrs.Fn())
	if in.NumBundles() > 0 {
		p.bundles(in)
	}
	if in.Op() == ir.OpCall {
		return
	}
	firstDest := last - in.NumSuccs()
	p.str(continuation + "to ")
	p.typedValue(operandAt(in, firstDest))
	if in.Op() == ir.OpInvoke {
		p.str(" unwind ")
		p.typedValue(operandAt(in, firstDest+1))
	} else {
		p.str(" [")
		p.typedOperands(in, firstDest+1, last)
		p.char(']')
	}
}

func (p *printer) arguments(in *ir.Instr) {
	var params []*ir.Type
	if signature := in.Signature(); signature != nil {
		params = signature.Params()
	}
	p.char('(')
	count := in.NumArgs()
	for i := range count {
		p.comma(i)
		arg := in.Operand(i)
		if isMissing(arg) {
			p.str(nullOperand)
			continue
		}
		isMetadata := i < len(params) && params[i].Kind() == ir.TypeMetadata
		if isMetadata {
			p.str("metadata")
		} else {
			p.typ(arg.Type())
		}
		p.spacedAttrs(in.Attrs().Param(i))
		if p.char(' '); isMetadata {
			p.valueAsMetadata(arg)
		} else {
			p.value(arg)
		}
	}
	if in.Has(ir.MustTail) && in.Func().Signature().IsVariadic() {
		p.comma(count)
		p.str("...")
	}
	p.char(')')
}

func (p *printer) bundles(in *ir.Instr) {
	separator := " [ "
	for bundle := range in.Bundles() {
		p.str(separator)
		p.quoted(bundle.Tag)
		p.char('(')
		for i, v := range bundle.Operands {
			p.comma(i)
			p.typedValue(v)
		}
		p.char(')')
		separator = ", "
	}
	p.str(" ]")
}
