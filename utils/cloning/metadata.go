package cloning

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// graphScratch is the state of mapping one metadata graph.
type graphScratch struct {
	unfinished []*ir.Metadata // copies of distinct nodes that still hold the original's operands
	stack      []graphFrame
	order      []*ir.Metadata            // uniqued nodes, operands first
	finished   table[*ir.Metadata, bool] // false while on the stack
	refs       []*ir.Metadata
}

type graphFrame struct {
	node *ir.Metadata
	next int
}

// Metadata returns what stands for md, which may be nil. Graphs may have cycles and any depth.
func (mp *Mapper) Metadata(md *ir.Metadata) *ir.Metadata {
	if to, ok := mp.values.LookupMetadata(md); ok || md == nil {
		return to
	}
	if mp.opts.Changes == NoModuleChanges {
		return mp.flatList(md)
	}
	if mp.graph == nil {
		mp.graph = new(graphScratch)
	}
	to := mp.operand(md)
	for g := mp.graph; len(g.unfinished) > 0; {
		node := g.unfinished[len(g.unfinished)-1]
		g.unfinished = g.unfinished[:len(g.unfinished)-1]
		for i, ref := range node.Refs() {
			node.SetRef(i, mp.operand(ref))
		}
	}
	return to
}

// flatList rebuilds a list, such as one of alias scopes, that has a member in the map.
func (mp *Mapper) flatList(md *ir.Metadata) *ir.Metadata {
	if !md.Is(ir.MetadataTuple) || md.IsDistinct() || len(mp.values.metadata.entries) == 0 {
		return md
	}
	var refs []*ir.Metadata
	for i, ref := range md.Refs() {
		if to, ok := mp.values.LookupMetadata(ref); ok && to != ref {
			if refs == nil {
				refs = slices.Clone(md.Refs())
			}
			refs[i] = to
		}
	}
	if refs == nil {
		return md
	}
	to := mp.module.Tuple(refs...)
	mp.values.SetMetadata(md, to)
	return to
}

func (mp *Mapper) operand(md *ir.Metadata) *ir.Metadata {
	if to, ok := mp.withoutOperands(md); ok {
		return to
	}
	if cyclic := mp.collectUniqued(md); cyclic {
		mp.rebuildCycles()
	} else {
		for _, node := range mp.graph.order {
			to := node
			if refs := mp.mappedRefs(node); mp.opts.Changes == AcrossModules || !slices.Equal(refs, node.Refs()) {
				to = mp.module.Node(node.Kind(), refs, node.Nums())
			}
			mp.values.SetMetadata(node, to)
		}
	}
	to, _ := mp.values.LookupMetadata(md)
	return to
}

// withoutOperands maps all but a new uniqued node, whose identity depends on its operands.
func (mp *Mapper) withoutOperands(md *ir.Metadata) (to *ir.Metadata, ok bool) {
	if to, ok = mp.values.LookupMetadata(md); ok || md == nil {
		return to, true
	}
	across := mp.opts.Changes == AcrossModules
	switch {
	case md.Is(ir.MetadataString):
		if !across {
			return md, true
		}
		to = mp.module.MetadataString(md.Text())
	case md.Is(ir.MetadataValue):
		if c, found := mp.find(md.Value()).(ir.Constant); found && !md.IsDangling() {
			to = mp.module.MetadataValue(c)
		}
	case !across && mp.opts.ShareMetadata != nil && mp.opts.ShareMetadata(md):
		to = md
	case md.IsDistinct():
		to = mp.module.DistinctNode(md.Kind(), md.Refs(), md.Nums())
		mp.graph.unfinished = append(mp.graph.unfinished, to)
	default:
		return nil, false
	}
	mp.values.SetMetadata(md, to)
	return to, true
}

// collectUniqued lists the unmapped uniqued nodes below root, and maps whatever else they refer to.
func (mp *Mapper) collectUniqued(root *ir.Metadata) (cyclic bool) {
	g := mp.graph
	g.order = g.order[:0]
	g.finished.reset()
	push := func(node *ir.Metadata) {
		g.finished.set(node, spread(uint64(node.ID())), false)
		g.stack = append(g.stack, graphFrame{node: node})
	}
	for push(root); len(g.stack) > 0; {
		top := &g.stack[len(g.stack)-1]
		if top.next == len(top.node.Refs()) {
			g.finished.set(top.node, spread(uint64(top.node.ID())), true)
			g.order, g.stack = append(g.order, top.node), g.stack[:len(g.stack)-1]
			continue
		}
		ref := top.node.Ref(top.next)
		top.next++
		if _, ok := mp.withoutOperands(ref); ok {
			continue
		}
		if finished, seen := g.finished.get(ref, spread(uint64(ref.ID()))); !seen {
			push(ref)
		} else if !finished {
			cyclic = true
		}
	}
	return cyclic
}

// mappedRefs returns the node's operands as far as they are mapped, in scratch memory.
func (mp *Mapper) mappedRefs(node *ir.Metadata) []*ir.Metadata {
	refs := append(mp.graph.refs[:0], node.Refs()...)
	for i, ref := range refs {
		if to, ok := mp.values.LookupMetadata(ref); ok {
			refs[i] = to
		}
	}
	mp.graph.refs = refs
	return refs
}

// rebuildCycles maps the collected nodes when no order puts all operands first.
func (mp *Mapper) rebuildCycles() {
	changed := mp.graph.order
	if mp.opts.Changes != AcrossModules {
		changed = mp.changedNodes()
		for _, node := range mp.graph.order {
			mp.values.SetMetadata(node, node)
		}
	}
	if len(changed) == 0 {
		return
	}
	draft := mp.module.NewMetadataDraft()
	copies := make([]*ir.Metadata, len(changed))
	for i, node := range changed {
		copies[i] = draft.New()
		mp.values.SetMetadata(node, copies[i])
	}
	for i, node := range changed {
		draft.Define(copies[i], node.Kind(), false, mp.mappedRefs(node), node.Nums())
	}
	twins := mp.module.CommitMetadata(1, draft)
	for i, node := range changed {
		if first := twins[copies[i]]; first != nil {
			mp.values.SetMetadata(node, first)
		}
	}
}

// changedNodes returns the collected nodes from which a changed operand can be reached.
func (mp *Mapper) changedNodes() []*ir.Metadata {
	var changed []*ir.Metadata
	users := map[*ir.Metadata][]*ir.Metadata{}
	listed := map[*ir.Metadata]bool{}
	for _, node := range mp.graph.order {
		if !slices.Equal(mp.mappedRefs(node), node.Refs()) {
			changed, listed[node] = append(changed, node), true
		}
		for _, ref := range node.Refs() {
			users[ref] = append(users[ref], node)
		}
	}
	for i := 0; i < len(changed); i++ {
		for _, user := range users[changed[i]] {
			if !listed[user] {
				changed, listed[user] = append(changed, user), true
			}
		}
	}
	return changed
}
