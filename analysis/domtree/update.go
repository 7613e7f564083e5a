package domtree

import "github.com/loopopt/loopopt/ir"

// A Change says what [Tree.Update] found, for analyses that follow the tree.
type Change struct {
	// Sources are the reachable blocks that have other successors than before, or are new.
	Sources []*ir.Block
	// Targets are the reachable blocks that were a successor of one of the rewired, new or dead blocks
	// before the edit or are so after it, but not both.
	Targets []*ir.Block
	// Dead are the blocks that can no longer be reached, whether or not they were erased already.
	Dead []*ir.Block
}

// Update repairs the tree and the cached frontier after any change to the CFG.
//
// The arguments must include each block that was reachable before, still is, and has other successors
// now. More do no harm, so a transform may pass all blocks that it might have touched. New blocks and
// blocks that became unreachable are found without being named. The entry block must stay the entry.
//
// The cost follows the paths in the tree between the ends of the changed edges, and the children of
// the blocks on them. What those children dominate is not visited.
func (t *Tree) Update(rewired ...*ir.Block) Change {
	t.grow()
	w := newWork(t)
	defer w.release()
	w.findSources(rewired)
	if len(w.sources) == 0 {
		return Change{}
	}
	w.findFresh()
	root := w.firstRoot()
	w.deeper = w.deeper[:0]
	for w.solve(root); ; w.solve(root) {
		if wider := w.widen(root); wider != root {
			root = wider
		} else if !w.deepen() {
			break
		}
	}

	w.reshape()
	for _, m := range w.members[:w.open] {
		t.frontier.invalidate(id(m.block))
	}
	change := w.commit()
	for _, target := range change.Targets {
		t.frontier.invalidateAbove(root, id(target))
	}
	return change
}

func (w *work) findSources(rewired []*ir.Block) {
	t := w.t
	t.stamp++
	add := func(b *ir.Block) {
		if t.Reachable(b) && t.mark(id(b)) {
			w.sources = append(w.sources, b)
		}
	}
	for _, v := range t.pending {
		if t.has(v) {
			add(t.nodes[v].block)
			for p := range t.nodes[v].block.Preds() {
				add(p)
			}
		}
	}
	t.pending = t.pending[:0]
	for _, b := range rewired {
		if t.Reachable(b) && !t.marked(id(b)) && !t.current(b) {
			add(b)
		}
	}
}

// current reports whether b has the successors that the tree knows of.
func (t *Tree) current(b *ir.Block) bool {
	known := t.recordedSuccs(id(b))
	if len(known) != b.NumSuccs() {
		return false
	}
	for i, s := range known {
		if s != id(b.Succ(i)) {
			return false
		}
	}
	return true
}

// findFresh finds the blocks outside the tree that the sources lead to.
func (w *work) findFresh() {
	visit := func(b *ir.Block) {
		for s := range b.Succs() {
			if !w.t.Reachable(s) && w.t.mark(id(s)) {
				w.fresh = append(w.fresh, s)
			}
		}
	}
	for _, b := range w.sources {
		visit(b)
	}
	for i := 0; i < len(w.fresh); i++ {
		visit(w.fresh[i])
	}
}

// changed yields the sources and the fresh blocks.
func (w *work) changed(yield func(*ir.Block) bool) {
	for _, list := range [...][]*ir.Block{w.sources, w.fresh} {
		for _, b := range list {
			if !yield(b) {
				return
			}
		}
	}
}

// firstRoot returns a block that dominates the sources, and outside whose subtree no new edge has any
// effect. An edge has none on a target whose immediate dominator dominates the edge's source.
func (w *work) firstRoot() int32 {
	t := w.t
	root := id(w.sources[0])
	raise := func(v int32) {
		for !t.covers(root, v) {
			root = t.nodes[root].parent
		}
	}
	for _, b := range w.sources {
		raise(id(b))
	}
	for b := range w.changed {
		for s := range b.Succs() {
			if t.Reachable(s) && id(s) != t.root && !t.covers(t.nodes[id(s)].parent, root) {
				raise(t.nodes[id(s)].parent)
			}
		}
	}
	return root
}

// solve finds the new parents of the members of the region under root, and the dead blocks.
func (w *work) solve(root int32) {
	t := w.t
	w.begin(root)
	for _, b := range w.sources {
		w.openPath(id(b))
	}
	for b := range w.changed {
		for s := range b.Succs() {
			if t.Reachable(s) && id(s) != root && t.covers(root, id(s)) {
				w.openPath(t.nodes[id(s)].parent)
			}
		}
	}
	for _, v := range w.deeper {
		w.openPath(v)
	}
	for _, b := range w.fresh {
		w.add(b)
	}
	w.closeRegion()

	w.solver.Reset(len(w.members))
	for i, m := range w.members {
		if int32(i) < w.open {
			for s := range m.block.Succs() {
				if t.marked(id(s)) {
					w.solver.AddEdge(int32(i), t.nodes[id(s)].index)
				}
			}
		}
		if i == 0 || m.fresh {
			continue
		}
		for p := range m.block.Preds() {
			if from := w.closedAbove(id(p)); from != none {
				w.solver.AddEdge(from, int32(i))
			}
		}
	}

	w.dead = w.dead[:0]
	for i, parent := range w.solver.Solve(0) {
		m := &w.members[i]
		switch m.parent = parent; {
		case i == 0 || parent != none || m.fresh:
		case int32(i) < w.open:
			w.dead = append(w.dead, id(m.block))
		default:
			for b := range t.Preorder(m.block) {
				w.dead = append(w.dead, id(b))
			}
		}
	}
}

// deepen reports whether a closed member has come to dominate another member. The immediate dominator
// is then somewhere in its subtree, so the next solve opens the paths to the edges that leave that.
func (w *work) deepen() bool {
	found := false
	for _, m := range w.members {
		if m.parent >= w.open {
			w.members[m.parent].absorbs, found = true, true
		}
	}
	if !found {
		return false
	}
	for i, m := range w.members {
		if m.parent == none {
			continue
		}
		for p := range m.block.Preds() {
			if from := w.closedAbove(id(p)); from != none && from != int32(i) && w.members[from].absorbs {
				w.deeper = append(w.deeper, id(p))
			}
		}
	}
	return true
}

// widen returns a higher root if the subtree of root lost its last edge to some block outside it.
func (w *work) widen(root int32) int32 {
	t := w.t
	w.lost = w.lost[:0]
	for _, b := range w.sources {
		w.lost = append(w.lost, t.recordedSuccs(id(b))...)
	}
	for _, v := range w.dead {
		w.lost = append(w.lost, t.recordedSuccs(v)...)
	}
	t.stamp++
	for i, m := range w.members[:w.open] {
		if i == 0 || m.parent != none {
			for s := range m.block.Succs() {
				t.mark(id(s))
			}
		}
	}
	wider := root
	for _, v := range w.lost {
		if t.has(v) && !t.marked(v) && !t.covers(root, v) && !t.covers(v, root) {
			wider = t.common(wider, t.nodes[v].parent)
		}
	}
	return wider
}

// commit forgets the dead blocks, records the new edges and describes the change.
func (w *work) commit() Change {
	t := w.t
	var c Change
	for _, v := range w.dead {
		c.Dead = append(c.Dead, t.nodes[v].block)
		t.nodes[v] = node{}
	}
	const before, after = 1, 2
	t.stamp++
	targets := w.stack[:0]
	note := func(v, when int32) {
		if t.mark(v) {
			t.nodes[v].index = 0
			targets = append(targets, v)
		}
		t.nodes[v].index |= when
	}
	for _, v := range w.lost {
		note(v, before)
	}
	c.Sources = make([]*ir.Block, 0, len(w.sources)+len(w.fresh))
	for b := range w.changed {
		if t.Reachable(b) {
			c.Sources = append(c.Sources, b)
			t.recordSuccs(id(b))
			for _, s := range t.recordedSuccs(id(b)) {
				note(s, after)
			}
		}
	}
	for _, v := range targets {
		if t.has(v) && t.nodes[v].index != before|after {
			c.Targets = append(c.Targets, t.nodes[v].block)
		}
	}
	w.stack = targets
	return c
}
