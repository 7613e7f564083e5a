// Package domtree computes dominator trees and dominance frontiers, and keeps them up to date.
//
// Block a dominates block b if every path from the entry to b goes through a. As no path reaches an
// unreachable block, every block dominates it, and it dominates no reachable one.
//
// Dominance queries take constant time, also between updates. After changing terminators, pass the
// changed blocks to [Tree.Update]: it repairs the tree and the cached frontier at a cost that follows
// the edited region, whatever hangs below it. Package cfgedit does so for loop info in the same call.
package domtree

import (
	"cmp"
	"iter"
	"slices"

	"github.com/loopopt/loopopt/internal/grow"
	"github.com/loopopt/loopopt/internal/idom"
	"github.com/loopopt/loopopt/ir"
)

const none = idom.None

// A Tree is the dominator tree of the reachable blocks of one function.
type Tree struct {
	fn       *ir.Function
	root     int32
	nodes    []node // by block ID
	tour     tour
	edges    []int32 // the successors that each block had when the tree last saw it
	pending  []int32 // blocks placed by hand since the last Update
	stamp    uint32
	frontier *Frontier
	spare    *tables // where the memory came from
}

type node struct {
	block       *ir.Block // nil for a block that is not in the tree
	parent      int32
	first, size int32  // the block's part of Tree.edges
	stamp       uint32 // equal to Tree.stamp while index is in use
	index       int32  // scratch for one update
}

func id(b *ir.Block) int32 { return int32(b.ID()) }

// New computes the dominator tree of f. The tree of a declaration is empty.
func New(f *ir.Function) *Tree {
	t := &Tree{fn: f, root: none}
	if f.Entry() == nil {
		return t
	}
	t.root = id(f.Entry())
	t.takeTables()
	t.grow()
	w := newWork(t)
	defer w.release()

	w.solver.Reset(len(t.nodes))
	t.edges = slices.Grow(t.edges, 2*f.NumBlocks())
	for b := range f.Blocks() {
		t.nodes[id(b)].block = b
		t.recordSuccs(id(b))
		for _, s := range t.recordedSuccs(id(b)) {
			w.solver.AddEdge(id(b), s)
		}
	}
	for v, parent := range w.solver.Solve(t.root) {
		if parent == none && int32(v) != t.root {
			t.nodes[v] = node{}
		}
		t.nodes[v].parent = parent
	}
	// Children follow in reverse postorder, so that a walk of the tree meets forward edges in order.
	t.tour.start(t.root)
	for _, v := range slices.Backward(w.solver.Postorder()) {
		if v != t.root {
			last := t.tour[leave(t.nodes[v].parent)].prev
			t.tour.link(last, enter(v))
			t.tour.link(enter(v), leave(v))
		}
	}
	t.tour.spread(enter(t.root), 2*len(w.solver.Postorder()), 0, labelSpace)
	return t
}

// grow makes room for the blocks that were created since the last call.
func (t *Tree) grow() {
	if more := t.fn.BlockIDLimit() - len(t.nodes); more > 0 {
		t.nodes, t.tour = grow.Zeros(t.nodes, more), grow.Zeros(t.tour, 2*more)
	}
}

func (t *Tree) has(v int32) bool { return int(v) < len(t.nodes) && t.nodes[v].block != nil }

// covers reports whether a dominates b. Both are in the tree.
func (t *Tree) covers(a, b int32) bool {
	at := t.tour[enter(b)].label
	return t.tour[enter(a)].label <= at && at < t.tour[leave(a)].label
}

// common returns the nearest common ancestor, in as many steps as the nearer node needs to reach it.
func (t *Tree) common(a, b int32) int32 {
	for up, other := a, b; ; up, other = t.nodes[up].parent, t.nodes[other].parent {
		if t.covers(up, b) {
			return up
		}
		if t.covers(other, a) {
			return other
		}
	}
}

func (t *Tree) children(v int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for at := t.tour[enter(v)].next; at != leave(v); at = t.tour[leave(owner(at))].next {
			if !yield(owner(at)) {
				return
			}
		}
	}
}

func (t *Tree) recordedSuccs(v int32) []int32 {
	n := &t.nodes[v]
	return t.edges[n.first : n.first+n.size]
}

func (t *Tree) recordSuccs(v int32) {
	n := &t.nodes[v]
	size := int32(n.block.NumSuccs())
	if size > n.size {
		n.first = int32(len(t.edges))
		t.edges = grow.Zeros(t.edges, int(size))
	}
	n.size = size
	for i := range size {
		t.edges[n.first+i] = id(n.block.Succ(int(i)))
	}
}

// Func returns the function that the tree describes.
func (t *Tree) Func() *ir.Function { return t.fn }

// Root returns the entry block, or nil for a declaration.
func (t *Tree) Root() *ir.Block {
	if t.root == none {
		return nil
	}
	return t.nodes[t.root].block
}

// Reachable reports whether a path leads from the entry to b, which is to say that b is in the tree.
func (t *Tree) Reachable(b *ir.Block) bool { return t.has(id(b)) }

// IDom returns the immediate dominator of b, or nil for the entry and for unreachable blocks.
func (t *Tree) IDom(b *ir.Block) *ir.Block {
	if !t.Reachable(b) || id(b) == t.root {
		return nil
	}
	return t.nodes[t.nodes[id(b)].parent].block
}

// Dominates reports whether a dominates b. A block dominates itself.
func (t *Tree) Dominates(a, b *ir.Block) bool {
	return !t.Reachable(b) || t.Reachable(a) && t.covers(id(a), id(b))
}

// StrictlyDominates reports whether a dominates b and is another block.
func (t *Tree) StrictlyDominates(a, b *ir.Block) bool { return a != b && t.Dominates(a, b) }

// CommonDominator returns the nearest block that dominates both a and b. If one of them is nil or
// unreachable it returns the other, so that a set of blocks can be folded starting from nil.
func (t *Tree) CommonDominator(a, b *ir.Block) *ir.Block {
	switch {
	case b == nil:
		return a
	case a == nil || !t.Reachable(a):
		return b
	case !t.Reachable(b):
		return a
	}
	return t.nodes[t.common(id(a), id(b))].block
}

// Compare orders two reachable blocks as [Tree.Preorder] does: dominators first.
func (t *Tree) Compare(a, b *ir.Block) int {
	return cmp.Compare(t.tour[enter(id(a))].label, t.tour[enter(id(b))].label)
}

// Children yields the blocks that b immediately dominates. The tree must not change meanwhile.
func (t *Tree) Children(b *ir.Block) iter.Seq[*ir.Block] {
	return func(yield func(*ir.Block) bool) {
		if !t.Reachable(b) {
			return
		}
		for c := range t.children(id(b)) {
			if !yield(t.nodes[c].block) {
				return
			}
		}
	}
}

// Walk yields each block that top dominates twice: with true before the blocks it dominates, and with
// false after them. The tree must not change meanwhile.
func (t *Tree) Walk(top *ir.Block) iter.Seq2[*ir.Block, bool] {
	return func(yield func(*ir.Block, bool) bool) {
		if top == nil || !t.Reachable(top) {
			return
		}
		for at := enter(id(top)); ; at = t.tour[at].next {
			if !yield(t.nodes[owner(at)].block, at == enter(owner(at))) || at == leave(id(top)) {
				return
			}
		}
	}
}

// Preorder yields the blocks that top dominates, each before those that it dominates itself.
func (t *Tree) Preorder(top *ir.Block) iter.Seq[*ir.Block] { return t.half(top, true) }

// Postorder yields the blocks that top dominates, each after those that it dominates itself.
func (t *Tree) Postorder(top *ir.Block) iter.Seq[*ir.Block] { return t.half(top, false) }

func (t *Tree) half(top *ir.Block, want bool) iter.Seq[*ir.Block] {
	return func(yield func(*ir.Block) bool) {
		for b, entering := range t.Walk(top) {
			if entering == want && !yield(b) {
				return
			}
		}
	}
}
