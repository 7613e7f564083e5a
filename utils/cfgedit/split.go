package cfgedit

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
)

// Suffixed returns the name for something derived from v: v's with a suffix, or none if v has none.
func Suffixed(v ir.Local, suffix string) string {
	if v.Name() == "" {
		return ""
	}
	return v.Name() + suffix
}

// SplitBlock moves at, which is no phi or pad, and what follows it to a new block, and returns that.
// The old block branches to it.
func (e Editor) SplitBlock(at *ir.Instr, name string) *ir.Block {
	if at.Op() == ir.OpPhi || at.Op().IsPad() {
		panic("cfgedit: a block cannot be split ahead of a phi or a pad")
	}
	head := at.Block()
	tail := head.Func().AddBlock(name)
	tail.MoveAfter(head)
	renamePred(head, tail)
	tail.MoveRange(at, head.Last(), nil)
	appendBranch(head, tail, at.Loc())
	if e.Dom != nil {
		e.Dom.BlockSplit(head, tail)
	}
	if e.Loops != nil {
		e.Loops.SetLoop(tail, e.Loops.LoopOf(head))
	}
	return tail
}

// SplitEdge puts a new block on the edges from one block to another, and returns it. It returns nil,
// and changes nothing, where [Editor.SplitPreds] would.
func (e Editor) SplitEdge(from, to *ir.Block) *ir.Block {
	b := e.SplitPreds(to, []*ir.Block{from}, "")
	if b == nil {
		return nil
	}
	b.MoveAfter(from)
	if b.SetName(""); from.Name() != "" && to.Name() != "" {
		b.SetName(from.Name() + "." + to.Name() + "_crit_edge")
	}
	return b
}

// CanSplitPreds reports whether the edges from preds to b can go through a new block. Those of an
// indirectbr cannot, nor those into a funclet pad or a landing pad whose result is a token.
func CanSplitPreds(b *ir.Block, preds []*ir.Block) bool {
	if first := b.FirstNonPhi(); first.Op().IsPad() && (first.Op() != ir.OpLandingPad || first.Type().IsTokenLike()) {
		return false
	}
	jumpsIndirectly := func(p *ir.Block) bool { return p.Terminator().Op() == ir.OpIndirectBr }
	return len(preds) > 0 && !slices.ContainsFunc(preds, jumpsIndirectly)
}

// SplitPreds leads the edges from preds to b through a new block, named after b with the suffix, and
// returns it. Phis are split where the values differ or LCSSA form needs it, and loop metadata moves to
// the new block if that is a latch. It returns nil, and changes nothing, unless [CanSplitPreds].
//
// If b is a landing pad, the new block gets a copy of the pad, and so do new blocks for the other
// predecessors; b becomes an ordinary block.
func (e Editor) SplitPreds(b *ir.Block, preds []*ir.Block, suffix string) *ir.Block {
	if blocks := e.SplitPredGroups(b, [][]*ir.Block{preds}, suffix); blocks != nil {
		return blocks[0]
	}
	return nil
}

// SplitPredGroups is [Editor.SplitPreds] for several disjoint groups of predecessors, with one pass over
// the phis of b. It returns a new block for each group.
func (e Editor) SplitPredGroups(b *ir.Block, groups [][]*ir.Block, suffix string) []*ir.Block {
	if slices.ContainsFunc(groups, func(preds []*ir.Block) bool { return !CanSplitPreds(b, preds) }) {
		return nil
	}
	s := predSplit{Editor: e, to: b}
	for _, preds := range groups {
		s.insertBlock(preds, suffix)
	}
	pad := b.FirstNonPhi()
	if pad.Op() == ir.OpLandingPad {
		for _, preds := range s.otherPreds() {
			s.insertBlock(preds, suffix+".split-lp")
		}
	}
	for phi := range b.Phis() {
		s.splitPhi(phi)
	}
	if pad.Op() == ir.OpLandingPad {
		s.copyPad(pad)
	}
	return s.blocks[:len(groups)]
}

// predSplit is the state of one SplitPredGroups.
type predSplit struct {
	Editor
	to     *ir.Block
	preds  blockSet
	via    []int // for each of preds, its index in blocks
	blocks []*ir.Block
}

// otherPreds groups the predecessors that still unwind to the pad by loop. One block for them all would
// be split again for each of the loops that share the pad.
func (s *predSplit) otherPreds() (groups [][]*ir.Block) {
	index := map[*loopinfo.Loop]int{}
	for p := range s.to.Preds() {
		if p.Terminator().Op() == ir.OpBr {
			continue
		}
		var l *loopinfo.Loop
		if s.Loops != nil {
			l = s.Loops.LoopOf(p)
		}
		if index[l] == 0 {
			groups = append(groups, nil)
			index[l] = len(groups)
		}
		groups[index[l]-1] = append(groups[index[l]-1], p)
	}
	return groups
}

func (s *predSplit) insertBlock(preds []*ir.Block, suffix string) {
	b := s.to.Func().AddBlock(Suffixed(s.to, suffix))
	b.MoveBefore(s.to)
	wide := false
	for _, p := range preds {
		if !s.preds.add(p) {
			continue
		}
		s.via = append(s.via, len(s.blocks))
		if p.NumSuccs() > smallSet {
			wide = true
		} else {
			p.Terminator().ReplaceSucc(s.to, b)
		}
	}
	if wide { // the edges of a large switch are found from their far end
		for edge := range s.to.Uses() {
			if s.preds.find(edge.User().Block()) >= 0 {
				edge.Set(b)
			}
		}
	}
	s.blocks = append(s.blocks, b)
	appendBranch(b, s.to, s.to.FirstNonPhi().Loc())
	s.track(b, preds)
}

// track tells the analyses of the block b that now stands between preds and their old successor.
func (s *predSplit) track(b *ir.Block, preds []*ir.Block) {
	var l *loopinfo.Loop
	if s.Loops != nil {
		l = s.Loops.LoopOf(s.to)
	}
	if l != nil && l.Header() == s.to {
		switch entering := slices.ContainsFunc(preds, func(p *ir.Block) bool { return !l.Contains(p) }); {
		case !entering:
			s.moveLoopMetadata(l, preds, b)
		case slices.ContainsFunc(preds, l.Contains):
			s.Update(preds...)
			return
		default:
			l = l.Parent()
		}
	}
	switch {
	case s.Dom != nil:
		if s.Dom.BlockInserted(b); s.Loops != nil && s.Dom.Reachable(b) {
			s.Loops.SetLoop(b, l)
		}
	case l != nil && slices.ContainsFunc(preds, l.Contains):
		s.Loops.SetLoop(b, l)
	}
}

func (s *predSplit) moveLoopMetadata(l *loopinfo.Loop, latches []*ir.Block, to *ir.Block) {
	for _, latch := range latches {
		id := latch.Terminator().Metadata(ir.LoopIDKind)
		if inner := s.Loops.LoopOf(latch); id != nil && (inner == l || !inner.IsLatch(latch)) {
			if jump := to.Terminator(); loopinfo.HasProperties(id) || jump.Metadata(ir.LoopIDKind) == nil {
				jump.SetMetadata(ir.LoopIDKind, id)
			}
			latch.Terminator().SetMetadata(ir.LoopIDKind, nil)
		}
	}
}

// splitPhi replaces the entries of the moved edges by one for each new block.
func (s *predSplit) splitPhi(phi *ir.Instr) {
	type part struct {
		value  ir.Value // what the new block passes on
		varies bool
		at     int // the entry of phi that the new block takes over
	}
	parts := make([]part, len(s.blocks))
	var moved []int
	for i := range phi.NumOperands() {
		if k := s.preds.find(phi.IncomingBlock(i)); k >= 0 {
			moved = append(moved, i)
			if p := &parts[s.via[k]]; p.value == nil {
				p.value, p.at = phi.Operand(i), i
			} else if p.value != phi.Operand(i) {
				p.varies = true
			}
		}
	}
	for k, b := range s.blocks {
		if p := &parts[k]; p.varies || s.Loops != nil && !s.Loops.IsVisibleIn(p.value, b) {
			merge := phi.Func().NewInstr(ir.OpPhi, phi.Type()).Named(Suffixed(phi, ".ph"))
			merge.SetLoc(phi.Loc())
			merge.MoveBefore(b.Terminator())
			p.value, p.varies = merge, true
		}
	}
	for _, i := range moved {
		k := s.via[s.preds.find(phi.IncomingBlock(i))]
		p := &parts[k]
		if p.varies {
			p.value.(*ir.Instr).AddIncoming(phi.Operand(i), phi.IncomingBlock(i))
		}
		if i == p.at {
			phi.SetOperand(i, p.value)
			phi.SetIncomingBlock(i, s.blocks[k])
		}
	}
	if len(moved) > len(s.blocks) {
		phi.RemoveIncomingIf(func(_ ir.Value, from *ir.Block) bool { return s.preds.find(from) >= 0 })
	}
}

// copyPad gives each new block a copy of the landing pad, and replaces the original by their merge.
func (s *predSplit) copyPad(pad *ir.Instr) {
	merge := pad.Func().NewInstr(ir.OpPhi, pad.Type()).Named(Suffixed(pad, ".phi"))
	for _, b := range s.blocks {
		landing := pad.Func().CloneInstr(pad, nil).Named(pad.Name())
		landing.MoveBefore(b.Terminator())
		merge.AddIncoming(landing, b)
	}
	merge.MoveBefore(pad)
	pad.ReplaceWith(merge)
	if !merge.HasUses() {
		merge.Erase()
	}
}
