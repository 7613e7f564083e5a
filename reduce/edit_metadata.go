package reduce

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/strip"
)

// debugInfo is one edit for all of it, which as a rule is most of the file and has no part in the fault.
func debugInfo(m *ir.Module) []edit {
	if len(m.NamedNodes("llvm.dbg.cu")) == 0 {
		return nil
	}
	return []edit{func(d *draft) { strip.DebugInfo(d.Module) }}
}

// orphansDebugInfo reports whether m has debug information without the lists that announce it.
// It is valid then, but whoever reads it from a file drops that information.
func orphansDebugInfo(m *ir.Module) bool {
	if m.Flag("Debug Info Version") != nil && len(m.NamedNodes("llvm.dbg.cu")) > 0 {
		return false
	}
	describesGlobals := filter(m.Globals(), func(g ir.Global) bool { return g.Metadata("dbg") != nil })
	describesCode := filter(allInstrs(m), func(in *ir.Instr) bool { return in.Loc() != nil || in.HasDebugRecords() })
	return len(describesGlobals)+len(describesCode) > 0
}

// attachments lists the nodes attached to globals and instructions, and locations and debug records.
func attachments(m *ir.Module) (edits []edit) {
	for g := range m.Globals() {
		for kind := range g.Attachments() {
			edits = append(edits, func(d *draft) { copyOf(d, g).SetMetadata(kind, nil) })
		}
	}
	for in := range allInstrs(m) {
		for kind := range in.Attachments() {
			edits = append(edits, func(d *draft) { copyOf(d, in).SetMetadata(kind, nil) })
		}
		if in.Loc() != nil {
			edits = append(edits, func(d *draft) { copyOf(d, in).SetLoc(nil) })
		}
		for i := range slices.Backward(slices.Collect(in.DebugRecords())) { // last first, so that positions hold
			edits = append(edits, func(d *draft) { slices.Collect(copyOf(d, in).DebugRecords())[i].Erase() })
		}
	}
	return edits
}

// namedNode is a node of a module-level list, by the positions of both.
type namedNode struct{ list, index int }

// namedMetadata lists the nodes of the named lists. An empty list counts as one.
func namedMetadata(m *ir.Module) (nodes []namedNode) {
	for i, named := range m.Named {
		for j := range max(1, len(named.Nodes)) {
			nodes = append(nodes, namedNode{i, j})
		}
	}
	return nodes
}

func dropNamedMetadata(d *draft, nodes []namedNode) {
	for i, run := range runsOf(nodes, func(n namedNode) int { return n.list }) {
		if named := d.Named[i]; len(run) < len(named.Nodes) {
			named.Nodes = except(named.Nodes, run[0].index, run[0].index+len(run))
		} else {
			d.Named[i] = nil
		}
	}
	d.Named = slices.DeleteFunc(d.Named, func(named *ir.NamedMetadata) bool { return named == nil })
}

// metadataFields lists the properties of loops, and the optional references of distinct debug-info nodes.
func metadataFields(m *ir.Module) (edits []edit) {
	for in := range allInstrs(m) {
		for i := len(in.Metadata(ir.LoopIDKind).Refs()) - 1; i > 0; i-- { // last first, so that positions hold
			edits = append(edits, func(d *draft) { dropLoopProperty(copyOf(d, in), i) })
		}
	}
	for _, node := range reachableNodes(m) {
		for _, f := range node.Kind().Fields() {
			if node.IsDistinct() && f.IsRef() && !f.Required && node.Ref(f.Index).IsNode() {
				edits = append(edits, func(d *draft) {
					own, _ := d.values.LookupMetadata(node)
					own.SetRef(f.Index, nil)
				})
			}
		}
	}
	return edits
}

func dropLoopProperty(latch *ir.Instr, i int) {
	id := latch.Func().Module().DistinctNode(ir.MetadataTuple, except(latch.Metadata(ir.LoopIDKind).Refs(), i, i+1), nil)
	id.SetRef(0, id)
	latch.SetMetadata(ir.LoopIDKind, id)
}

// reachableNodes lists the nodes that named metadata and the attachments of globals lead to.
func reachableNodes(m *ir.Module) (nodes []*ir.Metadata) {
	seen := map[*ir.Metadata]bool{}
	visit := func(found ...*ir.Metadata) {
		for _, md := range found {
			if md.IsNode() && !seen[md] {
				seen[md], nodes = true, append(nodes, md)
			}
		}
	}
	for _, named := range m.Named {
		visit(named.Nodes...)
	}
	for g := range m.Globals() {
		for _, md := range g.Attachments() {
			visit(md)
		}
	}
	for i := 0; i < len(nodes); i++ {
		visit(nodes[i].Refs()...)
	}
	return nodes
}
