package cloning

import "github.com/loopopt/loopopt/ir"

// ModuleOptions configure [CloneModule].
type ModuleOptions struct {
	// Keep selects the definitions to copy; nil keeps all. The others become external
	// declarations, as do the aliases and ifuncs that lead to them. An appending array that is
	// not kept is left out.
	Keep func(ir.Global) bool
}

// CloneModule returns a copy of a module that shares nothing with it but the context's immutable
// types, constants and attributes. The map, which may be nil, gets every global, block,
// instruction and metadata node.
func CloneModule(src *ir.Module, values *Map, opts ModuleOptions) *ir.Module {
	dst := ir.NewModule(src.Context(), src.Name)
	dst.SourceFilename, dst.Triple, dst.Asm = src.SourceFilename, src.Triple, src.Asm
	dst.SetDataLayout(src.DataLayout())
	// Only in a broken module is anything missing. The copy is then broken in the same way.
	mp := NewMapper(dst, values, MapOptions{Changes: AcrossModules, IgnoreMissingLocals: true})

	kept := keptGlobals(src, opts.Keep)
	for g := range src.Globals() {
		var clone ir.Global
		switch {
		case kept == nil || kept[g]:
			clone = mp.Outline(g)
			mp.Defer(clone, g)
		case g.Props().Linkage == ir.LinkageAppending:
			continue
		default:
			clone = mp.Declaration(g)
		}
		dst.Add(clone)
		mp.values.Set(g, clone)
	}
	mp.deferred = append(mp.deferred, func() {
		for _, named := range src.Named {
			nodes := make([]*ir.Metadata, len(named.Nodes))
			for i, node := range named.Nodes {
				nodes[i] = mp.Metadata(node)
			}
			dst.Named = append(dst.Named, &ir.NamedMetadata{Name: named.Name, Nodes: nodes})
		}
	})
	_ = mp.Flush()
	return dst
}

// keptGlobals asks keep about each definition once, and returns nil if all are kept.
func keptGlobals(m *ir.Module, keep func(ir.Global) bool) map[ir.Global]bool {
	if keep == nil {
		return nil
	}
	kept := map[ir.Global]bool{}
	needs := map[ir.Global][]ir.Global{} // from a target to the aliases and ifuncs that need its definition
	var dropped []ir.Global
	for g := range m.Globals() {
		if kept[g] = g.IsDeclaration() || keep(g); !kept[g] {
			dropped = append(dropped, g)
		}
		var parts []ir.Constant
		switch g := g.(type) {
		case *ir.Alias:
			parts = append(parts, g.Aliasee)
		case *ir.IFunc:
			parts = append(parts, g.Resolver)
		}
		for i := 0; i < len(parts); i++ {
			switch part := parts[i].(type) {
			case *ir.Const:
				parts = append(parts, part.Operands()...)
			case ir.Global:
				needs[part] = append(needs[part], g)
			}
		}
	}
	for i := 0; i < len(dropped); i++ {
		for _, g := range needs[dropped[i]] {
			if kept[g] {
				kept[g], dropped = false, append(dropped, g)
			}
		}
	}
	return kept
}
