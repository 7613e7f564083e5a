package alias

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// Rule is one way to tell accesses apart. Its value is its name in opt's -aa-pipeline.
type Rule string

// The rules.
const (
	// ByObject looks at the objects and the offsets of the two addresses.
	ByObject Rule = "basic-aa"
	// ByType reads tbaa metadata.
	ByType Rule = "tbaa"
	// ByScope reads alias.scope and noalias metadata.
	ByScope Rule = "scoped-noalias-aa"
)

// The choice lives in the module, as named metadata, so that it reaches every query and every reproducer.
const disabledMark = "loopopt.alias.disabled"

// Disable keeps all queries about m from using some rules, until [EnableAll].
func Disable(m *ir.Module, rules ...Rule) {
	for _, rule := range rules {
		m.AddNamedNodes(disabledMark, m.Tuple(m.MetadataString(string(rule))))
	}
}

// EnableAll removes every trace of [Disable].
func EnableAll(m *ir.Module) {
	m.Named = slices.DeleteFunc(m.Named, func(n *ir.NamedMetadata) bool { return n.Name == disabledMark })
}

// isEnabled reports whether queries about m may use a rule.
func isEnabled(m *ir.Module, rule Rule) bool {
	return !slices.ContainsFunc(m.NamedNodes(disabledMark), func(n *ir.Metadata) bool {
		return n.Ref(0).Text() == string(rule)
	})
}
