package dot

import "github.com/loopopt/loopopt/analysis/callgraph"

// Calls draws a call graph. Functions that call each other in a cycle form a cluster,
// declarations are dashed, and an edge that stands for several calls shows their number.
func Calls(calls *callgraph.Graph, module string) string {
	g := newGraph("Call graph: " + module)
	g.printf("  rankdir=LR;\n")
	for i, component := range calls.Components() {
		if len(component) > 1 {
			g.printf("  subgraph cluster_%d {\n  label=\"recursion\"; %s\n", i, clusterStyle)
			for _, n := range component {
				g.printf("  f%d;\n", n.ID())
			}
			g.printf("  }\n")
		}
	}
	hasIndirect := false
	for n := range calls.Nodes() {
		if n.Func().Intrinsic() != "" {
			continue
		}
		if n.Func().IsDeclaration() {
			g.printf("  f%d [label=%s, style=dashed];\n", n.ID(), quote(n.Func().Name()))
			continue
		}
		g.printf("  f%d [label=%s];\n", n.ID(), quote(n.Func().Name()))
		var callees []*callgraph.Node
		counts := map[*callgraph.Node]int{}
		for call := range n.Calls() {
			if f := call.Callee.Func(); f != nil && f.Intrinsic() != "" {
				continue
			}
			if counts[call.Callee]++; counts[call.Callee] == 1 {
				callees = append(callees, call.Callee)
			}
		}
		for _, callee := range callees {
			hasIndirect = hasIndirect || callee == calls.Unknown()
			if g.printf("  f%d -> f%d", n.ID(), callee.ID()); counts[callee] > 1 {
				g.printf(" [label=%d]", counts[callee])
			}
			g.printf(";\n")
		}
	}
	if hasIndirect {
		g.printf("  f%d [label=\"indirect call\", shape=ellipse, style=dashed];\n", calls.Unknown().ID())
	}
	return g.finish()
}
