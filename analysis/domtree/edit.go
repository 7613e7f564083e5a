package domtree

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// AddBlock puts the new block b into the tree as a leaf under idom. It need not be wired up yet.
//
// AddBlock takes the caller's word for the shape of the tree. The next [Tree.Update] examines b and idom,
// so it may follow to finish an edit. Other blocks whose successors changed must still be named to it.
func (t *Tree) AddBlock(b, idom *ir.Block) {
	if t.Reachable(b) || !t.Reachable(idom) {
		panic("domtree: AddBlock needs a block outside the tree and a dominator inside it")
	}
	t.addLeaf(b, id(idom))
	t.pending = append(t.pending, id(b), id(idom))
}

func (t *Tree) addNode(b *ir.Block, parent int32) int32 {
	t.grow()
	t.nodes[id(b)] = node{block: b, parent: parent}
	t.frontier.invalidate(id(b))
	return id(b)
}

func (t *Tree) addLeaf(b *ir.Block, parent int32) {
	v := t.addNode(b, parent)
	t.tour.insert(t.tour[leave(parent)].prev, enter(v), leave(v))
}

func (t *Tree) dissolve(v int32) {
	for c := range t.children(v) {
		t.nodes[c].parent = t.nodes[v].parent
	}
	t.tour.cut(enter(v), enter(v))
	t.tour.cut(leave(v), leave(v))
	t.nodes[v] = node{}
}

// inheritPending keeps the next Update looking at edges that passed from a hand-placed block to v.
func (t *Tree) inheritPending(v int32) {
	if len(t.pending) > 0 {
		t.pending = append(t.pending, v)
	}
}

// BlockSplit is a shortcut for [Tree.Update] when the new block tail took over the terminator of head,
// and head now branches to tail alone.
func (t *Tree) BlockSplit(head, tail *ir.Block) {
	if !t.Reachable(head) {
		return
	}
	h := id(head)
	v := t.addNode(tail, h)
	for c := range t.children(h) {
		t.nodes[c].parent = v
	}
	t.tour.insert(enter(h), enter(v))
	t.tour.insert(t.tour[leave(h)].prev, leave(v))
	t.nodes[v].first, t.nodes[v].size = t.nodes[h].first, t.nodes[h].size
	t.nodes[h].size = 0
	t.recordSuccs(h)
	t.inheritPending(v)
}

// BlockMerged is a shortcut for [Tree.Update] when b was folded into its only predecessor, of which it
// was the only successor.
func (t *Tree) BlockMerged(b *ir.Block) {
	if !t.Reachable(b) {
		return
	}
	n := t.nodes[id(b)]
	t.nodes[n.parent].first, t.nodes[n.parent].size = n.first, n.size
	t.dissolve(id(b))
	t.inheritPending(n.parent)
}

// BlockInserted is a shortcut for [Tree.Update] when the new block b, which has one successor, took
// over some edges into that successor. Its cost does not depend on the other edges of the blocks around.
func (t *Tree) BlockInserted(b *ir.Block) {
	succ := b.Succ(0)
	parent := none
	for p := range b.Preds() {
		switch {
		case !t.Reachable(p):
		case parent == none:
			parent = id(p)
		default:
			parent = t.common(parent, id(p))
		}
	}
	if parent == none {
		return
	}
	v, s := id(b), id(succ)
	if t.onlyEntry(b, succ) {
		t.addNode(b, parent)
		t.nodes[s].parent = v
		t.tour.insert(t.tour[enter(s)].prev, enter(v))
		t.tour.insert(leave(s), leave(v))
	} else {
		t.addLeaf(b, parent)
	}
	t.recordSuccs(v)
	t.inheritPending(v)

	t.stamp++
	t.mark(parent)
	for edge := range b.Uses() {
		p := edge.User().Block()
		if p == nil || !t.Reachable(p) {
			continue
		}
		known := t.recordedSuccs(id(p))
		if i := edge.Index() / 2; edge.User().Op() == ir.OpSwitch && i < len(known) {
			known = known[i : i+1]
		}
		if i := slices.Index(known, s); i >= 0 {
			known[i] = v
		} else {
			t.pending = append(t.pending, id(p))
		}
		for up := id(p); t.frontier != nil && t.mark(up); up = t.nodes[up].parent {
			t.frontier.invalidate(up)
		}
	}
}

// onlyEntry reports whether the edges into to, but for those from the block from, are all back edges.
func (t *Tree) onlyEntry(from, to *ir.Block) bool {
	for p := range to.Preds() {
		if p != from && !t.Dominates(to, p) {
			return false
		}
	}
	return true
}
