package rotate

import (
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
)

// foldLatch moves a latch that only steps a counter ahead of the exit test before it, which becomes the
// latch. That gives a bottom test without copying anything. It reports whether it did.
func foldLatch(edit cfgedit.Editor, l *loopinfo.Loop) bool {
	latch := l.Latch()
	if latch == nil || latch.Terminator().Op() != ir.OpBr || latch.HasAddressTaken() {
		return false
	}
	test := latch.SinglePred()
	if test == nil || test.Terminator().Op() != ir.OpCondBr || edit.Loops.LoopOf(test) != l || !l.IsExiting(test) ||
		!onlySteps(l, latch) {
		return false
	}
	id, branch := l.ID(), test.Terminator()
	for in := latch.First(); in != latch.Terminator(); in = latch.First() {
		in.MoveBefore(branch)
	}
	branch.ReplaceSucc(latch, l.Header())
	l.Header().ReplacePhiPred(latch, test)
	edit.Dom.Update(test)
	edit.Loops.SetLoop(latch, nil)
	latch.Erase()
	l.SetID(id)
	return true
}

// onlySteps reports whether a latch holds no more than one cheap step by a constant, and integer casts.
// None of these can trap.
func onlySteps(l *loopinfo.Loop, latch *ir.Block) bool {
	var counter *ir.Instr
	for in := latch.First(); in != latch.Terminator(); in = in.Next() {
		switch in.Op() {
		case ir.OpTrunc, ir.OpZExt, ir.OpSExt:
		case ir.OpAdd, ir.OpSub, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpGEP:
			if counter != nil {
				return false
			}
			if counter = steppedBy(l, in); counter == nil {
				return false
			}
		default:
			return false
		}
	}
	// Were the old count needed behind the loop, it and the new one would both be held in registers.
	if counter != nil {
		for use := range counter.Uses() {
			if !l.Contains(use.User().Block()) {
				return !leavesElsewhere(l, latch.SinglePred())
			}
		}
	}
	return true
}

// leavesElsewhere reports whether l has an exiting block besides test.
func leavesElsewhere(l *loopinfo.Loop, test *ir.Block) bool {
	for from := range l.ExitEdges() {
		if from != test {
			return true
		}
	}
	return false
}

// steppedBy returns the one operand of in that varies in l, or nil.
func steppedBy(l *loopinfo.Loop, in *ir.Instr) (counter *ir.Instr) {
	for i, v := range in.Operands() {
		if l.IsInvariant(v) {
			continue
		}
		if counter != nil || in.Op() == ir.OpGEP && i > 0 {
			return nil
		}
		counter = v.(*ir.Instr)
	}
	return counter
}
