// Package callgraph finds who calls whom in a module, and who uses each global.
//
// A [Graph] has a node for each function and two more: [Graph.Outside] calls whatever code that we
// cannot see may call, and [Graph.Unknown] is the target of indirect calls and of declarations.
// [Graph.Components] lists the functions bottom-up. [Users] stands in for the use lists that
// globals do not have.
package callgraph

import (
	"iter"
	"slices"

	"github.com/loopopt/loopopt/internal/grow"
	"github.com/loopopt/loopopt/internal/parallel"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// Analysis is the call graph of the module.
var Analysis = &passmgr.ModuleAnalysis[*Graph]{
	Name:   "callgraph",
	Doc:    "which function calls which",
	Run:    func(c *passmgr.Context, m *ir.Module) *Graph { return New(m, c.Jobs()) },
	Verify: func(_ *ir.Module, g *Graph) error { return g.Verify() },
	Print:  printGraph,
}

// Graph is the call graph of one module.
type Graph struct {
	module *ir.Module
	nodes  []*Node // by ID: Outside, Unknown, then the functions in order
	byFunc map[*ir.Function]*Node
}

// Node is a function, or one of the two nodes that stand for unknown code.
type Node struct {
	id         int
	fn         *ir.Function
	calls      []Call // a removed one has no Callee
	references []ir.Global
	callers    int
	positions  map[*ir.Instr]int // of the sites in calls, from the first removal on
}

// Call is an edge. Those from [Graph.Outside] and from declarations have no site.
type Call struct {
	Site   *ir.Instr
	Callee *Node
}

// New builds the call graph on up to jobs goroutines; on all cores unless jobs is positive.
func New(m *ir.Module, jobs int) *Graph {
	functions := slices.Collect(m.Functions())
	nodes := make([]Node, 2+len(functions))
	g := &Graph{module: m, nodes: make([]*Node, len(nodes)), byFunc: make(map[*ir.Function]*Node, len(functions))}
	for i := range nodes {
		nodes[i].id, g.nodes[i] = i, &nodes[i]
	}
	for i, f := range functions {
		nodes[2+i].fn, g.byFunc[f] = f, &nodes[2+i]
	}
	parallel.Chunks(jobs, len(functions), 16, func(_, start, end int) {
		var scratch Node
		for _, n := range g.nodes[2+start : 2+end] {
			g.scan(n, &scratch)
		}
	})

	escapes := make([]bool, len(nodes))
	mark := func(to ir.Global) {
		if f, ok := to.(*ir.Function); ok && g.byFunc[f] != nil {
			escapes[g.byFunc[f].id] = true
		}
	}
	for global := range m.Globals() {
		if _, ok := global.(*ir.Function); !ok {
			References(global, mark)
		}
	}
	for _, n := range g.nodes[2:] {
		for _, to := range n.references {
			mark(to)
		}
	}
	for _, n := range g.nodes[2:] {
		if escapes[n.id] || !n.fn.Linkage.IsLocal() {
			g.Outside().calls = append(g.Outside().calls, Call{Callee: n})
		}
	}
	for _, n := range g.nodes {
		for _, call := range n.calls {
			call.Callee.callers++
		}
	}
	return g
}

func (g *Graph) scan(n, scratch *Node) {
	calls, references := scratch.calls[:0], scratch.references[:0]
	if n.fn.IsDeclaration() && !n.fn.HasAttr(ir.AttrNoCallback) {
		calls = append(calls, Call{Callee: g.Unknown()})
	}
	refer := func(to ir.Global) { references = append(references, to) }
	headerReferences(n.fn, refer)
	for in := range n.fn.Instrs() {
		operands := in.NumOperands()
		if in.Op().IsCall() {
			callee := g.byFunc[in.CalledFunc()]
			if callee == nil {
				callee = g.Unknown()
			} else {
				operands--
			}
			calls = grow.Append(calls, Call{in, callee})
		}
		for i := range operands {
			globalsIn(in.Operand(i), refer)
		}
	}
	n.calls, n.references = append([]Call(nil), calls...), append([]ir.Global(nil), references...)
	scratch.calls, scratch.references = calls, references
}

// Outside returns the node that calls each function that is visible outside the module or has its
// address taken.
func (g *Graph) Outside() *Node { return g.nodes[0] }

// Unknown returns the node that indirect calls and declarations call.
func (g *Graph) Unknown() *Node { return g.nodes[1] }

// Node returns the node of a function, or nil if the graph does not know it.
func (g *Graph) Node(f *ir.Function) *Node { return g.byFunc[f] }

// Nodes yields the nodes of the functions, in the module's order.
func (g *Graph) Nodes() iter.Seq[*Node] { return slices.Values(g.nodes[2:]) }

// ID is a dense index for side tables. It also makes a Node a node of gonum's graphs.
func (n *Node) ID() int64 { return int64(n.id) }

// Func returns the node's function, or nil for [Graph.Outside] and [Graph.Unknown].
func (n *Node) Func() *ir.Function { return n.fn }

// Calls yields the edges that leave the node, one for each call site.
func (n *Node) Calls() iter.Seq[Call] {
	return func(yield func(Call) bool) {
		for _, call := range n.calls {
			if call.Callee != nil && !yield(call) {
				return
			}
		}
	}
}

// NumCallers returns the number of edges that lead to the node.
func (n *Node) NumCallers() int { return n.callers }

// References yields a global each time that the function mentions it other than to call it, as of
// when the graph was built.
func (n *Node) References() iter.Seq[ir.Global] { return slices.Values(n.references) }

// AddCall records a new call site. A function that the graph does not know yet gets a node.
func (g *Graph) AddCall(site *ir.Instr) {
	caller, callee := g.ensure(site.Func()), g.Unknown()
	if f := site.CalledFunc(); f != nil {
		callee = g.ensure(f)
	}
	if caller.positions != nil {
		caller.positions[site] = len(caller.calls)
	}
	caller.calls = append(caller.calls, Call{site, callee})
	callee.callers++
}

func (g *Graph) ensure(f *ir.Function) *Node {
	if n := g.byFunc[f]; n != nil {
		return n
	}
	n := &Node{id: len(g.nodes), fn: f}
	g.nodes, g.byFunc[f] = append(g.nodes, n), n
	if !f.Linkage.IsLocal() {
		g.Outside().calls = append(g.Outside().calls, Call{Callee: n})
		n.callers++
	}
	if f.IsDeclaration() && !f.HasAttr(ir.AttrNoCallback) {
		n.calls = append(n.calls, Call{Callee: g.Unknown()})
		g.Unknown().callers++
	}
	return n
}

// RemoveCall forgets a call site, which may have been erased, in amortised constant time.
func (g *Graph) RemoveCall(site *ir.Instr) {
	caller := g.byFunc[site.Func()]
	if caller == nil {
		return
	}
	if caller.positions == nil {
		caller.positions = make(map[*ir.Instr]int, len(caller.calls))
		for i, call := range caller.calls {
			caller.positions[call.Site] = i
		}
	}
	if i, ok := caller.positions[site]; ok {
		caller.calls[i].Callee.callers--
		caller.calls[i] = Call{}
		delete(caller.positions, site)
	}
}
