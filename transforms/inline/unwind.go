package inline

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
)

// handler is the block that an inlined invoke unwinds to.
type handler struct {
	block  *ir.Block
	values []ir.Value // what its phis take from the invoke
}

func (h *handler) addEdge(from *ir.Block) {
	phi := h.block.First()
	for _, v := range h.values {
		phi.AddIncoming(v, from)
		phi = phi.Next()
	}
}

// rewriteUnwinding sends what left the callee by unwinding to where the call would have unwound.
func (s *splicer) rewriteUnwinding() {
	if s.call.Op() == ir.OpInvoke {
		h := &handler{block: s.call.UnwindDest()}
		for phi := range h.block.Phis() {
			i := phi.IncomingIndex(s.call.Block())
			h.values = append(h.values, phi.Operand(i))
			phi.RemoveIncoming(i)
		}
		if pad := h.block.FirstNonPhi(); pad.Op() == ir.OpLandingPad {
			s.makeInvokes(h, nil)
			s.joinLandingPads(h, pad)
		} else {
			caught := findCaughtFunclets(s.blocks)
			s.makeInvokes(h, caught)
			s.joinFunclets(h, caught)
		}
		for phi := range h.block.Phis() {
			if phi.NumOperands() == 0 {
				phi.ReplaceWith(ir.Poison(phi.Type()))
			}
		}
	}
	if pad := bundleOperand(s.call, "funclet"); pad != nil {
		s.nestInFunclet(pad)
	}
}

// makeInvokes turns the inlined calls that may unwind into invokes.
func (s *splicer) makeInvokes(h *handler, caught caughtFunclets) {
	for _, site := range s.calls {
		call := site.Instr
		if call.Op() != ir.OpCall || !canBecomeInvoke(call) || caught.holds(bundleOperand(call, "funclet")) {
			continue
		}
		wasInEntry := call.Block() == s.entry
		head, rest := splitAfter(call, cfgedit.Suffixed(call, ".noexc"))
		if wasInEntry {
			s.entry = head
		}
		call.MakeInvoke(rest, h.block)
		h.addEdge(head)
	}
}

func canBecomeInvoke(call *ir.Instr) bool {
	if asm, ok := call.Callee().(*ir.InlineAsm); ok && !asm.Asm().Unwind {
		return false
	}
	isInvokable := call.Intrinsic() == "" || call.HasTrait(ir.Invokable)
	return isInvokable && call.MayThrow()
}

// joinLandingPads gives the inlined pads the outer one's clauses too, since the unwinder stops
// only once in a frame, and turns each resume into a jump to the code behind the outer pad.
func (s *splicer) joinLandingPads(h *handler, outer *ir.Instr) {
	if !s.body.hasPads {
		return
	}
	var resumes []*ir.Instr
	for b := range s.blocks {
		if b.Last().Op() == ir.OpResume {
			resumes = append(resumes, b.Last())
		}
		if pad := b.FirstNonPhi(); pad.Op() == ir.OpLandingPad {
			pad.With(outer.Flags() & ir.Cleanup)
			for _, clause := range outer.Operands() {
				if !hasOperand(pad, clause) {
					pad.AddOperand(clause)
				}
			}
		}
	}
	if len(resumes) == 0 {
		return
	}
	body := splitOffTail(outer, cfgedit.Suffixed(h.block, ".body"))
	ir.AtEnd(h.block).Br(body).SetLoc(outer.Loc())
	merge := ir.Before(body.First())
	for i, in := 0, h.block.First(); i <= len(h.values); i, in = i+1, in.Next() {
		phi := merge.Phi(in.Type()).Named(cfgedit.Suffixed(in, ".lpad-body"))
		for _, resume := range resumes {
			if in == outer {
				phi.AddIncoming(resume.Operand(0), resume.Block())
			} else {
				phi.AddIncoming(h.values[i], resume.Block())
			}
		}
	}
	// Only now, since the invoke may hand its handler the handler's own values.
	for in, phi := h.block.First(), body.First(); in != h.block.Last(); in, phi = in.Next(), phi.Next() {
		in.ReplaceAllUses(phi)
		phi.AddIncoming(in, h.block)
	}
	for _, resume := range resumes {
		replaceTerminator(resume, ir.Before(resume).Br(body))
	}
}

func hasOperand(in *ir.Instr, v ir.Value) bool {
	for _, operand := range in.Operands() {
		if operand == v {
			return true
		}
	}
	return false
}

// replaceTerminator erases old in favour of the terminator that was put ahead of it.
func replaceTerminator(old, with *ir.Instr) {
	with.TakeDebugRecords(old)
	old.ReplaceWith(with)
}

// caughtFunclets holds the pads that unwind to a block of their own function. All ways of unwinding
// out of a funclet must agree, so what seems to unwind to the caller from within one never unwinds.
type caughtFunclets map[ir.Value]bool

func findCaughtFunclets(blocks func(func(*ir.Block) bool)) caughtFunclets {
	caught := caughtFunclets{}
	for b := range blocks {
		term := b.Last()
		if term.UnwindDest() == nil {
			continue
		}
		var from ir.Value = term
		if term.Op() == ir.OpInvoke {
			from = bundleOperand(term, "funclet")
		} else if term.Op() == ir.OpCleanupRet {
			from = term.Operand(0)
		}
		dest := term.UnwindDest().FirstNonPhi()
		for pad, ok := from.(*ir.Instr); ok && ir.Value(pad) != dest.ParentPad(); pad, ok = pad.ParentPad().(*ir.Instr) {
			caught[pad] = true
		}
	}
	return caught
}

// holds reports whether a pad, which may be nil or none, lies in a caught funclet or is one.
func (caught caughtFunclets) holds(funclet ir.Value) bool {
	for pad, ok := funclet.(*ir.Instr); ok; pad, ok = pad.ParentPad().(*ir.Instr) {
		if caught[pad] {
			return true
		}
	}
	return false
}

// joinFunclets retargets the inlined funclets that unwind to the caller.
func (s *splicer) joinFunclets(h *handler, caught caughtFunclets) {
	for b := range s.blocks {
		switch term := b.Last(); {
		case term.UnwindDest() != nil:
		case term.Op() == ir.OpCleanupRet:
			term.AddOperand(h.block)
			h.addEdge(b)
		case term.Op() == ir.OpCatchSwitch && !caught.holds(term):
			handlers := slices.Collect(b.Succs())
			replaceTerminator(term, ir.Before(term).CatchSwitch(term.ParentPad(), h.block, handlers...).Named(term.Name()))
			h.addEdge(b)
		}
	}
}

// nestInFunclet makes the inlined code part of the funclet that the call is in.
func (s *splicer) nestInFunclet(outer ir.Value) {
	// Ask first: half-nested code would seem to unwind out of the funclet.
	neverUnwinds := s.body.hasPads && s.call.Op() == ir.OpCall && findCaughtFunclets(s.caller.Blocks()).holds(outer)
	for _, site := range s.calls {
		in := site.Instr
		needsNone := in.Intrinsic() != "" && !in.MayThrow() && !in.HasTrait(ir.BecomesCall)
		if !needsNone && bundleOperand(in, "funclet") == nil {
			in.SetBundles(append(slices.Collect(in.Bundles()), ir.Bundle{Tag: "funclet", Operands: []ir.Value{outer}})...)
		}
	}
	if !s.body.hasPads {
		return
	}
	for b := range s.blocks {
		if term := b.Last(); neverUnwinds && term.Op() == ir.OpCleanupRet && term.UnwindDest() == nil {
			replaceTerminator(term, ir.Before(term).Unreachable())
		}
		switch pad := b.FirstNonPhi(); {
		case !pad.Op().IsPad(), pad.Op() == ir.OpLandingPad:
		case pad.ParentPad() != ir.Value(ir.Zero(outer.Type())):
		case pad.Op() == ir.OpCatchSwitch:
			pad.SetOperand(0, outer)
		default:
			pad.SetOperand(pad.NumOperands()-1, outer)
		}
	}
}
