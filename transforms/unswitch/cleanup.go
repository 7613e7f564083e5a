package unswitch

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/fold"
	"github.com/loopopt/loopopt/utils/loopedit"
)

// Folding a branch can decide further ones through phis. This many rounds are followed.
const maxFoldingRounds = 4

// A cleanup simplifies the versions of a loop.
type cleanup struct {
	loopedit.Editor
	// added are the new loops: copies, and irreducible cycles that lost an entry.
	added []*loopinfo.Loop
}

// simplify folds the instructions of a version's blocks, and the branches of its loops.
func (c *cleanup) simplify(blocks []*ir.Block, known facts) {
	known.apply(slices.DeleteFunc(slices.Clone(blocks), (*ir.Block).IsErased))
	for range maxFoldingRounds {
		blocks = slices.DeleteFunc(blocks, (*ir.Block).IsErased)
		fold.Folder{Dom: c.Dom, Loops: c.Loops}.Blocks(blocks...)
		folded := false
		for _, l := range c.outermostIn(blocks) {
			folded = !l.IsDeleted() && c.cutEdges(l, known.taken) || folded
		}
		if !folded {
			return
		}
	}
}

// outermostIn returns the loops that are made of some of the blocks, but for their subloops.
func (c *cleanup) outermostIn(blocks []*ir.Block) (loops []*loopinfo.Loop) {
	isMember := map[*loopinfo.Loop]bool{}
	for _, b := range blocks {
		if c.Loops.IsHeader(b) {
			loops, isMember[c.Loops.LoopOf(b)] = append(loops, c.Loops.LoopOf(b)), true
		}
	}
	return slices.DeleteFunc(loops, func(l *loopinfo.Loop) bool { return isMember[l.Parent()] })
}

// cutEdges makes the terminators of l for which taken gives a block go there, and reports whether there were any.
func (c *cleanup) cutEdges(l *loopinfo.Loop, taken func(*ir.Instr) *ir.Block) bool {
	var decided []*ir.Block
	for b := range l.AllBlocks() {
		if taken(b.Terminator()) != nil {
			decided = append(decided, b)
		}
	}
	if decided == nil {
		return false
	}
	c.added = append(c.added, c.Rewire(l, func() []*ir.Block {
		for _, b := range decided {
			cfgedit.BranchTo(b, taken(b.Terminator()))
		}
		return decided
	})...)
	return true
}
