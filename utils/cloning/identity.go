package cloning

import "github.com/loopopt/loopopt/ir"

// Some metadata names one execution of a piece of code, and must not be shared with a copy.

// FreshScopes puts a new alias scope into the map for each one that the blocks declare, so that
// instructions remapped afterwards make no promise about the originals' accesses. The suffix is
// added to the scopes' names. [CloneBlocks] and [CloneLoop] do this themselves.
func FreshScopes(blocks []*ir.Block, values *Map, suffix string) {
	for _, b := range blocks {
		for in := b.First(); in != nil; in = in.Next() {
			if in.Op() != ir.OpCall || in.Intrinsic() != ir.IntrinsicScopeDeclaration {
				continue
			}
			if list, ok := in.Operand(0).(ir.MetadataOperand); ok {
				for _, scope := range list.Metadata().Refs() {
					values.SetMetadata(scope, copyScope(b.Func().Module(), scope, suffix))
				}
			}
		}
	}
}

// copyScope returns a new scope of the same domain. A scope is !{itself, domain, optional name}.
func copyScope(m *ir.Module, scope *ir.Metadata, suffix string) *ir.Metadata {
	refs := []*ir.Metadata{nil, scope.Ref(1)}
	if name := scope.Ref(2).Text(); name != "" {
		refs = append(refs, m.MetadataString(name+suffix))
	}
	fresh := m.DistinctNode(ir.MetadataTuple, refs, nil)
	fresh.SetRef(0, fresh)
	return fresh
}

// freshAssignID gives an assignment's identity a counterpart in the map.
func (c *copier) freshAssignID(id *ir.Metadata) {
	if id == nil {
		return
	}
	if _, ok := c.values.LookupMetadata(id); !ok {
		c.values.SetMetadata(id, c.module.DistinctNode(ir.DIAssignID, nil, nil))
	}
}

// sourceAtom identifies the instructions that make up one step of a debugger.
type sourceAtom struct {
	group     uint64
	inlinedAt *ir.Metadata
}

// firstCopiedAtom lies above the atom groups that front ends number from 1 in each function.
const firstCopiedAtom = 1_000_000

var atomGroupField = ir.DILocation.FieldByName("atomGroup").Index

// freshAtom moves a copy's location to an atom group of the copy's own. The new number comes from
// an instruction's ID, which is unique in the function and independent of other functions.
func (c *copier) freshAtom(in *ir.Instr) {
	loc := in.Loc()
	if !loc.Is(ir.DILocation) || loc.Nums()[atomGroupField] == 0 {
		return
	}
	atom := sourceAtom{loc.Nums()[atomGroupField], loc.InlinedAt()}
	group, ok := c.atoms.get(atom, spread(atom.group))
	if !ok {
		group = firstCopiedAtom + uint64(in.ID())
		c.atoms.set(atom, spread(atom.group), group)
	}
	nums := append(make([]uint64, 0, 8), loc.Nums()...)
	nums[atomGroupField] = group
	in.SetLoc(c.module.Node(ir.DILocation, loc.Refs(), nums))
}
