// Package cfgedit changes the control-flow graph, and keeps phis, the dominator tree, its cached
// frontier and loop info right while doing so.
//
// The common edits are methods of [Editor]. For any other, change the terminators and phis by hand and
// then call [Editor.Update] with the blocks that were touched, before the next method or query.
package cfgedit

import (
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
)

// An Editor holds the analyses to keep up to date. Either may be nil, though loop info is only
// repaired locally when the tree is there too. With loop info, its edits also keep LCSSA form.
type Editor struct {
	Dom   *domtree.Tree
	Loops *loopinfo.Info
}

// Update repairs the analyses after any change to the CFG, at a cost that follows the edited region.
// It returns the loops that are new, outer ones first; loops that are gone are marked as deleted.
//
// The arguments must include the blocks that existed before and have other successors now, and more do
// no harm. New blocks and blocks that became unreachable are found without being named.
func (e Editor) Update(rewired ...*ir.Block) []*loopinfo.Loop {
	loops, _ := e.update(rewired)
	return loops
}

func (e Editor) update(rewired []*ir.Block) (loops []*loopinfo.Loop, dead []*ir.Block) {
	if e.Dom == nil {
		if e.Loops != nil {
			loops = e.Loops.Recompute(domtree.New(e.Loops.Func()))
		}
		return loops, nil
	}
	change := e.Dom.Update(rewired...)
	if e.Loops != nil {
		loops = e.Loops.Update(e.Dom, change)
	}
	return loops, change.Dead
}

// UpdateAndPrune is [Editor.Update], and then erases the blocks that became unreachable and those of
// the arguments that are unreachable. Without a tree it erases all unreachable blocks of the function.
func (e Editor) UpdateAndPrune(rewired ...*ir.Block) []*loopinfo.Loop {
	loops, dead := e.update(rewired)
	switch {
	case e.Dom != nil:
		for _, b := range rewired {
			if !e.Dom.Reachable(b) {
				dead = append(dead, b)
			}
		}
		eraseBlocks(dead, e.Dom.Reachable)
	case len(rewired) > 0:
		e.DeleteUnreachable(rewired[0].Func())
	}
	return loops
}

// DeleteUnreachable erases the blocks of f that no path from the entry reaches, with their entries in
// phis, and reports whether there were any. The analyses do not know such blocks and stay as they are.
func (e Editor) DeleteUnreachable(f *ir.Function) bool {
	if f.IsDeclaration() {
		return false
	}
	reached := make([]bool, f.BlockIDLimit())
	reached[f.Entry().ID()] = true
	for stack := []*ir.Block{f.Entry()}; len(stack) > 0; {
		b := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for s := range b.Succs() {
			if !reached[s.ID()] {
				reached[s.ID()] = true
				stack = append(stack, s)
			}
		}
	}
	var dead []*ir.Block
	for b := range f.Blocks() {
		if !reached[b.ID()] {
			dead = append(dead, b)
		}
	}
	eraseBlocks(dead, func(b *ir.Block) bool { return reached[b.ID()] })
	return len(dead) > 0
}

// eraseBlocks erases unreachable blocks, and the unreachable blocks that edges connect them to.
func eraseBlocks(dead []*ir.Block, reachable func(*ir.Block) bool) {
	var survivors blockSet
	for len(dead) > 0 {
		b := dead[len(dead)-1]
		dead = dead[:len(dead)-1]
		if b.IsErased() {
			continue
		}
		for p := range b.Preds() {
			dead = append(dead, p)
		}
		for s := range b.Succs() {
			if !reachable(s) {
				dead = append(dead, s)
			} else if hasPhis(s) {
				survivors.add(s)
			}
		}
		b.Erase()
	}
	for _, b := range survivors.list {
		for phi := range b.Phis() {
			phi.RemoveIncomingIf(func(_ ir.Value, from *ir.Block) bool { return from.IsErased() })
		}
	}
}

func hasPhis(b *ir.Block) bool { return b.First() != nil && b.First().Op() == ir.OpPhi }

// MergeIntoPred appends b to its only predecessor and erases it, if that block branches to b alone. It
// reports whether it did. The cost follows the size of b, so merge a chain from front to back.
func (e Editor) MergeIntoPred(b *ir.Block) bool {
	pred := b.SinglePred()
	if pred == nil || pred == b || pred.Terminator().Op() != ir.OpBr || b.HasAddressTaken() || startsConvergence(b) {
		return false
	}
	for phi := range b.Phis() {
		if v := phi.Operand(0); v != ir.Value(phi) {
			phi.ReplaceWith(v)
		} else {
			phi.ReplaceWith(ir.Poison(phi.Type()))
		}
	}
	renamePred(b, pred)
	pred.Terminator().Erase()
	pred.MoveRange(b.First(), b.Last(), nil)
	if e.Dom != nil {
		e.Dom.BlockMerged(b)
	}
	if e.Loops != nil {
		e.Loops.SetLoop(b, nil)
	}
	b.Erase()
	return true
}

// startsConvergence reports whether b makes a loop's convergence token, which must stay the first convergent
// call of its block.
func startsConvergence(b *ir.Block) bool {
	for in := range b.Instrs() {
		if in.IsConvergent() {
			return in.Intrinsic() == ir.IntrinsicConvergenceLoop
		}
	}
	return false
}

// renamePred makes the phis in the successors of old take from with what they took from old.
func renamePred(old, with *ir.Block) {
	var done blockSet
	for s := range old.Succs() {
		if hasPhis(s) && done.add(s) {
			s.ReplacePhiPred(old, with)
		}
	}
}
