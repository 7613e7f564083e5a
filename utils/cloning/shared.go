package cloning

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// SharedWithCopies is the [MapOptions.ShareMetadata] for code that goes from f to another function of
// its module: scopes, variables and locations are copied, types and compile units are not.
func SharedWithCopies(f *ir.Function) func(*ir.Metadata) bool {
	subprogram := f.Subprogram()
	isDebugInfo := func(md *ir.Metadata) bool { return md.IsNode() && !md.Is(ir.MetadataTuple) }
	return func(md *ir.Metadata) bool {
		switch md.Kind() {
		case ir.MetadataTuple: // a loop's ID is distinct, and holds locations
			return md.IsDistinct() && !slices.ContainsFunc(md.Refs(), isDebugInfo)
		case ir.DILocation, ir.DIAssignID:
			return false
		case ir.DISubprogram, ir.DILexicalBlock, ir.DILexicalBlockFile, ir.DILocalVariable, ir.DILabel, ir.DIImportedEntity:
			return subprogram == nil || md.Subprogram() != subprogram
		}
		return true
	}
}
