package domtree

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// A Frontier holds the dominance frontier of each block: the blocks where its dominance ends, as it
// dominates one of their predecessors but does not strictly dominate them.
//
// It belongs to a tree. An update of the tree marks the entries that it may have changed, and each is
// rebuilt from its children's when it is next read.
type Frontier struct {
	t       *Tree
	entries []frontierEntry // by block ID
	stack   []int32
	scratch []*ir.Block
}

type frontierEntry struct {
	blocks []*ir.Block
	valid  bool
}

// Frontier returns the dominance frontier. The first call computes it, and updates of the tree keep it
// right from then on.
func (t *Tree) Frontier() *Frontier {
	if t.frontier == nil {
		t.frontier = &Frontier{t: t}
		if t.spare != nil {
			t.frontier.entries, t.spare.frontier = t.spare.frontier, nil
		}
		if t.root != none {
			t.frontier.Of(t.Root())
		}
	}
	return t.frontier
}

// CachedFrontier returns the frontier if [Tree.Frontier] has computed it, or else nil.
func (t *Tree) CachedFrontier() *Frontier { return t.frontier }

// Of returns the frontier of b, ordered by block ID. The caller must not change the slice.
func (f *Frontier) Of(b *ir.Block) []*ir.Block {
	if !f.t.Reachable(b) {
		return nil
	}
	f.grow()
	if !f.entries[id(b)].valid {
		outdated := append(f.stack[:0], id(b))
		for i := 0; i < len(outdated); i++ {
			for c := range f.t.children(outdated[i]) {
				if !f.entries[c].valid {
					outdated = append(outdated, c)
				}
			}
		}
		for _, v := range slices.Backward(outdated) {
			f.rebuild(v)
		}
		f.stack = outdated
	}
	return f.entries[id(b)].blocks
}

// Set gives the frontier of a block that [Tree.AddBlock] added, as a cloner does by mapping that of
// the original. It takes the caller's word until the next [Tree.Update].
func (f *Frontier) Set(b *ir.Block, frontier []*ir.Block) {
	f.grow()
	f.store(id(b), append(f.scratch[:0], frontier...))
}

func (f *Frontier) grow() {
	if more := len(f.t.nodes) - len(f.entries); more > 0 {
		f.entries = append(f.entries, make([]frontierEntry, more)...)
	}
}

// rebuild computes the entry of v from its successors and the valid entries of its children.
func (f *Frontier) rebuild(v int32) {
	t := f.t
	t.stamp++
	found := f.scratch[:0]
	consider := func(b *ir.Block) {
		if t.Reachable(b) && (id(b) == v || !t.covers(v, id(b))) && t.mark(id(b)) {
			found = append(found, b)
		}
	}
	for s := range t.nodes[v].block.Succs() {
		consider(s)
	}
	var below []*ir.Block
	for c := range t.children(v) {
		for _, b := range f.entries[c].blocks {
			consider(b)
		}
		if len(f.entries[c].blocks) == len(found) {
			below = f.entries[c].blocks
		}
	}
	f.entries[v].blocks = below
	f.store(v, found)
}

// store copies blocks, which is scratch memory, unless the entry holds the same already. Entries are
// never changed in place, so a chain of blocks with one frontier shares one slice.
func (f *Frontier) store(v int32, blocks []*ir.Block) {
	slices.SortFunc(blocks, func(a, b *ir.Block) int { return int(id(a) - id(b)) })
	f.scratch = blocks
	e := &f.entries[v]
	e.valid = true
	if distinct := slices.Compact(blocks); !slices.Equal(distinct, e.blocks) {
		e.blocks = slices.Clip(slices.Clone(distinct))
	}
}

// The invalidating methods do nothing on a nil Frontier.

func (f *Frontier) invalidate(v int32) {
	if f != nil && int(v) < len(f.entries) {
		f.entries[v].valid = false
	}
}

// invalidateAbove marks the ancestors of v whose frontier an edge from below v to target belongs to.
func (f *Frontier) invalidateAbove(v, target int32) {
	if f == nil {
		return
	}
	for t := f.t; v != none && (v == target || !t.covers(v, target)); v = t.nodes[v].parent {
		f.invalidate(v)
	}
}
