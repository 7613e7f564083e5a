// Package idom finds the immediate dominators of a graph whose nodes are small integers.
//
// It is Lengauer and Tarjan's algorithm with path compression, which takes O(m log n) time on every
// graph. All walks use explicit stacks, and a Solver keeps its buffers from one graph to the next.
package idom

import (
	"slices"

	"github.com/loopopt/loopopt/internal/grow"
)

// None stands for no node: it is the immediate dominator of the root and of unreachable nodes.
const None int32 = -1

type edge struct{ from, to int32 }

// vertex is a reachable node. Vertices are indexed, and refer to each other, by depth-first number.
type vertex struct {
	parent   int32 // in the depth-first tree
	semi     int32
	ancestor int32 // in the forest of processed vertices
	best     int32 // the vertex of least semidominator on the compressed path to ancestor
	dom      int32
	bucket   int32 // the first vertex whose semidominator is this one
	next     int32 // the next vertex in the same bucket
}

// adjacency lists the neighbours of node v at nodes[start[v]:start[v+1]].
type adjacency struct{ start, nodes []int32 }

// A Solver holds one graph at a time. The zero value is ready for Reset.
type Solver struct {
	n            int
	edges        []edge
	succs, preds adjacency
	number       []int32 // node to depth-first number
	cursor       []int32
	preorder     []int32
	postorder    []int32
	vertices     []vertex
	stack        []int32
	idom         []int32
}

// Reset starts a graph with nodes 0 to n-1 and no edges.
func (s *Solver) Reset(n int) {
	s.n = n
	s.edges = slices.Grow(s.edges[:0], 2*n)
}

// AddEdge adds an edge. Edges may come in any order, be parallel, or join a node to itself.
func (s *Solver) AddEdge(from, to int32) { s.edges = grow.Append(s.edges, edge{from, to}) }

// Solve returns each node's immediate dominator. The slice is valid until the next Solve.
func (s *Solver) Solve(root int32) []int32 {
	s.succs.build(s.n, s.edges, false)
	s.preds.build(s.n, s.edges, true)
	s.search(root)
	s.semidominators()

	s.idom = filled(s.idom, s.n, None)
	vs := s.vertices
	for w := 1; w < len(vs); w++ {
		if vs[w].dom != vs[w].semi {
			vs[w].dom = vs[vs[w].dom].dom
		}
		s.idom[s.preorder[w]] = s.preorder[vs[w].dom]
	}
	return s.idom
}

// Preorder lists the nodes that the last Solve reached, in the order of a depth-first search that
// takes edges as they were added. Each node comes after its dominators.
func (s *Solver) Preorder() []int32 { return s.preorder }

// Postorder lists the nodes as the same search left them. Each node comes before its dominators.
func (s *Solver) Postorder() []int32 { return s.postorder }

func filled(buf []int32, n int, value int32) []int32 {
	buf = slices.Grow(buf[:0], n)[:n]
	for i := range buf {
		buf[i] = value
	}
	return buf
}

// build sorts the edges by source, or by target if reversed, keeping the order of equals.
func (a *adjacency) build(n int, edges []edge, reversed bool) {
	a.start = filled(a.start, n+2, 0)
	a.nodes = slices.Grow(a.nodes[:0], len(edges))[:len(edges)]
	for _, e := range edges {
		if reversed {
			e.from = e.to
		}
		a.start[e.from+2]++
	}
	for v := 2; v < len(a.start); v++ {
		a.start[v] += a.start[v-1]
	}
	for _, e := range edges {
		if reversed {
			e.from, e.to = e.to, e.from
		}
		a.nodes[a.start[e.from+1]] = e.to
		a.start[e.from+1]++
	}
}

// search numbers the nodes depth first.
func (s *Solver) search(root int32) {
	s.number = filled(s.number, s.n, None)
	s.cursor = append(s.cursor[:0], s.succs.start...)
	s.preorder = slices.Grow(s.preorder[:0], s.n)
	s.postorder = slices.Grow(s.postorder[:0], s.n)
	s.vertices = slices.Grow(s.vertices[:0], s.n)

	for at := s.enter(root, None); at != None; {
		v := s.preorder[at]
		if s.cursor[v] == s.succs.start[v+1] {
			s.postorder = append(s.postorder, v)
			at = s.vertices[at].parent
			continue
		}
		w := s.succs.nodes[s.cursor[v]]
		s.cursor[v]++
		if s.number[w] == None {
			at = s.enter(w, at)
		}
	}
}

func (s *Solver) enter(node, parent int32) int32 {
	n := int32(len(s.vertices))
	s.number[node] = n
	s.preorder = append(s.preorder, node)
	s.vertices = append(s.vertices, vertex{parent: parent, semi: n, ancestor: None, best: n, bucket: None})
	return n
}

// semidominators sets each vertex's semi, and its dom to either its immediate dominator or a vertex
// that has the same one.
func (s *Solver) semidominators() {
	vs := s.vertices
	for w := int32(len(vs)) - 1; w > 0; w-- {
		node := s.preorder[w]
		for _, pred := range s.preds.nodes[s.preds.start[node]:s.preds.start[node+1]] {
			if v := s.number[pred]; v != None {
				vs[w].semi = min(vs[w].semi, vs[s.eval(v)].semi)
			}
		}
		semi, parent := vs[w].semi, vs[w].parent
		vs[w].next, vs[semi].bucket = vs[semi].bucket, w
		vs[w].ancestor = parent
		for v := vs[parent].bucket; v != None; v = vs[v].next {
			if u := s.eval(v); vs[u].semi < vs[v].semi {
				vs[v].dom = u
			} else {
				vs[v].dom = parent
			}
		}
		vs[parent].bucket = None
	}
}

// eval returns the vertex of least semidominator on the forest path above v, and compresses that path.
func (s *Solver) eval(v int32) int32 {
	vs := s.vertices
	if vs[v].ancestor == None {
		return v
	}
	path := s.stack[:0]
	for u := v; vs[vs[u].ancestor].ancestor != None; u = vs[u].ancestor {
		path = grow.Append(path, u)
	}
	for _, u := range slices.Backward(path) {
		above := &vs[vs[u].ancestor]
		if vs[above.best].semi < vs[vs[u].best].semi {
			vs[u].best = above.best
		}
		vs[u].ancestor = above.ancestor
	}
	s.stack = path
	return vs[v].best
}
