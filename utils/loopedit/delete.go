package loopedit

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/fold"
)

// HasEffects reports whether l does more than read, compute and leave hints. If not, trips whose results
// nothing needs may be left out.
func HasEffects(l *loopinfo.Loop) bool {
	for b := range l.AllBlocks() {
		for in := range b.Instrs() {
			if in.MakesProgress() || in.HasSideEffects() && !fold.Removable(in) && !isLocalHint(l, in) {
				return true
			}
		}
	}
	return l.Func().CatchesFaults()
}

// isLocalHint reports whether an instruction is a marker that nothing after the loop depends on.
func isLocalHint(l *loopinfo.Loop, in *ir.Instr) bool {
	if !in.HasTrait(ir.Lifetime) {
		return in.HasTrait(ir.Marker) && !in.HasTrait(ir.Uncopyable|ir.FrameBound) && in.Type().IsVoid()
	}
	// A slot that loses all its markers is always alive; one that loses some might be left dead.
	const maxUses = 64
	slot := ir.AsInstr(in.Operand(in.NumArgs()-1), ir.OpAlloca)
	if slot == nil {
		return false
	}
	seen := 0
	for use := range slot.Uses() {
		if seen++; seen > maxUses || use.User().HasTrait(ir.Lifetime) && !l.Contains(use.User().Block()) {
			return false
		}
	}
	return true
}

// Delete erases l with its subloops, and leads the preheader to the exit. The phis there give what skipped says,
// as for [Editor.Guard]. Whether the loop [HasEffects], or may run for ever, is for the caller to judge.
func (e Editor) Delete(l *loopinfo.Loop, skipped func(exitPhi *ir.Instr) ir.Value) error {
	exit, bypassing, err := bypass(l, skipped)
	if err != nil {
		return err
	}
	var fed []ir.Value
	for b := range l.AllBlocks() {
		for in := range b.Instrs() {
			for _, operand := range in.Operands() {
				if _, isInstr := operand.(*ir.Instr); isInstr && l.IsInvariant(operand) {
					fed = append(fed, operand)
				}
			}
		}
	}
	e.Rewire(l, func() []*ir.Block {
		EndVariables(l, exit.FirstNonPhi())
		preheader := l.Preheader()
		for i, phi := range slices.Collect(exit.Phis()) {
			phi.AddIncoming(bypassing[i], preheader)
		}
		preheader.Terminator().SetSucc(0, exit)
		return []*ir.Block{preheader}
	})
	fold.EraseDead(fed...)
	return nil
}

// EndVariables tells a debugger, ahead of an instruction, that the variables which l set are no longer known.
// Otherwise it would show the values that they had before the loop.
func EndVariables(l *loopinfo.Loop, at *ir.Instr) {
	type piece struct{ variable, expr, inlinedAt *ir.Metadata }
	ended := map[piece]bool{}
	for _, b := range l.BlocksRPO() {
		for in := range b.Instrs() {
			for record := range in.DebugRecords() {
				key := piece{record.Variable, record.Expr, record.Loc.InlinedAt()}
				if record.Kind != ir.RecordValue || ended[key] {
					continue
				}
				ended[key] = true
				at.PrependDebugRecord(l.Func().CloneDebugRecord(record, func(v ir.Value) ir.Value {
					if _, isMetadata := v.(ir.MetadataOperand); isMetadata {
						return v
					}
					return ir.Poison(v.Type())
				}))
			}
		}
	}
}

// RemoveBackEdge turns a loop that never repeats into plain code. Its subloops stay.
func (e Editor) RemoveBackEdge(l *loopinfo.Loop) error {
	if !l.IsSimplified() {
		return errNotSimplified
	}
	latch, header := l.Latch(), l.Header()
	branch := latch.Terminator()
	exits := branch.Op() == ir.OpCondBr && l.IsExiting(latch)
	if !exits && branch.Op() != ir.OpBr {
		if latch = e.SplitEdge(latch, header); latch == nil {
			return errNotSimplified
		}
	}
	var unused []ir.Value
	for phi := range header.Phis() {
		unused = append(unused, phi.IncomingFor(latch))
	}
	e.Rewire(l, func() []*ir.Block {
		if exits {
			unused = append(unused, branch.Cond())
			exit := branch.Succ(0)
			if exit == header {
				exit = branch.Succ(1)
			}
			if e.Loops.LoopOf(latch) == l {
				l.SetID(nil)
			}
			cfgedit.BranchTo(latch, exit)
		} else {
			cfgedit.MakeUnreachable(latch)
		}
		return []*ir.Block{latch}
	})
	for phi := range header.Phis() {
		if e.Loops.IsVisibleIn(phi.Operand(0), header) {
			phi.ReplaceWith(phi.Operand(0))
		}
	}
	fold.EraseDead(unused...)
	return nil
}

// FoldBranches turns those branches of l that have a [cfgedit.KnownSucc] into plain ones, and erases what becomes
// unreachable. It reports whether there were any. l may be gone afterwards.
func (e Editor) FoldBranches(l *loopinfo.Loop) bool {
	var decided []*ir.Block
	for b := range l.OwnBlocks() {
		if cfgedit.KnownSucc(b.Terminator()) != nil {
			decided = append(decided, b)
		}
	}
	if len(decided) == 0 {
		return false
	}
	e.Rewire(l, func() []*ir.Block {
		for _, b := range decided {
			dest := cfgedit.KnownSucc(b.Terminator())
			if dest != l.Header() {
				b.Terminator().SetMetadata(ir.LoopIDKind, nil)
			}
			cfgedit.BranchTo(b, dest)
		}
		return decided
	})
	return true
}
