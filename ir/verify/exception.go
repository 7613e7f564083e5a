package verify

import "github.com/loopopt/loopopt/ir"

func isFuncletPad(v ir.Value) bool {
	in, ok := v.(*ir.Instr)
	return ok && (in.Op() == ir.OpCatchPad || in.Op() == ir.OpCleanupPad)
}

// parentOf returns the pad that a funclet pad or a catchswitch is within; nil at the top.
func parentOf(pad *ir.Instr) *ir.Instr {
	parent, _ := pad.ParentPad().(*ir.Instr)
	return parent
}

func (v *verifier) exceptionType(t *ir.Type) {
	v.require(v.fn.Personality != nil, "exception handling needs a function with a personality")
	if v.exception == nil {
		v.exception = t
	}
	v.require(t == v.exception, "all landingpads and resumes of a function must have one type")
}

func (v *verifier) pad(in *ir.Instr) {
	v.require(v.fn.Personality != nil, "exception handling needs a function with a personality")
	v.require(in.Prev() == nil || in.Prev().Op() == ir.OpPhi, "a pad must come first in its block, after any phis")
	v.require(!in.Block().IsEntry(), "the entry block cannot be a pad")
	v.unwinding = append(v.unwinding, in)
	if in.Op() == ir.OpLandingPad {
		v.landingPad(in)
		return
	}
	v.require(in.Type().IsToken(), "a funclet pad gives a token")
	parent := in.ParentPad()
	if in.Op() == ir.OpCatchPad {
		v.require(ir.AsInstr(parent, ir.OpCatchSwitch) != nil, "a catchpad must be within a catchswitch")
	} else {
		v.require(isFuncletPad(parent) || parent == ir.Zero(in.Type()), "the parent must be none, a catchpad or a cleanuppad")
	}
}

func (v *verifier) landingPad(in *ir.Instr) {
	v.exceptionType(in.Type())
	v.require(in.NumOperands() > 0 || in.Has(ir.Cleanup), "a landingpad needs a clause or must be a cleanup")
	for _, clause := range in.Operands() {
		t := clause.Type()
		v.require(ir.IsConstant(clause) && (t.IsPointer() || t.Kind() == ir.TypeArray),
			"a clause must be a constant pointer to catch, or a constant array to filter by")
	}
}

// exceptionEdges checks how pads are entered and left, once each instruction is known to be sound.
func (v *verifier) exceptionEdges() {
	var exits map[*ir.Instr]*ir.Instr // for a pad, the one that it unwinds to; nil for the caller
	for _, in := range v.unwinding {
		v.enter(in)
		if in.Op().IsPad() {
			v.padEntries(in)
		}
		if in.Op() == ir.OpCatchSwitch {
			v.handlers(in)
		}
		if in.Op().IsTerminator() {
			v.unwindEdge(in, &exits)
		}
	}
	if exits != nil {
		v.unwindCycles(exits)
	}
}

func (v *verifier) padEntries(pad *ir.Instr) {
	b := pad.Block()
	for pred := range b.Preds() {
		end := pred.Terminator()
		if pad.Op() == ir.OpCatchPad {
			v.require(end == parentOf(pad) && end.UnwindDest() != b, "a catchpad can only be entered as a handler of its catchswitch")
			continue
		}
		if end.UnwindDest() != b || end.Op() == ir.OpInvoke && end.Succ(0) == b {
			v.failf("a pad can only be entered by unwinding, but %s branches to it", pred)
		}
		v.require(pad.Op() != ir.OpLandingPad || end.Op() == ir.OpInvoke, "only an invoke can unwind to a landingpad")
	}
}

func (v *verifier) handlers(in *ir.Instr) {
	first := 0
	if in.Has(ir.HasUnwindDest) {
		first++
	}
	v.require(first < in.NumSuccs(), "a catchswitch needs a handler")
	for i := first; i < in.NumSuccs(); i++ {
		v.require(in.Succ(i).FirstNonPhi().Op() == ir.OpCatchPad, "the handlers of a catchswitch must be catchpads")
	}
}

// unwindTarget returns the pad that a terminator unwinds to; nil for the caller.
func unwindTarget(in *ir.Instr) *ir.Instr {
	if dest := in.UnwindDest(); dest != nil {
		return dest.FirstNonPhi()
	}
	return nil
}

// unwindEdge records, for each pad that an edge leaves, where it leads.
func (v *verifier) unwindEdge(in *ir.Instr, exits *map[*ir.Instr]*ir.Instr) {
	target := unwindTarget(in)
	v.require(target == nil || target.Op().IsPad(), "the unwind destination must start with a pad")
	var stop *ir.Instr
	switch {
	case target == nil && in.Op() == ir.OpCatchSwitch: // it may be one that never unwinds
		return
	case target != nil && (target.Op() == ir.OpLandingPad || target.Op() == ir.OpCatchPad):
		return
	case in.Intrinsic() != "" && in.HasFnAttr(ir.AttrNoUnwind):
		return
	case target != nil:
		stop = parentOf(target)
	}
	for pad, steps := enclosingPad(in), 0; pad != stop; pad, steps = parentOf(pad), steps+1 {
		v.require(pad != nil, "an unwind edge can only enter one pad")
		v.require(pad != target, "a pad cannot handle the exceptions that are raised within it")
		v.require(steps <= len(v.unwinding), "pads cannot be within each other")
		earlier, known := (*exits)[pad]
		if pad.Op() == ir.OpCatchSwitch {
			earlier = unwindTarget(pad)
		}
		v.require(earlier == target || !known && pad.Op() != ir.OpCatchSwitch, "all unwind edges out of a pad must lead to one place")
		if known {
			return
		}
		remember(exits, pad, target)
	}
}

// enclosingPad returns the innermost pad that a terminator's unwind edge leaves, or nil.
func enclosingPad(in *ir.Instr) *ir.Instr {
	switch in.Op() {
	case ir.OpCatchSwitch:
		return in
	case ir.OpCleanupRet:
		return in.Operand(0).(*ir.Instr)
	}
	if bundle, ok := in.Bundle("funclet"); ok {
		return bundle.Operands[0].(*ir.Instr)
	}
	return nil
}

func (v *verifier) unwindCycles(exits map[*ir.Instr]*ir.Instr) {
	reachedFrom := map[*ir.Instr]*ir.Instr{}
	for _, start := range v.unwinding {
		pad := start
		for ; pad != nil && reachedFrom[pad] == nil; pad = exits[pad] {
			reachedFrom[pad] = start
		}
		if pad != nil && reachedFrom[pad] == start {
			v.enter(pad)
			v.fail("pads cannot handle each other's exceptions")
		}
	}
}
