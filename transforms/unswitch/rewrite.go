package unswitch

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/fold"
	"github.com/loopopt/loopopt/utils/loopform"
)

// replacing erases a terminator, and returns a builder for the new one, which stands for test.
func replacing(old, test *ir.Instr) *ir.Builder {
	build := ir.AtEnd(old.Block())
	build.Loc = test.Loc()
	old.Erase()
	return build
}

// copyBranchHints gives a test ahead of the loop what is known of the likelihood of its original.
func copyBranchHints(to, from *ir.Instr) {
	for _, kind := range [...]string{"prof", "unpredictable"} {
		to.SetMetadata(kind, from.Metadata(kind))
	}
}

// A switchEdge is a case of a switch, or its default if it comes first.
type switchEdge struct {
	value  *ir.Const
	dest   *ir.Block
	weight uint64
}

func edgesOf(test *ir.Instr) []switchEdge {
	edges := make([]switchEdge, test.NumSuccs())
	edges[0].dest = test.Succ(0)
	for i := range test.NumCases() {
		edges[i+1].value, edges[i+1].dest = test.Case(i)
	}
	for i, weight := range test.BranchWeights() {
		edges[i].weight = weight
	}
	return edges
}

func buildSwitch(build *ir.Builder, cond ir.Value, edges []switchEdge) *ir.Instr {
	test, weights := build.Switch(cond, edges[0].dest), []uint64{edges[0].weight}
	for _, e := range edges[1:] {
		test.AddCase(e.value, e.dest)
		weights = append(weights, e.weight)
	}
	test.SetBranchWeights(weights...)
	return test
}

// splitExit leaves an exit block with its phis and pad, and returns a new block with the rest, where
// other paths can join. That starts with a phi of one entry for each value of the exit.
func splitExit(exit *ir.Block) *ir.Block {
	join := cfgedit.Editor{}.SplitBlock(exit.InsertionPoint(), cfgedit.Suffixed(exit, ".split"))
	rest := join.First()
	for in := exit.First(); in != exit.Terminator(); in = in.Next() {
		merge := in.Func().NewInstr(ir.OpPhi, in.Type()).Named(cfgedit.Suffixed(in, ".us-phi"))
		merge.SetLoc(in.Loc())
		merge.MoveBefore(rest)
		in.ReplaceAllUses(merge)
		merge.AddIncoming(in, exit)
	}
	return join
}

// Folding a branch can decide further ones through phis. This many rounds are followed.
const maxFoldingRounds = 4

// simplify folds the instructions and branches of a version of a loop. The analyses must be up to date.
func simplify(edit cfgedit.Editor, blocks []*ir.Block, known facts) {
	folder := fold.Folder{Dom: edit.Dom, Loops: edit.Loops}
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
		edit.UpdateAndPrune(folded...)
	}
}

// A nest is where a loop was before it was unswitched.
type nest struct{ parent, outermost *loopinfo.Loop }

func nestOf(l *loopinfo.Loop) nest { return nest{l.Parent(), l.Outermost()} }

// restore brings back the canonical forms, given the blocks that the loop has become.
func (n nest) restore(edit cfgedit.Editor, blocks []*ir.Block) {
	var loops []*loopinfo.Loop
	leftParent := false
	for _, b := range blocks {
		if b.IsErased() {
			continue
		}
		forgetStaleValues(edit, b)
		l := edit.Loops.LoopOf(b)
		leftParent = leftParent || n.parent != nil && !n.parent.ContainsLoop(l)
		if l != nil && l.Header() == b && (l.Parent() == n.parent || l.Parent() == nil || leftParent) {
			loops = append(loops, l)
		}
	}
	for _, l := range loops {
		loopform.Canonicalize(edit.Dom, l)
	}
	// Code that can no longer get back into the loops around it has become their exit.
	if leftParent && !n.outermost.Deleted() {
		loopform.Canonicalize(edit.Dom, n.outermost)
	}
}

// forgetStaleValues takes the values of b out of the debug records that can now be reached around b.
func forgetStaleValues(edit cfgedit.Editor, b *ir.Block) {
	for in := b.First(); in != nil; in = in.Next() {
		if !in.HasDebugUsers() {
			continue
		}
		for record := range in.DebugUsers() {
			if at := record.Block(); at != nil && !edit.Dom.Dominates(b, at) {
				record.ReplaceOperand(in, ir.Poison(in.Type()))
			}
		}
	}
}
