package domtree

import "sync"

// tables is the memory of a tree that has been released.
type tables struct {
	nodes    []node
	tour     tour
	edges    []int32
	frontier []frontierEntry
}

var tablePool = sync.Pool{New: func() any { return new(tables) }}

func (t *Tree) takeTables() {
	t.spare = tablePool.Get().(*tables)
	t.nodes, t.tour, t.edges = t.spare.nodes, t.spare.tour, t.spare.edges
}

// Release hands the tree's memory to the next one. Neither the tree nor its frontier may be used afterwards.
// Calling it only saves time.
func (t *Tree) Release() {
	spare := t.spare
	if spare == nil {
		return
	}
	clear(t.nodes)
	spare.nodes, spare.tour, spare.edges = t.nodes[:0], t.tour[:0], t.edges[:0]
	if t.frontier != nil {
		clear(t.frontier.entries)
		spare.frontier, t.frontier.entries = t.frontier.entries[:0], nil
	}
	*t = Tree{}
	tablePool.Put(spare)
}
