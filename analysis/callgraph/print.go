package callgraph

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// PrintPass is print-callgraph, LLVM's name for print<callgraph>.
var PrintPass = passmgr.ModulePass{
	Name:     "print-callgraph",
	Doc:      "print the call graph",
	Required: true,
	Run: func(c *passmgr.Context, m *ir.Module) (passmgr.Preserved, error) {
		return passmgr.Unchanged(), printGraph(c.Out(), m, Analysis.Get(c, m))
	},
}

func printGraph(w io.Writer, _ *ir.Module, g *Graph) error {
	_, err := io.WriteString(w, g.String())
	return err
}

// String lists the nodes by name in LLVM's shape, with IDs where LLVM has addresses.
func (g *Graph) String() string {
	nodes := slices.Clone(g.nodes[2:])
	slices.SortStableFunc(nodes, func(a, b *Node) int { return strings.Compare(a.fn.Name(), b.fn.Name()) })
	var text []byte
	for _, n := range slices.Insert(nodes, 0, g.Outside()) {
		if n.fn == nil {
			text = append(text, "Call graph node <<null function>>"...)
		} else {
			text = fmt.Appendf(text, "Call graph node for function: '%s'", n.fn.Name())
		}
		text = fmt.Appendf(text, "<<%#x>>  #uses=%d\n", n.id, n.callers)
		for call := range n.Calls() {
			if call.Site == nil {
				text = append(text, "  CS<None> calls "...)
			} else {
				text = fmt.Appendf(text, "  CS<%#x> calls ", call.Site.ID())
			}
			if call.Callee.fn == nil {
				text = append(text, "external node\n"...)
			} else {
				text = fmt.Appendf(text, "function '%s'\n", call.Callee.fn.Name())
			}
		}
		text = append(text, '\n')
	}
	return string(text)
}

// Verify compares the graph's call sites with those of the module.
func (g *Graph) Verify() error {
	for n := range g.Nodes() {
		if !n.fn.InModule() {
			return fmt.Errorf("@%s has left the module", n.fn.Name())
		}
	}
	for f := range g.module.Functions() {
		sites := map[*ir.Instr]*ir.Function{}
		if n := g.Node(f); n != nil {
			for call := range n.Calls() {
				if call.Site != nil {
					sites[call.Site] = call.Callee.fn
				}
			}
		}
		for in := range f.Instrs() {
			if callee, known := sites[in]; known != in.Op().IsCall() || callee != in.CalledFunc() {
				return fmt.Errorf("a call in @%s is missing from the graph or has another callee there", f.Name())
			}
			delete(sites, in)
		}
		if len(sites) > 0 {
			return fmt.Errorf("the graph has a call that is no longer in @%s", f.Name())
		}
	}
	return nil
}
