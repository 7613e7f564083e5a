package extract

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir"
)

// The reasons for a refusal. Each completes "the region cannot be extracted because".
var (
	errNoBlocks      = errors.New("it has no blocks")
	errForeignBlock  = errors.New("one of its blocks is not in the function")
	errFunctionKind  = errors.New("its function is naked, an unsplit coroutine, catches faults or has SME state")
	errUnreachable   = errors.New("one of its blocks is unreachable")
	errSideEntry     = errors.New("it is entered at more than one block")
	errBlockAddress  = errors.New("the address of one of its blocks is taken")
	errIndirectEdge  = errors.New("an indirect branch leads into it or lies in it")
	errStartsWithPad = errors.New("it starts with an exception pad")
	errUnwindsOut    = errors.New("it unwinds to a pad outside it")
	errSplitsHandler = errors.New("it holds only a part of an exception handler")
	errDynamicAlloca = errors.New("it contains a dynamic alloca")
	errTailCall      = errors.New("it contains a call that must stay a tail call")
	errReturnsTwice  = errors.New("it contains a call that returns twice")
	errDeopt         = errors.New("it contains a call with deoptimisation state")
	errVarArgs       = errors.New("it starts the variable arguments")
	errConvergent    = errors.New("it contains a convergent call and has several exits")
	errSpecialSlot   = errors.New("it uses a swifterror or inalloca slot")
	errCollected     = errors.New("it would hide a result from the garbage collector")
	errNoPlaceToSave = errors.New("it hands back the result of a callbr or a phi ahead of a catchswitch")
)

func (e *Extractor) check(blocks []*ir.Block) (*region, error) {
	if len(blocks) == 0 {
		return nil, errNoBlocks
	}
	if !canSplit(e.fn) {
		return nil, errFunctionKind
	}
	e.members.current++
	r := &region{membership: &e.members, blocks: make([]*ir.Block, 0, len(blocks)+1)}
	for _, b := range blocks {
		if b.Func() != e.fn || b.IsErased() {
			return nil, errForeignBlock
		}
		r.add(b)
	}
	if err := e.checkEntry(r); err != nil {
		return nil, err
	}
	for in := range r.instrs {
		if !r.defines(in) {
			continue
		}
		if err := r.note(in); err != nil {
			return nil, err
		}
		if err := e.checkBorder(r, in); err != nil {
			return nil, err
		}
	}
	return r, e.checkExits(r)
}

func canSplit(f *ir.Function) bool {
	return !f.HasAttr(ir.AttrNaked) && !f.HasAttr(ir.AttrPresplitCoroutine) && !f.CatchesFaults() &&
		!slices.ContainsFunc(f.Attrs.Fn().All(), func(a ir.Attr) bool { return strings.HasPrefix(a.Key, "aarch64_") })
}

func (e *Extractor) checkEntry(r *region) error {
	switch {
	case r.header().IsPad():
		return errStartsWithPad
	case e.facts.has(r.header(), unwinding|inFunclet):
		return errSplitsHandler
	}
	for i, b := range r.blocks {
		switch {
		case e.facts.has(b, dead):
			return errUnreachable
		case b.HasAddressTaken():
			return errBlockAddress
		case i > 0 && b.IsEntry():
			return errSideEntry
		}
		for pred := range b.Preds() {
			if i > 0 && !r.has(pred) {
				return errSideEntry
			}
			if pred.Last().Op() == ir.OpIndirectBr {
				return errIndirectEdge
			}
		}
	}
	return nil
}

func (e *Extractor) checkExits(r *region) error {
	exits := r.exits()
	r.final = !e.reentered
	for _, exit := range exits {
		switch {
		case exit.to.IsPad():
			return errUnwindsOut
		case e.facts.has(exit.to, unwinding|inFunclet):
			return errSplitsHandler
		}
		for phi := range exit.to.Phis() {
			if err := e.checkOutput(phi.Type()); err != nil {
				return err
			}
		}
		r.final = r.final && onlyReturns(exit.to)
	}
	ways := len(exits)
	if slices.ContainsFunc(r.blocks, func(b *ir.Block) bool { return b.Last().Op() == ir.OpRet }) {
		ways++
	}
	switch {
	case r.startsVarArgs && (!e.opts.VarArgs || !r.final):
		return errVarArgs
	case r.convergent && ways > 1:
		return errConvergent
	}
	return nil
}

// note records what an instruction asks of its function, and refuses one that is bound to its frame.
func (r *region) note(in *ir.Instr) error {
	r.isEnclosed = r.isEnclosed || in.Func().Comdat != nil && in.Enclosure() != nil
	switch op := in.Op(); {
	case op == ir.OpAlloca:
		return errDynamicAlloca
	case op == ir.OpIndirectBr:
		return errIndirectEdge
	case op.IsPad(), op == ir.OpResume:
		r.hasPads = true
	case op.IsCall():
		return r.noteCall(in)
	case op.IsTerminator():
		r.hasBranchWeights = r.hasBranchWeights || in.HasAttachments() && in.Metadata("prof") != nil
	}
	return nil
}

func (r *region) noteCall(in *ir.Instr) error {
	const tailCC, swiftTailCC = 18, 20
	_, deopt := in.Bundle("deopt")
	switch cc := in.CallConv(); {
	case in.Has(ir.MustTail), in.Has(ir.Tail) && (cc == tailCC || cc == swiftTailCC):
		return errTailCall
	case in.ReturnsTwice():
		return errReturnsTwice
	case in.HasTrait(ir.FrameBound):
		return fmt.Errorf("it calls %s", in.Intrinsic())
	case deopt:
		return errDeopt
	}
	r.startsVarArgs = r.startsVarArgs || in.Intrinsic() == ir.IntrinsicVAStart
	r.convergent = r.convergent || in.IsConvergent()
	r.noDuplicate = r.noDuplicate || in.HasFnAttr(ir.AttrNoDuplicate)
	return nil
}

// checkBorder refuses an instruction whose operands cannot be passed in, or whose result cannot be passed out.
func (e *Extractor) checkBorder(r *region, in *ir.Instr) error {
	for _, v := range in.Operands() {
		if _, local := v.(ir.Local); !local {
			continue
		}
		if !canPass(v.Type()) && !r.defines(v) {
			return errCannotPass(v.Type())
		}
		if isSpecialSlot(v) {
			return errSpecialSlot
		}
	}
	if in.Op() == ir.OpRet && in.NumOperands() > 0 {
		return e.checkOutput(in.Operand(0).Type())
	}
	if !r.leaks(in) {
		return nil
	}
	if in.Op() == ir.OpCallBr || in.Block().Last().Op() == ir.OpCatchSwitch {
		return errNoPlaceToSave
	}
	return e.checkOutput(in.Type())
}

func (e *Extractor) checkOutput(t *ir.Type) error {
	switch {
	case !canPass(t), holdsTargetType(t), !e.fn.Module().DataLayout().IsSized(t):
		return errCannotPass(t)
	case e.fn.GC != "" && !t.Scalar().IsInt() && !t.Scalar().IsFloat():
		return errCollected
	}
	return nil
}

func errCannotPass(t *ir.Type) error { return fmt.Errorf("a value of type %s crosses its border", t) }

func canPass(t *ir.Type) bool { return !t.IsTokenLike() && t.Kind() != ir.TypeX86AMX }

func holdsTargetType(t *ir.Type) bool {
	for t.Kind() == ir.TypeArray {
		t = t.Elem()
	}
	return t.Kind() == ir.TypeTarget || t.Kind() == ir.TypeStruct && slices.ContainsFunc(t.Fields(), holdsTargetType)
}

func isSpecialSlot(v ir.Value) bool {
	if param, ok := v.(*ir.Param); ok {
		return param.Attrs().Has(ir.AttrSwiftError)
	}
	slot := ir.AsInstr(v, ir.OpAlloca)
	return slot != nil && slot.Flags()&(ir.SwiftError|ir.InAlloca) != 0
}
