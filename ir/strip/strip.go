// Package strip removes from a module what has no effect on the program.
package strip

import (
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir"
)

// DebugInfo removes all debug information, and reports whether there was any.
func DebugInfo(m *ir.Module) bool {
	named := len(m.Named)
	m.Named = slices.DeleteFunc(m.Named, func(n *ir.NamedMetadata) bool {
		return strings.HasPrefix(n.Name, "llvm.dbg.") || n.Name == "llvm.gcov"
	})
	found := len(m.Named) != named
	for g := range m.Globals() {
		if g.Metadata("dbg") != nil {
			g.SetMetadata("dbg", nil)
			found = true
		}
	}
	loops := loopStripper{m, map[*ir.Metadata]*ir.Metadata{}}
	for f := range m.Functions() {
		for in := range f.Instrs() {
			found = found || in.Loc() != nil || in.HasDebugRecords()
			in.SetLoc(nil)
			for record := range in.DebugRecords() {
				record.Erase()
			}
			in.KeepMetadata(func(kind string) bool { return kind != "heapallocsite" && kind != "DIAssignID" })
			if id := in.Metadata("llvm.loop"); id != nil {
				in.SetMetadata("llvm.loop", loops.strip(id, 0))
			}
		}
	}
	return found
}

// loopStripper takes the source locations out of loop IDs and their follow-ups.
type loopStripper struct {
	module   *ir.Module
	stripped map[*ir.Metadata]*ir.Metadata
}

// maxLoopIDDepth lies far above the depth to which follow-ups nest.
const maxLoopIDDepth = 64

// strip returns nil if nothing but locations was there.
func (s loopStripper) strip(md *ir.Metadata, depth int) *ir.Metadata {
	if md.Is(ir.DILocation) {
		return nil
	}
	if !md.Is(ir.MetadataTuple) || depth > maxLoopIDDepth {
		return md
	}
	if known, ok := s.stripped[md]; ok {
		return known
	}
	s.stripped[md] = md
	var refs []*ir.Metadata
	for _, ref := range md.Refs() {
		if kept := s.strip(ref, depth+1); kept != nil || ref == nil {
			refs = append(refs, kept)
		}
	}
	var result *ir.Metadata
	switch {
	case slices.Equal(refs, md.Refs()):
		return md
	case len(refs) == 0 || len(refs) == 1 && refs[0] == md:
	case !md.IsDistinct():
		result = s.module.Tuple(refs...)
	default:
		if result = s.module.DistinctNode(ir.MetadataTuple, refs, nil); refs[0] == md {
			result.SetRef(0, result)
		}
	}
	s.stripped[md] = result
	return result
}
