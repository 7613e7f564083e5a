package loopedit

import (
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/expand"
	"github.com/loopopt/loopopt/utils/fold"
)

// An ExitValue is a value that a loop hands on, and that can be computed without the loop.
type ExitValue struct {
	Value ir.Value
	// Exit is the block whose phi takes it.
	Exit *ir.Block
	// Cost is that of its formula, as by [expand.Expander.Cost].
	Cost int
	// FreesLoop says that the loop has no effects, and that all it hands on has a formula.
	FreesLoop bool
}

// ReplaceExitValues computes what l hands on from its count, where pays agrees, so that nothing waits for the loop.
// It returns how many values it has replaced.
func (e Editor) ReplaceExitValues(l *loopinfo.Loop, pays func(ExitValue) bool) (replaced int) {
	entries, foundAll := exitFormulas(e.Evolution, l)
	if len(entries) == 0 {
		return 0
	}
	freesLoop, expander := foundAll && !HasEffects(l), expand.New(e.Evolution)
	var unused []ir.Value
	for _, entry := range entries {
		phi, old := entry.use.User(), entry.use.Value()
		at := phi.Block().InsertionPoint()
		if at == nil || phi.NumOperands() > 1 || !expander.CanExpand(entry.formula, at) {
			at = l.Preheader().Terminator()
		}
		if l.IsInvariant(old) || !expander.CanExpand(entry.formula, at) { // it may have changed with an edge beside it
			continue
		}
		if !pays(ExitValue{old, phi.Block(), expander.Cost(entry.formula, at), freesLoop}) {
			continue
		}
		value := expander.Expand(entry.formula, at)
		if at.Block() == phi.Block() {
			phi.ReplaceAllUses(value)
			old = phi
		} else {
			setEntries(entry.use, value)
		}
		unused = append(unused, old)
	}
	if replaced = len(unused); replaced > 0 {
		fold.EraseDead(unused...)
		e.Evolution.ForgetLoop(l)
	}
	return replaced
}

// An exitEntry is an entry of a phi in an exit block, with a formula that does not need the loop.
type exitEntry struct {
	use     *ir.Use
	formula *scev.Expr
}

// exitFormulas also reports whether all that the loop hands on has a formula.
func exitFormulas(s *scev.Info, l *loopinfo.Loop) (found []exitEntry, foundAll bool) {
	var place scev.Place
	foundAll = true
	for _, exit := range l.ExitBlocks() {
		for phi := range exit.Phis() {
			for i, v := range phi.Operands() {
				if l.IsInvariant(v) || !phi.HasUses() {
					continue
				}
				formula := s.ExitValue(v, l, phi.IncomingBlock(i))
				if formula == nil {
					foundAll = false
					continue
				}
				if len(found) == 0 {
					place = s.At(l.Preheader())
				}
				found = append(found, exitEntry{phi.OperandUse(i), place.Simplify(formula)})
			}
		}
	}
	return found, foundAll
}

// setEntries changes an entry of a phi, and those for the edges that run beside its own.
func setEntries(entry *ir.Use, v ir.Value) {
	phi := entry.User()
	from := phi.IncomingBlock(entry.Index())
	if from.Terminator().Op() == ir.OpCondBr {
		entry.Set(v)
		return
	}
	for i := range phi.NumOperands() {
		if phi.IncomingBlock(i) == from {
			phi.SetOperand(i, v)
		}
	}
}
