package echo

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
)

func (e *echo) block(src *ir.Block) *ir.Block {
	b, _ := e.values[src].(*ir.Block)
	return b
}

// value returns poison for an instruction that has no copy yet.
func (e *echo) value(src ir.Value) ir.Value {
	switch src := src.(type) {
	case ir.Constant:
		return e.constant(src)
	case ir.MetadataOperand:
		return e.ctx.MetadataOperand(e.metadata(src.Metadata()))
	case *ir.InlineAsm:
		asm := src.Asm()
		asm.Signature = e.typ(asm.Signature)
		return ir.NewInlineAsm(asm)
	}
	if v := e.values[src]; v != nil {
		return v
	}
	return ir.Poison(e.typ(src.Type()))
}

func (e *echo) body(src *ir.Function) {
	for in := range src.Instrs() {
		b := ir.AtEnd(e.block(in.Block()))
		b.Loc = e.metadata(in.Loc())
		built := e.instr(b, in).Named(in.Name()).With(in.Flags())
		built.SetAlign(in.Align())
		built.SetOrdering(in.Ordering())
		built.SetSyncScope(in.SyncScope())
		for kind, node := range in.Attachments() {
			built.SetMetadata(kind, e.metadata(node))
		}
		e.values[in] = built
	}
	for in := range src.Instrs() {
		built := e.values[in].(*ir.Instr)
		for i, operand := range in.Operands() {
			if _, isInstr := operand.(*ir.Instr); isInstr && built.Operand(i) != e.values[operand] {
				built.SetOperand(i, e.values[operand])
			}
		}
		for record := range in.DebugRecords() {
			built.AddDebugRecord(e.debugRecord(built.Func(), record))
		}
	}
}

func (e *echo) debugRecord(f *ir.Function, src *ir.DebugRecord) *ir.DebugRecord {
	operands := make([]ir.Value, src.NumOperands())
	for i := range operands {
		operands[i] = e.value(src.Operand(i))
	}
	r := f.NewDebugRecord(src.Kind, operands...)
	r.IsArgList, r.Variable, r.Expr, r.Loc = src.IsArgList, e.metadata(src.Variable), e.metadata(src.Expr), e.metadata(src.Loc)
	r.AssignID, r.AddressExpr = e.metadata(src.AssignID), e.metadata(src.AddressExpr)
	return r
}

func (e *echo) instr(b *ir.Builder, src *ir.Instr) *ir.Instr {
	var x []ir.Value
	for _, operand := range src.Operands() {
		x = append(x, e.value(operand))
	}
	var succs []*ir.Block
	for i := range src.NumSuccs() {
		succs = append(succs, e.block(src.Succ(i)))
	}
	switch op := src.Op(); {
	case op.IsCall():
		return e.call(b, src, succs)
	case op.IsPad():
		return e.pad(b, src, x, succs)
	case op.IsTerminator():
		return e.terminator(b, src, x, succs)
	case op.IsBinary():
		return b.Binary(op, x[0], x[1])
	case op.IsCast():
		return b.Cast(op, x[0], e.typ(src.Type()))
	}
	return e.operation(b, src, x)
}

func (e *echo) operation(b *ir.Builder, src *ir.Instr, x []ir.Value) *ir.Instr {
	switch t := e.typ(src.Type()); src.Op() {
	case ir.OpAlloca:
		in := b.Alloca(e.typ(src.ElemType()), x[0])
		in.SetType(t) // the address space need not be the data layout's
		return in
	case ir.OpLoad:
		return b.Load(t, x[0])
	case ir.OpStore:
		return b.Store(x[0], x[1])
	case ir.OpGEP:
		return b.GEP(e.typ(src.ElemType()), x[0], x[1:]...)
	case ir.OpFence:
		return b.Fence(src.Ordering())
	case ir.OpCmpXchg:
		return b.CmpXchg(x[0], x[1], x[2], src.Ordering(), src.FailureOrdering())
	case ir.OpAtomicRMW:
		return b.AtomicRMW(src.RMWOp(), x[0], x[1], src.Ordering())
	case ir.OpICmp, ir.OpFCmp:
		return b.Cmp(src.Predicate(), x[0], x[1])
	case ir.OpPhi:
		phi := b.Phi(t)
		for v, from := range src.Incoming() {
			phi.AddIncoming(e.value(v), e.block(from))
		}
		return phi
	case ir.OpFNeg:
		return b.FNeg(x[0])
	case ir.OpFreeze:
		return b.Freeze(x[0])
	case ir.OpSelect:
		return b.Select(x[0], x[1], x[2])
	case ir.OpVAArg:
		return b.VAArg(t, x[0])
	case ir.OpExtractElement:
		return b.ExtractElement(x[0], x[1])
	case ir.OpInsertElement:
		return b.InsertElement(x[0], x[1], x[2])
	case ir.OpShuffleVector:
		return b.ShuffleVector(x[0], x[1], x[2].(*ir.Const))
	case ir.OpExtractValue:
		return b.ExtractValue(x[0], src.Indices()...)
	case ir.OpInsertValue:
		return b.InsertValue(x[0], x[1], src.Indices()...)
	}
	panic("the builder lacks " + src.Op().String())
}

func (e *echo) call(b *ir.Builder, src *ir.Instr, succs []*ir.Block) (in *ir.Instr) {
	switch signature, callee, args := e.typ(src.Signature()), e.value(src.Callee()), each(src.Args(), e.value); src.Op() {
	case ir.OpInvoke:
		in = b.Invoke(signature, callee, succs[0], succs[1], args...)
	case ir.OpCallBr:
		in = b.CallBr(signature, callee, succs, args...)
	default:
		in = b.CallIndirect(signature, callee, args...)
	}
	in.SetCallConv(src.CallConv())
	in.SetAttrs(e.attrList(src.Attrs()))
	in.SetBundles(each(slices.Collect(src.Bundles()), func(bundle ir.Bundle) ir.Bundle {
		return ir.Bundle{Tag: bundle.Tag, Operands: each(bundle.Operands, e.value)}
	})...)
	return in
}

func (e *echo) pad(b *ir.Builder, src *ir.Instr, x []ir.Value, succs []*ir.Block) *ir.Instr {
	switch src.Op() {
	case ir.OpCatchSwitch:
		if src.UnwindDest() != nil {
			succs = succs[1:]
		}
		return b.CatchSwitch(e.value(src.ParentPad()), e.block(src.UnwindDest()), succs...)
	case ir.OpCatchPad:
		return b.CatchPad(e.value(src.ParentPad()), x[:len(x)-1]...)
	case ir.OpCleanupPad:
		return b.CleanupPad(e.value(src.ParentPad()), x[:len(x)-1]...)
	}
	clauses := make([]ir.Constant, len(x))
	for i, clause := range x {
		clauses[i] = clause.(ir.Constant)
	}
	return b.LandingPad(e.typ(src.Type()), clauses...)
}

func (e *echo) terminator(b *ir.Builder, src *ir.Instr, x []ir.Value, succs []*ir.Block) *ir.Instr {
	switch src.Op() {
	case ir.OpRet:
		return b.Ret(append(x, nil)[0])
	case ir.OpBr:
		return b.Br(succs[0])
	case ir.OpCondBr:
		return b.CondBr(x[0], succs[0], succs[1])
	case ir.OpSwitch:
		in := b.Switch(x[0], succs[0])
		for i := range src.NumCases() {
			value, dest := src.Case(i)
			in.AddCase(e.constant(value).(*ir.Const), e.block(dest))
		}
		return in
	case ir.OpIndirectBr:
		return b.IndirectBr(x[0], succs...)
	case ir.OpResume:
		return b.Resume(x[0])
	case ir.OpCatchRet:
		return b.CatchRet(x[0], succs[0])
	case ir.OpCleanupRet:
		return b.CleanupRet(x[0], e.block(src.UnwindDest()))
	}
	return b.Unreachable()
}
