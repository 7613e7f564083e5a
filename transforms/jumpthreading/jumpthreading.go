// Package jumpthreading leads an edge past a branch whose outcome it decides, through a copy of the branch's block:
//
//	none:                                             none:
//	  br label %next                                    br label %done
//	next:                                       =>    next:
//	  %item = phi ptr [ null, %none ], [ %p, %some ]    %end = icmp eq ptr %p, null
//	  %end = icmp eq ptr %item, null                    br i1 %end, label %done, label %body
//	  br i1 %end, label %done, label %body
//
// That undoes what inlining leaves of a function that returns a flag, an optional value or an iterator's next
// item. Unlike simplifycfg, it handles blocks whose values are used further on.
//
// It works in rounds. Each finds all the edges, then edits them all, and then repairs SSA form once.
package jumpthreading

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/cost"
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// Pass is jump-threading.
var Pass = passmgr.FunctionPass{
	Name:  "jump-threading",
	Doc:   "lead edges past the branches whose outcome they decide",
	Setup: setup,
}

const (
	maxRounds = 4
	// maxInstrs is the most instructions in a block that is copied, phis and free ones included.
	maxInstrs = 48
	// spareCopies is how many instructions a function may gain beyond its own number.
	spareCopies = 64
	// A copied value may need a phi at each later block that is copied while it lives. A function may risk
	// one such phi for each of its blocks, and sparePhis more.
	sparePhis = 2048
)

// threaded is cached for a function that has not changed since nothing was found to thread in it.
var threaded = passmgr.NewMark("threaded")

func setup(s *passmgr.Setup) passmgr.FunctionFunc {
	threshold := s.Options.Uint("jump-threading-threshold", 6, "largest block to copy, without its branch and compare")
	return func(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
		if _, isDone := threaded.Cached(c, f); isDone || f.NumBlocks() < 4 {
			return passmgr.Unchanged(), nil
		}
		t := threader{context: c, dom: domtree.Analysis.Get(c, f), threshold: threshold}
		t.copiesLeft, t.phisLeft = f.NumInstrs()+spareCopies, f.NumBlocks()+sparePhis
		if f.HasAttr(ir.AttrMinSize) {
			t.threshold /= 2
		}
		changed := false
		for round := 0; round < maxRounds && t.plan(f); round++ {
			if changed {
				t.dom.Release() // the first one is the pass manager's
			}
			t.carryOut(f)
			changed = true
		}
		if changed {
			t.dom.Release()
		} else {
			threaded.Get(c, f)
		}
		return passmgr.ChangedIf(changed), nil
	}
}

type threader struct {
	context                         *passmgr.Context
	dom                             *domtree.Tree
	threshold, copiesLeft, phisLeft int
	plans                           []plan
}

// A plan holds the ways through one block that get a copy of it.
type plan struct {
	block *ir.Block
	ways  []way
}

// A way is some edges into a block, which all leave it by one edge.
type way struct {
	in   []*ir.Use
	out  int
	twin *ir.Block
}

// plan finds the edges to thread, and reports whether there are any.
func (t *threader) plan(f *ir.Function) bool {
	t.plans = t.plans[:0]
	var lastUses []*ir.Block // of the values that are copied so far
	for b := range t.dom.Preorder(f.Entry()) {
		if !t.isCandidate(b) {
			continue
		}
		ways := t.waysThrough(b)
		if len(ways) == 0 {
			continue
		}
		lastUses = slices.DeleteFunc(lastUses, func(use *ir.Block) bool { return t.dom.Compare(use, b) <= 0 })
		if t.phisLeft -= len(lastUses); t.phisLeft < 0 {
			t.context.Missed(passmgr.At(b.Terminator()), "Budget", "not threaded: too many values would need new phis")
			break
		}
		if t.worthCopying(b, len(ways)) {
			t.plans, lastUses = append(t.plans, plan{b, ways}), t.appendLastUses(lastUses, b)
		}
	}
	return len(t.plans) > 0
}

// appendLastUses appends, for each value of b that other blocks use, the last of those in the dominator tree.
func (t *threader) appendLastUses(blocks []*ir.Block, b *ir.Block) []*ir.Block {
	for in := range b.Instrs() {
		last := b
		for use := range in.Uses() {
			if at := use.Block(); t.dom.Reachable(at) && t.dom.Compare(at, last) > 0 {
				last = at
			}
		}
		if last != b {
			blocks = append(blocks, last)
		}
	}
	return blocks
}

// isCandidate reports whether a block is a short join that ends in a test. The head of a loop is none, since a
// way around it would be a second entry to the loop.
func (t *threader) isCandidate(b *ir.Block) bool {
	op := b.Terminator().Op()
	if op != ir.OpCondBr && op != ir.OpSwitch || b.HasOneUse() || b.Len() > maxInstrs {
		return false
	}
	if b.IsPad() || b.HasAddressTaken() {
		return false
	}
	for pred := range b.Preds() {
		if !t.dom.Reachable(pred) || t.dom.Dominates(b, pred) {
			return false
		}
	}
	return true
}

func (t *threader) waysThrough(b *ir.Block) (ways []way) {
	var wayTo map[*ir.Block]int
	var outOf map[*ir.Block]int // the edges from one block share their entries in phis, and so their way
	for edge := range b.Uses() {
		pred := edge.User().Block()
		out, seen := outOf[pred]
		if !seen {
			out = t.edgeTaken(b, pred)
		}
		if edge.User().Op() == ir.OpSwitch && !seen {
			if outOf == nil {
				outOf = map[*ir.Block]int{}
			}
			outOf[pred] = out
		}
		// A second back edge would hide what a loop counts.
		if out < 0 || t.dom.Dominates(b.Succ(out), b) {
			continue
		}
		i, ok := wayTo[b.Succ(out)]
		if !ok {
			if wayTo == nil {
				wayTo = map[*ir.Block]int{}
			}
			i, ways = len(ways), append(ways, way{out: out})
			wayTo[b.Succ(out)] = i
		}
		ways[i].in = append(ways[i].in, edge)
	}
	return ways
}

func (t *threader) worthCopying(b *ir.Block, copies int) bool {
	c, term, size := t.context, b.Terminator(), 0
	for in := b.FirstNonPhi(); in != term; in = in.Next() {
		if !in.CanDuplicate() || in.IsConvergent() || in.Type().IsTokenLike() {
			c.Missed(passmgr.At(in), "CannotCopy", "not threaded: this instruction must not be copied")
			return false
		}
		if ir.Value(in) == term.Cond() && in.HasOneUse() {
			continue
		}
		size += cost.Instr(in)
	}
	switch {
	case size > t.threshold:
		c.Missed(passmgr.At(term), "TooLarge", "not threaded: the block costs {Cost}, over {Threshold}", size, t.threshold)
		return false
	case copies*b.Len() > t.copiesLeft:
		c.Missed(passmgr.At(term), "Budget", "not threaded: the function has grown enough")
		return false
	}
	t.copiesLeft -= copies * b.Len()
	c.Count("copies made", copies)
	c.Passed(passmgr.At(term), "Threaded", "{Count} ways now go past this branch", copies)
	return true
}
