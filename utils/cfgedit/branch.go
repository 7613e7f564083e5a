package cfgedit

import "github.com/loopopt/loopopt/ir"

func appendBranch(b, dest *ir.Block, loc *ir.Metadata) *ir.Instr {
	br := ir.AtEnd(b).Br(dest)
	br.SetLoc(loc)
	return br
}

// KnownSucc returns the block that a conditional branch, switch or indirectbr always goes to, because
// its operand is constant or all its edges agree. For anything else it returns nil.
func KnownSucc(term *ir.Instr) *ir.Block {
	chooses := term.Op() == ir.OpCondBr || term.Op() == ir.OpSwitch || term.Op() == ir.OpIndirectBr
	if !chooses || term.NumSuccs() == 0 {
		return nil
	}
	if dest := term.SuccFor(term.Operand(0)); dest != nil {
		return dest
	}
	for i := 1; i < term.NumSuccs(); i++ {
		if term.Succ(i) != term.Succ(0) {
			return nil
		}
	}
	return term.Succ(0)
}

// BranchTo replaces the terminator of b by a branch to dest, one of its successors, and takes the other
// edges out of phis. The old condition stays. Pass b to [Editor.Update] afterwards.
func BranchTo(b, dest *ir.Block) {
	term := b.Terminator()
	dropPhiEntries(b, dest)
	loc, id := term.Loc(), term.Metadata(ir.LoopIDKind)
	term.Erase()
	if br := appendBranch(b, dest, loc); id != nil {
		br.SetMetadata(ir.LoopIDKind, id)
	}
}

// MakeUnreachable replaces the terminator of b by unreachable, and takes its edges out of phis. Pass b
// to [Editor.Update] afterwards.
func MakeUnreachable(b *ir.Block) {
	term := b.Terminator()
	dropPhiEntries(b, nil)
	if term.HasUses() {
		term.ReplaceAllUses(ir.Poison(term.Type()))
	}
	term.Erase()
	ir.AtEnd(b).Unreachable().SetLoc(term.Loc())
}

// CutEdge leads edge i of a terminator to a new block that holds only unreachable, and takes the edge out of phis.
// The new block is named after the terminator's, with a suffix. Pass the latter to [Editor.Update] afterwards.
func CutEdge(term *ir.Instr, i int, suffix string) {
	b := term.Block()
	end := b.Func().AddBlock(Suffixed(b, suffix))
	end.MoveAfter(b)
	ir.AtEnd(end).Unreachable()
	DropPhiEntry(b, term.Succ(i))
	term.SetSucc(i, end)
}

// dropPhiEntries takes the edges that leave b out of phis, but for one edge to keep. An edit that is under way may
// have added edges for which there are no entries.
func dropPhiEntries(b, keep *ir.Block) {
	var done blockSet
	for s := range b.Succs() {
		if !hasPhis(s) || !done.add(s) {
			continue
		}
		for phi := range s.Phis() {
			kept := phi.IncomingIndex(b)
			if s == keep && kept >= 0 {
				phi.SetIncomingBlock(kept, nil) // which hides it from the search
			}
			for at := phi.IncomingIndex(b); at >= 0; at = phi.IncomingIndex(b) {
				removeEntry(phi, at)
			}
			if s == keep && kept >= 0 {
				phi.SetIncomingBlock(kept, b)
			}
		}
	}
}

// DropPhiEntry takes one edge out of the phis of its target.
func DropPhiEntry(from, to *ir.Block) {
	for phi := range to.Phis() {
		removeEntry(phi, phi.IncomingIndex(from))
	}
}

// removeEntry keeps the order of a small phi, and takes constant time for a large one.
func removeEntry(phi *ir.Instr, at int) {
	const fewEntries = 64
	for ; phi.NumOperands() <= fewEntries && at+1 < phi.NumOperands(); at++ {
		phi.SetOperand(at, phi.Operand(at+1))
		phi.SetIncomingBlock(at, phi.IncomingBlock(at+1))
	}
	phi.RemoveIncoming(at)
}

// FoldTerminator turns the terminators of the blocks that have a [KnownSucc] into plain branches, and
// erases what becomes unreachable. It reports whether it folded any. Erased blocks are skipped.
func (e Editor) FoldTerminator(blocks ...*ir.Block) bool {
	var folded []*ir.Block
	for _, b := range blocks {
		if b.IsErased() {
			continue
		}
		if dest := KnownSucc(b.Terminator()); dest != nil {
			BranchTo(b, dest)
			folded = append(folded, b)
		}
	}
	if len(folded) > 0 {
		e.UpdateAndPrune(folded...)
	}
	return len(folded) > 0
}
