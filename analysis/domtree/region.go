package domtree

import (
	"cmp"
	"slices"
	"sort"
	"sync"

	"github.com/loopopt/loopopt/internal/idom"
	"github.com/loopopt/loopopt/ir"
)

// work is the state of one computation or update.
//
// An update looks at a region: a root, the open members, whose edges or children may change, and the
// other children of those. No edge inside the subtree of such a closed member has changed, and none
// enters it from outside, so the subtree moves as a whole and is never walked.
type work struct {
	t       *Tree
	solver  idom.Solver
	members []member // the root, the other open members, then the closed ones in tour order
	open    int32    // how many members are open
	sources []*ir.Block
	fresh   []*ir.Block
	deeper  []int32 // further nodes to open
	dead    []int32
	lost    []int32
	run     []int32
	stack   []int32
}

type member struct {
	block *ir.Block
	fresh bool // not in the tree before
	// The shape to be, as indices of members. A member without a parent is the root or is dead.
	parent, firstChild, lastChild, sibling int32
	placed                                 bool
	absorbs                                bool // a closed member that the solver gave children
	anchored                               bool // a closed member whose tokens stay where they are
}

var workPool = sync.Pool{New: func() any { return new(work) }}

func newWork(t *Tree) *work {
	w := workPool.Get().(*work)
	w.t = t
	return w
}

func (w *work) release() {
	clear(w.members)
	clear(w.sources)
	clear(w.fresh)
	w.t, w.members, w.sources, w.fresh = nil, w.members[:0], w.sources[:0], w.fresh[:0]
	workPool.Put(w)
}

// mark reports whether this is the first call for v since Tree.stamp was raised.
func (t *Tree) mark(v int32) bool {
	first := !t.marked(v)
	t.nodes[v].stamp = t.stamp
	return first
}

func (t *Tree) marked(v int32) bool { return t.nodes[v].stamp == t.stamp }

// begin starts a region under root.
func (w *work) begin(root int32) {
	w.t.stamp++
	w.members = w.members[:0]
	w.add(w.t.nodes[root].block)
}

func (w *work) add(b *ir.Block) {
	w.t.mark(id(b))
	w.t.nodes[id(b)].index = int32(len(w.members))
	w.members = append(w.members, member{block: b, fresh: !w.t.has(id(b)), parent: none, firstChild: none, sibling: none})
}

// openPath opens v, which the root dominates, and its ancestors up to the root.
func (w *work) openPath(v int32) {
	for ; !w.t.marked(v); v = w.t.nodes[v].parent {
		w.add(w.t.nodes[v].block)
	}
}

// closeRegion adds the closed members.
func (w *work) closeRegion() {
	t := w.t
	w.open = int32(len(w.members))
	for i := range w.open {
		if w.members[i].fresh {
			continue
		}
		for c := range t.children(id(w.members[i].block)) {
			if !t.marked(c) {
				w.add(t.nodes[c].block)
			}
		}
	}
	closed := w.members[w.open:]
	slices.SortFunc(closed, func(a, b member) int { return cmp.Compare(w.label(a), w.label(b)) })
	for i, m := range closed {
		t.nodes[id(m.block)].index = w.open + int32(i)
	}
}

func (w *work) label(m member) uint64 { return w.t.tour[enter(id(m.block))].label }

// closedAbove returns the closed member that dominates v, or none.
func (w *work) closedAbove(v int32) int32 {
	if !w.t.has(v) {
		return none
	}
	closed, at := w.members[w.open:], w.t.tour[enter(v)].label
	i := sort.Search(len(closed), func(i int) bool { return w.label(closed[i]) > at }) - 1
	if i < 0 || !w.t.covers(id(closed[i].block), v) {
		return none
	}
	return w.open + int32(i)
}

// reshape rebuilds the region's part of the tour from the members' parents. Dead members drop out.
func (w *work) reshape() {
	t := w.t
	w.orderChildren()
	w.anchor()
	for i := int32(1); int(i) < len(w.members); i++ {
		m := &w.members[i]
		switch v := id(m.block); {
		case m.fresh || m.anchored:
		case i < w.open:
			t.tour.cut(enter(v), enter(v))
			t.tour.cut(leave(v), leave(v))
		default:
			t.tour.cut(enter(v), leave(v))
		}
	}

	// Only anchored subtrees are left under the root. Put the other tokens back between them.
	after, run := enter(id(w.members[0].block)), w.run[:0]
	for i := w.members[0].firstChild; i != none; {
		m := &w.members[i]
		v := id(m.block)
		t.nodes[v].block, t.nodes[v].parent = m.block, id(w.members[m.parent].block)
		switch {
		case m.anchored:
			t.tour.insert(after, run...)
			after, run = leave(v), run[:0]
		case i >= w.open:
			for at := enter(v); at != leave(v); at = t.tour[at].next {
				run = append(run, at)
			}
			run = append(run, leave(v))
		case m.firstChild != none:
			run = append(run, enter(v))
			i = m.firstChild
			continue
		default:
			run = append(run, enter(v), leave(v))
		}
		for m.sibling == none && m.parent != 0 {
			m = &w.members[m.parent]
			run = append(run, leave(id(m.block)))
		}
		i = m.sibling
	}
	t.tour.insert(after, run...)
	w.run = run
}

// orderChildren links the members to their parents such that closed subtrees keep their order where
// the new shape allows it.
func (w *work) orderChildren() {
	place := func(i int32) {
		for m := &w.members[i]; m.parent != none && !m.placed; m = &w.members[i] {
			m.placed = true
			parent := &w.members[m.parent]
			if parent.firstChild == none {
				parent.firstChild = i
			} else {
				w.members[parent.lastChild].sibling = i
			}
			parent.lastChild, i = i, m.parent
		}
	}
	for i := w.open; int(i) < len(w.members); i++ {
		if w.hasSubtree(i) {
			place(i)
		}
	}
	for i := range w.members {
		place(int32(i))
	}
}

func (w *work) hasSubtree(i int32) bool {
	v := id(w.members[i].block)
	return i >= w.open && w.t.tour[enter(v)].next != leave(v)
}

// anchor picks the closed subtrees that need no new labels: all if they keep their order, or else the
// largest.
func (w *work) anchor() {
	subtrees := w.stack[:0]
	for i := int32(0); ; {
		m := &w.members[i]
		if w.hasSubtree(i) {
			subtrees = append(subtrees, i)
		}
		if m.firstChild != none {
			i = m.firstChild
			continue
		}
		for m.sibling == none && m.parent != none {
			m = &w.members[m.parent]
		}
		if i = m.sibling; i == none {
			break
		}
	}
	w.stack = subtrees
	if !slices.IsSorted(subtrees) {
		subtrees = w.largest(subtrees)
	}
	for _, i := range subtrees {
		w.members[i].anchored = true
	}
}

// largest walks the subtrees in step until one is left, and so never walks that one to its end.
func (w *work) largest(subtrees []int32) []int32 {
	at := w.run[:0]
	for _, i := range subtrees {
		at = append(at, enter(id(w.members[i].block)))
	}
	w.run = at
	for n := len(subtrees); ; {
		for k := n - 1; k >= 0; k-- {
			if n == 1 {
				return subtrees[:1]
			}
			if at[k] = w.t.tour[at[k]].next; at[k] == leave(id(w.members[subtrees[k]].block)) {
				n--
				at[k], subtrees[k] = at[n], subtrees[n]
			}
		}
	}
}
