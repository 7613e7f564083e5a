package simplifycfg

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/fold"
)

func hasLoopProperties(term *ir.Instr) bool {
	return loopinfo.HasProperties(term.Metadata(ir.LoopIDKind))
}

// passLoopID gives a terminator the loop ID of another, unless its own has properties.
func passLoopID(from, to *ir.Instr) {
	if id := from.Metadata(ir.LoopIDKind); id != nil && !hasLoopProperties(to) {
		to.SetMetadata(ir.LoopIDKind, id)
	}
}

// eraseBlock erases a block that no edge leads to.
func (s *simplifier) eraseBlock(b *ir.Block) {
	if b.NumSuccs() > 0 {
		cfgedit.MakeUnreachable(b)
		s.cut = true
	}
	b.Erase()
}

// absorb appends b to its only predecessor.
func (s *simplifier) absorb(b *ir.Block) bool {
	if !b.HasOneUse() || !s.affordEdges(b) {
		return false
	}
	pred := b.SinglePred()
	if !(cfgedit.Editor{}).MergeIntoPred(b) {
		return false
	}
	if s.isHeader(b) {
		s.markHeader(pred)
	}
	return true
}

// preds returns the source of each edge to b, oldest first. The slice is good until the next call.
func (s *simplifier) preds(b *ir.Block) []*ir.Block {
	s.blocks = s.blocks[:0]
	for pred := range b.Preds() {
		s.blocks = append(s.blocks, pred)
	}
	slices.Reverse(s.blocks)
	return s.blocks
}

// valueVia returns what v, seen at the end of b, is for control that came from pred.
func valueVia(v ir.Value, b, pred *ir.Block) ir.Value {
	if phi := ir.AsInstr(v, ir.OpPhi); phi != nil && phi.Block() == b {
		return phi.IncomingFor(pred)
	}
	return v
}

// usedOnlyNearby reports whether the values of b are used only in b, and by phis on the edges that leave it.
func usedOnlyNearby(b *ir.Block) bool {
	for in := b.First(); in != nil; in = in.Next() {
		for u := in.FirstUse(); u != nil; u = u.Next() {
			if u.Block() != b {
				return false
			}
		}
	}
	return true
}

// canSkip reports whether pred could branch to dest instead of through b, without a phi of dest needing
// two values for pred.
func canSkip(pred, b, dest *ir.Block) bool {
	for phi := range dest.Phis() {
		direct := phi.IncomingFor(pred)
		if direct == nil {
			break
		} else if direct != valueVia(phi.IncomingFor(b), b, pred) {
			return false
		}
	}
	return true
}

func phiWidth(b *ir.Block) int {
	if first := b.First(); first.Op() == ir.OpPhi {
		return first.NumOperands()
	}
	return 0
}

// bypass leads the edges into a block that holds only phis and a branch on to its successor.
func (s *simplifier) bypass(b *ir.Block) bool {
	br := b.Terminator()
	dest := br.Succ(0)
	if b.FirstNonPhi() != br || b.IsEntry() || dest == b || b.HasAddressTaken() ||
		s.keepLoops && !b.HasOneUse() && (s.isHeader(b) || s.isHeader(dest)) {
		return false
	}
	preds := s.preds(b)
	if !s.afford(len(preds)*(1+phiWidth(b)+phiWidth(dest))) || !usedOnlyNearby(b) {
		return false
	}
	for _, pred := range preds {
		if !canSkip(pred, b, dest) || s.mixesLoops(pred, br) {
			return false
		}
	}
	for phi := range dest.Phis() {
		at := phi.IncomingIndex(b)
		v := phi.Operand(at)
		phi.SetOperand(at, valueVia(v, b, preds[0]))
		phi.SetIncomingBlock(at, preds[0])
		for _, pred := range preds[1:] {
			phi.AddIncoming(valueVia(v, b, pred), pred)
		}
	}
	for _, pred := range preds {
		passLoopID(br, pred.Terminator())
	}
	if s.isHeader(b) {
		s.markHeader(dest)
	}
	b.ReplaceAllUses(dest)
	b.Erase()
	return true
}

// mixesLoops reports whether one loop would get the properties of another, were pred to take over a branch.
func (s *simplifier) mixesLoops(pred *ir.Block, br *ir.Instr) bool {
	own, taken := hasLoopProperties(pred.Terminator()), hasLoopProperties(br)
	if own == taken || !s.isHeader(br.Succ(0)) {
		return own && taken
	}
	for next := range pred.Succs() {
		if next != br.Block() && next != br.Succ(0) && s.isHeader(next) {
			return true
		}
	}
	return false
}

// simplifyPhis erases the phis of b that are unused, merge one value, or repeat one of the phis before them.
func simplifyPhis(b *ir.Block) (changed bool) {
	for phi := range b.Phis() {
		v := fold.Simplify(phi)
		if v == nil {
			v = earlierTwin(phi)
		}
		if v != nil {
			phi.ReplaceAllUses(v)
		} else if phi.HasUses() {
			continue
		}
		fold.Erase(phi)
		changed = true
	}
	return changed
}

func earlierTwin(phi *ir.Instr) ir.Value {
	const maxDistance = 16
	for other, n := phi.Prev(), 0; other != nil && n < maxDistance; other, n = other.Prev(), n+1 {
		same := other.Type() == phi.Type() && other.Flags() == phi.Flags()
		for i := 0; same && i < phi.NumOperands(); i++ {
			same = other.Operand(i) == phi.Operand(i) && other.IncomingBlock(i) == phi.IncomingBlock(i)
		}
		if same {
			return other
		}
	}
	return nil
}

// dropEdge takes one edge between two blocks out of the phis.
func (s *simplifier) dropEdge(from, to *ir.Block) {
	cfgedit.DropPhiEntry(from, to)
	s.cut = true
}

// copyEdge gives the phis of to an entry for a new edge, with the values that they take from another block.
func copyEdge(from, like, to *ir.Block) {
	for phi := range to.Phis() {
		phi.AddIncoming(phi.IncomingFor(like), from)
	}
}

// branchTo makes b go to one of its successors, and erases the condition if that is left unused.
func (s *simplifier) branchTo(b, dest *ir.Block) {
	cond := b.Terminator().Operand(0)
	cfgedit.BranchTo(b, dest)
	fold.EraseDead(cond)
	s.cut = true
}

// replaceTerminator puts a terminator that was just added ahead of the old one in its place.
func replaceTerminator(old, with *ir.Instr) {
	cond := old.Operand(0)
	with.SetMetadata(ir.LoopIDKind, old.Metadata(ir.LoopIDKind))
	with.TakeDebugRecords(old)
	old.Erase()
	fold.EraseDead(cond)
}
