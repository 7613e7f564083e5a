package loopinfo

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/ir"
)

// Update repairs the nest after any change to the CFG, given the updated tree and what its Update
// returned. It returns the loops that it found anew, outer ones first. Loops that are gone are marked
// [Loop.IsDeleted]; all others keep their identity.
//
// The cost follows the region that reaches the ends of the changed edges from their common dominator.
func (li *Info) Update(dom *domtree.Tree, change domtree.Change) []*Loop {
	if len(change.Sources) == 0 {
		return nil
	}
	// The region has one entry, root, and leads to the same blocks as before the edit. So no cycle and
	// no dominance among the blocks outside it has changed.
	var root *ir.Block
	for _, b := range change.Sources {
		root = dom.CommonDominator(root, b)
	}
	for _, b := range change.Targets {
		root = dom.CommonDominator(root, dom.IDom(b))
	}

	li.startMarking()
	var region []*ir.Block
	add := func(b *ir.Block) {
		if b != root && dom.Reachable(b) && li.mark(b) {
			region = append(region, b)
		}
	}
	for _, b := range change.Sources {
		add(b)
	}
	for _, b := range change.Targets {
		add(b)
	}
	for i := 0; i < len(region); i++ {
		for p := range region[i].Preds() {
			add(p)
		}
	}
	slices.SortFunc(region, dom.Compare)
	return li.discover(dom, region, change.Dead, li.orTop(li.LoopOf(root)))
}

// search is a loop's state during discover.
type search struct {
	stamp  uint32 // equal to Info.stamp if the loop was found in the region
	parent *Loop
	outer  *Loop // towards the outermost loop found so far around this one, as in union-find
}

func (l *Loop) outermostFound() *Loop {
	for l.search.outer != l {
		l.search.outer = l.search.outer.search.outer
		l = l.search.outer
	}
	return l
}

// discover assigns the blocks of a region to loops. They are marked and in preorder of the tree, and
// are entered from one block, whose innermost loop is outer.
func (li *Info) discover(dom *domtree.Tree, region, dead []*ir.Block, outer *Loop) (added []*Loop) {
	var old []*Loop // in the order of their headers
	for _, blocks := range [...][]*ir.Block{dead, region} {
		for _, b := range blocks {
			if li.IsHeader(b) {
				old = append(old, li.LoopOf(b))
			}
			li.SetLoop(b, nil)
		}
	}

	var stack []*ir.Block
	unmatched := old
	for _, header := range slices.Backward(region) {
		var l *Loop
		if n := len(unmatched) - 1; n >= 0 && unmatched[n].header == header {
			l, unmatched = unmatched[n], unmatched[:n]
		}
		for p := range header.Preds() {
			if dom.Reachable(p) && dom.Dominates(header, p) {
				stack = append(stack, p)
			}
		}
		if len(stack) == 0 {
			continue
		}
		if l == nil {
			l = li.newLoop(header)
			added = append(added, l)
		}
		l.search = search{stamp: li.stamp, outer: l}
		li.entries[header.ID()].loop = l
		stack = li.claim(l, stack)
	}
	if outer != &li.top {
		li.claimForOuterLoops(region, outer)
	}

	for _, b := range region {
		if l := li.LoopOf(b); l != nil {
			l.link(b)
			if l.header == b {
				l.attach(li.orTop(l.search.parent))
			}
		}
	}
	for _, l := range old {
		if l.search.stamp != li.stamp {
			l.retire()
		}
	}
	slices.Reverse(added)
	return added
}

// claim gives l the unclaimed blocks and loops of the region that lead to those on the stack. It
// returns the emptied stack.
func (li *Info) claim(l *Loop, stack []*ir.Block) []*ir.Block {
	for len(stack) > 0 {
		b := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !li.marked(b) {
			continue
		}
		switch e := &li.entries[b.ID()]; {
		case e.loop == nil:
			e.loop = l
		case e.loop.search.stamp != li.stamp:
			continue
		default:
			inner := e.loop.outermostFound()
			if inner == l || inner.search.parent != nil {
				continue
			}
			inner.search.parent = l
			if l.search.stamp == li.stamp {
				inner.search.outer = l
			}
			b = inner.header
		}
		stack = slices.AppendSeq(stack, b.Preds())
	}
	return stack
}

// claimForOuterLoops gives what is left of the region to the loops around it: each part belongs to the
// innermost of them that it has a way into.
func (li *Info) claimForOuterLoops(region []*ir.Block, outer *Loop) {
	type way struct {
		from *ir.Block
		into *Loop
	}
	var ways []way
	for _, b := range region {
		for s := range b.Succs() {
			if li.marked(s) {
				continue
			}
			if into := Common(outer, li.LoopOf(s)); into != nil {
				ways = append(ways, way{b, into})
			}
		}
	}
	slices.SortStableFunc(ways, func(a, b way) int { return int(b.into.depth - a.into.depth) })
	var stack []*ir.Block
	for _, w := range ways {
		stack = li.claim(w.into, append(stack, w.from))
	}
}

// Recompute finds the loops of the whole function anew, for a caller that has no [domtree.Change]. Like
// [Info.Update], it keeps the identity of loops and returns the new ones.
func (li *Info) Recompute(dom *domtree.Tree) []*Loop {
	var dead []*ir.Block
	for _, e := range li.entries {
		if e.block != nil && !dom.Reachable(e.block) {
			dead = append(dead, e.block)
		}
	}
	region := slices.AppendSeq(make([]*ir.Block, 0, li.fn.NumBlocks()), dom.Preorder(dom.Root()))
	li.startMarking()
	for _, b := range region {
		li.mark(b)
	}
	return li.discover(dom, region, dead, &li.top)
}
