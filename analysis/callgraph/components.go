package callgraph

import (
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/loopopt/loopopt/ir"
)

// Components returns the strongly connected components of the direct calls between functions that
// have a body, callees first, each in the module's order. Where no cycle forbids it, a function
// also comes before those that take its address, since inlining may turn that into a call.
func (g *Graph) Components() [][]*Node {
	order := g.referencePostorder()
	position := make([]int, len(g.nodes)) // from 1; 0 for what is not listed
	for i, n := range order {
		position[n.ID()] = i + 1
	}
	components, members := make([][]*Node, 0, len(order)), make([]*Node, 0, len(order))
	add := func(component []graph.Node) {
		start := len(members)
		for _, n := range component {
			members = append(members, n.(*Node))
		}
		slices.SortFunc(members[start:], func(a, b *Node) int { return a.id - b.id })
		components = append(components, slices.Clip(members[start:]))
	}
	// A cycle needs a call of a later function, so only the stretches that such calls span are searched.
	for start, end := 0, 1; start < len(order); start, end = end, end+1 {
		for i := start; i < end; i++ {
			for call := range order[i].(*Node).Calls() {
				end = max(end, position[call.Callee.id])
			}
		}
		if end == start+1 {
			add(order[start:end])
			continue
		}
		stretch := &view{graph: g, nodes: order[start:end], only: func(n *Node) bool { return position[n.id] > start }}
		for _, component := range topo.TarjanSCC(stretch) {
			add(component)
		}
	}
	return components
}

func (n *Node) isDefinition() bool { return n.fn != nil && !n.fn.IsDeclaration() }

// referencePostorder lists the definitions after those that they mention, also through other globals.
func (g *Graph) referencePostorder() []graph.Node {
	type step struct {
		global  ir.Global // to be expanded, if node is nil
		node    *Node
		leaving bool
	}
	order, stack := make([]graph.Node, 0, len(g.nodes)), make([]step, 0, len(g.nodes))
	seen, expanded := make([]bool, len(g.nodes)), map[ir.Global]bool{}
	pushNode := func(n *Node) {
		if n != nil && !seen[n.id] && n.isDefinition() {
			stack = append(stack, step{node: n})
		}
	}
	push := func(to ir.Global) {
		if f, ok := to.(*ir.Function); ok {
			pushNode(g.byFunc[f])
		} else if !expanded[to] {
			stack = append(stack, step{global: to})
		}
	}
	for _, root := range g.nodes {
		for pushNode(root); len(stack) > 0; {
			s := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			switch {
			case s.leaving:
				order = append(order, s.node)
			case s.node == nil:
				if !expanded[s.global] {
					expanded[s.global] = true
					References(s.global, push)
				}
			case !seen[s.node.id]:
				seen[s.node.id] = true
				stack = append(stack, step{node: s.node, leaving: true})
				for _, to := range slices.Backward(s.node.references) {
					push(to)
				}
				for _, call := range slices.Backward(s.node.calls) {
					pushNode(call.Callee)
				}
			}
		}
	}
	return order
}

// Directed returns the graph for gonum's algorithms. Its nodes are the *[Node]s in the order of
// their IDs, and several calls of one function count as one edge. It is good until the graph changes.
func (g *Graph) Directed() graph.Directed {
	v := &view{graph: g, nodes: make([]graph.Node, len(g.nodes)), callers: make([][]graph.Node, len(g.nodes))}
	for i, n := range g.nodes {
		v.nodes[i] = n
		for _, callee := range v.callees(n) {
			v.callers[callee.ID()] = append(v.callers[callee.ID()], n)
		}
	}
	return v
}

type view struct {
	graph   *Graph
	nodes   []graph.Node
	callers [][]graph.Node
	only    func(*Node) bool // the callees that count; nil for all
}

func (v *view) callees(n *Node) []graph.Node {
	var callees []graph.Node
	for call := range n.Calls() {
		if v.only == nil || v.only(call.Callee) {
			callees = append(callees, call.Callee)
		}
	}
	slices.SortFunc(callees, func(a, b graph.Node) int { return int(a.ID() - b.ID()) })
	return slices.Compact(callees)
}

func (v *view) has(id int64) bool { return 0 <= id && id < int64(len(v.graph.nodes)) }

func (v *view) Node(id int64) graph.Node {
	if !v.has(id) {
		return nil
	}
	return v.graph.nodes[id]
}

func (v *view) Nodes() graph.Nodes { return ordered(v.nodes) }

func (v *view) From(id int64) graph.Nodes {
	if !v.has(id) {
		return graph.Empty
	}
	return ordered(v.callees(v.graph.nodes[id]))
}

func (v *view) To(id int64) graph.Nodes {
	if !v.has(id) {
		return graph.Empty
	}
	return ordered(v.callers[id])
}

func ordered(nodes []graph.Node) graph.Nodes {
	if len(nodes) == 0 {
		return graph.Empty
	}
	return iterator.NewOrderedNodes(slices.Clone(nodes))
}

func (v *view) HasEdgeFromTo(from, to int64) bool {
	if !v.has(to) {
		return false
	}
	_, found := slices.BinarySearchFunc(v.callers[to], from, func(n graph.Node, id int64) int { return int(n.ID() - id) })
	return found
}

func (v *view) HasEdgeBetween(a, b int64) bool { return v.HasEdgeFromTo(a, b) || v.HasEdgeFromTo(b, a) }

func (v *view) Edge(from, to int64) graph.Edge {
	if !v.HasEdgeFromTo(from, to) {
		return nil
	}
	return edge{v.Node(from), v.Node(to)}
}

type edge struct{ from, to graph.Node }

func (e edge) From() graph.Node         { return e.from }
func (e edge) To() graph.Node           { return e.to }
func (e edge) ReversedEdge() graph.Edge { return edge{e.to, e.from} }
