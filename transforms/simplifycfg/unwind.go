package simplifycfg

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// invokeToCall replaces an invoke by a call and a branch, and returns the call.
func (s *simplifier) invokeToCall(invoke *ir.Instr) *ir.Instr {
	at := ir.Before(invoke)
	call := at.CallIndirect(invoke.Signature(), invoke.Callee(), invoke.Args()...).Named(invoke.Name())
	call.SetCallConv(invoke.CallConv())
	call.SetAttrs(invoke.Attrs())
	call.SetBundles(slices.Collect(invoke.Bundles())...)
	call.CopyMetadata(invoke)
	call.KeepMetadata(func(kind string) bool { return kind != "prof" && kind != ir.LoopIDKind })
	call.TakeDebugRecords(invoke)
	at.Br(invoke.Succ(0)).SetMetadata(ir.LoopIDKind, invoke.Metadata(ir.LoopIDKind))
	s.dropEdge(invoke.Block(), invoke.UnwindDest())
	invoke.ReplaceWith(call)
	return call
}

// unwindToCaller makes calls of the invokes that unwind to a pad, if nothing else does.
func (s *simplifier) unwindToCaller(pad *ir.Block) bool {
	preds := s.preds(pad)
	if len(preds) == 0 || s.f.CatchesFaults() || !s.afford(len(preds)*phiWidth(pad)) ||
		slices.ContainsFunc(preds, func(pred *ir.Block) bool { return pred.Terminator().Op() != ir.OpInvoke }) {
		return false
	}
	for _, pred := range preds {
		s.invokeToCall(pred.Terminator())
	}
	return true
}

// removeEmptyLandingPads removes the clean-ups that do nothing but lead to the resume that ends b.
func (s *simplifier) removeEmptyLandingPads(b *ir.Block) (changed bool) {
	resume := b.Terminator()
	exception, ok := resume.Operand(0).(*ir.Instr)
	switch {
	case !ok || exception.Block() != b:
		return false
	case exception.Op() == ir.OpLandingPad:
		return onlyPassesOn(exception) && s.unwindToCaller(b)
	case exception.Op() != ir.OpPhi || exception.Next().Op() == ir.OpPhi || !doesNothing(exception, resume):
		return false
	}
	for v, from := range exception.Incoming() {
		if pad := ir.AsInstr(v, ir.OpLandingPad); pad != nil && pad.Block() == from && from.SingleSucc() == b && onlyPassesOn(pad) {
			changed = s.unwindToCaller(from) || changed
		}
	}
	return changed
}

// onlyPassesOn reports whether a landing pad catches nothing, and the rest of its block has no effect.
func onlyPassesOn(pad *ir.Instr) bool {
	return pad.NumOperands() == 0 && doesNothing(pad, pad.Block().Terminator())
}

// removeEmptyCleanup removes a funclet that does nothing and unwinds to the caller.
func (s *simplifier) removeEmptyCleanup(b *ir.Block) bool {
	ret, pad := b.Terminator(), b.FirstNonPhi()
	return ret.UnwindDest() == nil && ret.Operand(0) == ir.Value(pad) && pad.HasOneUse() && doesNothing(pad, ret) && s.unwindToCaller(b)
}
