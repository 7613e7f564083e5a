package instcombine

import "github.com/loopopt/loopopt/ir"

// The lists of metadata in which a noalias scope may be named.
const (
	inScope uint8 = 1 << iota
	outOfScope
)

// dropIdleScopes erases the declarations of noalias scopes that keep no two accesses apart. Inlining leaves one
// for each reference that a Rust function takes, and nearly all outlive their accesses.
func (c *combiner) dropIdleScopes() {
	var declarations []*ir.Instr
	for _, in := range c.work {
		if in.Op() == ir.OpCall && in.Block() != nil && in.Intrinsic() == ir.IntrinsicScopeDeclaration {
			declarations = append(declarations, in)
		}
	}
	if len(declarations) == 0 {
		return
	}
	named := map[*ir.Metadata]uint8{} // lists, and the scopes in them
	note := func(list *ir.Metadata, how uint8) {
		if list == nil || named[list]&how != 0 {
			return
		}
		named[list] |= how
		for _, scope := range list.Refs() {
			named[scope] |= how
		}
	}
	for in := range c.f.Instrs() {
		if in.HasAttachments() {
			note(in.Metadata("alias.scope"), inScope)
			note(in.Metadata("noalias"), outOfScope)
		}
	}
	for _, in := range declarations {
		list, ok := in.Operand(0).(ir.MetadataOperand)
		if ok && len(list.Metadata().Refs()) == 1 && named[list.Metadata().Ref(0)] != inScope|outOfScope {
			c.erase(in)
		}
	}
}
