package unswitch

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/fold"
	"github.com/loopopt/loopopt/utils/loopform"
)

// A cleanup simplifies what a loop has become, and brings back the canonical forms.
type cleanup struct {
	cfgedit.Editor
	around []*loopinfo.Loop // the loops that held it, innermost first
	// added are the new loops: copies, and irreducible cycles that lost an entry.
	added []*loopinfo.Loop
}

// newCleanup notes where l is, before it is unswitched.
func newCleanup(edit cfgedit.Editor, l *loopinfo.Loop) cleanup {
	c := cleanup{Editor: edit}
	for l = l.Parent(); l != nil; l = l.Parent() {
		c.around = append(c.around, l)
	}
	return c
}

// update repairs the analyses and erases dead blocks.
func (c *cleanup) update(rewired []*ir.Block) {
	c.added = append(c.added, c.UpdateAndPrune(rewired...)...)
}

// Folding a branch can decide further ones through phis. This many rounds are followed.
const maxFoldingRounds = 4

// simplify folds the instructions and branches of a version of the loop. The analyses must be up to date.
func (c *cleanup) simplify(blocks []*ir.Block, known facts) {
	folder := fold.Folder{Dom: c.Dom, Loops: c.Loops}
	blocks = slices.Clone(blocks)
	for range maxFoldingRounds {
		blocks = slices.DeleteFunc(blocks, (*ir.Block).IsErased)
		folder.Blocks(blocks...)
		var folded []*ir.Block
		for _, b := range blocks {
			if dest := known.taken(b.Terminator()); dest != nil {
				cfgedit.BranchTo(b, dest)
				folded = append(folded, b)
			}
		}
		if folded == nil {
			return
		}
		c.update(folded)
	}
}

// restoreForms takes the blocks that the loop has become.
func (c *cleanup) restoreForms(blocks []*ir.Block) {
	loops, shrunk := slices.Clone(c.added), false
	for _, b := range blocks {
		if b.IsErased() {
			continue
		}
		c.forgetStaleValues(b)
		shrunk = shrunk || c.around != nil && !c.around[0].Contains(b)
		if c.Loops.IsHeader(b) {
			loops = append(loops, c.Loops.LoopOf(b))
		}
	}
	for i := 1; i < len(c.around); i++ {
		shrunk = shrunk || c.around[i-1].Parent() != c.around[i]
	}
	// Code that can no longer get back into the loops around it has become their exit.
	if shrunk {
		loops = append(loops, c.around...)
	}
	for _, l := range topmost(loops) {
		loopform.Canonicalize(c.Dom, l)
	}
}

// topmost drops the loops that are deleted, repeated, or directly inside another of the list.
func topmost(loops []*loopinfo.Loop) (top []*loopinfo.Loop) {
	taken := make(map[*loopinfo.Loop]bool, len(loops))
	for _, l := range loops {
		taken[l] = false
	}
	for _, l := range loops {
		if _, inside := taken[l.Parent()]; !inside && !taken[l] && !l.IsDeleted() {
			taken[l], top = true, append(top, l)
		}
	}
	return top
}

// forgetStaleValues takes the values of b out of the debug records that can now be reached around b.
func (c *cleanup) forgetStaleValues(b *ir.Block) {
	for in := b.First(); in != nil; in = in.Next() {
		if !in.HasDebugUsers() {
			continue
		}
		for record := range in.DebugUsers() {
			if at := record.Block(); at != nil && !c.Dom.Dominates(b, at) {
				record.ReplaceOperand(in, ir.Poison(in.Type()))
			}
		}
	}
}
