package domtree

import (
	"iter"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"

	"github.com/loopopt/loopopt/ir"
)

// Node is a block as a node of a gonum graph.
type Node struct{ Block *ir.Block }

// ID returns the block's ID.
func (n Node) ID() int64 { return int64(n.Block.ID()) }

// CFG returns the blocks and edges of f for gonum's algorithms. Nodes are of type [Node] and come in
// the function's order, successors in their terminator's; parallel edges count as one. The view is
// good until blocks are added or erased.
func CFG(f *ir.Function) graph.Directed {
	return newView(f, f.Blocks(), (*ir.Block).Succs, (*ir.Block).Preds)
}

// Directed returns the tree for gonum's algorithms, with an edge from each block to those that it
// immediately dominates. Nodes are of type [Node] and come in preorder. The view is good until the tree
// changes.
func (t *Tree) Directed() graph.Directed {
	parent := func(b *ir.Block) iter.Seq[*ir.Block] {
		return func(yield func(*ir.Block) bool) {
			if p := t.IDom(b); p != nil {
				yield(p)
			}
		}
	}
	return newView(t.fn, t.Preorder(t.Root()), t.Children, parent)
}

type neighbours func(*ir.Block) iter.Seq[*ir.Block]

type view struct {
	all      iter.Seq[*ir.Block]
	byID     []*ir.Block
	from, to neighbours
}

func newView(f *ir.Function, all iter.Seq[*ir.Block], from, to neighbours) view {
	v := view{all, make([]*ir.Block, f.BlockIDLimit()), from, to}
	for b := range all {
		v.byID[b.ID()] = b
	}
	return v
}

func (v view) Node(id int64) graph.Node {
	if id < 0 || id >= int64(len(v.byID)) || v.byID[id] == nil {
		return nil
	}
	return Node{v.byID[id]}
}

func (v view) Nodes() graph.Nodes        { return distinct(v.all) }
func (v view) From(id int64) graph.Nodes { return v.around(id, v.from) }
func (v view) To(id int64) graph.Nodes   { return v.around(id, v.to) }

func (v view) around(id int64, of neighbours) graph.Nodes {
	if v.Node(id) == nil {
		return graph.Empty
	}
	return distinct(of(v.byID[id]))
}

func distinct(blocks iter.Seq[*ir.Block]) graph.Nodes {
	var nodes []graph.Node
	seen := map[*ir.Block]bool{}
	for b := range blocks {
		if !seen[b] {
			seen[b] = true
			nodes = append(nodes, Node{b})
		}
	}
	if len(nodes) == 0 {
		return graph.Empty
	}
	return iterator.NewOrderedNodes(nodes)
}

// HasEdgeFromTo searches both ends in step, so that the edges of a large switch are not each a scan of it.
func (v view) HasEdgeFromTo(from, to int64) bool {
	if v.Node(from) == nil || v.Node(to) == nil {
		return false
	}
	a, b := v.byID[from], v.byID[to]
	for limit := 4; ; limit *= 2 {
		if found, known := search(v.from(a), b, limit); known {
			return found
		}
		if found, known := search(v.to(b), a, limit); known {
			return found
		}
	}
}

func search(blocks iter.Seq[*ir.Block], want *ir.Block, limit int) (found, known bool) {
	for b := range blocks {
		if limit--; b == want || limit < 0 {
			return b == want, b == want
		}
	}
	return false, true
}

func (v view) HasEdgeBetween(a, b int64) bool { return v.HasEdgeFromTo(a, b) || v.HasEdgeFromTo(b, a) }

func (v view) Edge(from, to int64) graph.Edge {
	if !v.HasEdgeFromTo(from, to) {
		return nil
	}
	return graphEdge{v.Node(from), v.Node(to)}
}

type graphEdge struct{ from, to graph.Node }

func (e graphEdge) From() graph.Node         { return e.from }
func (e graphEdge) To() graph.Node           { return e.to }
func (e graphEdge) ReversedEdge() graph.Edge { return graphEdge{e.to, e.from} }
