// Package upgrade turns what older releases of LLVM wrote into what LLVM 22 means by it. The text and
// the bitcode reader share it.
//
// A reader calls [TBAATag], [MemoryAttr] and [DebugCall.Record] as it meets such things, and
// [Module] once at the end.
package upgrade

import (
	"fmt"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/strip"
)

// debugInfoVersion is the only value of the module flag "Debug Info Version" that LLVM understands.
const debugInfoVersion = 3

// Options configures [Module].
type Options struct {
	// Jobs is the number of goroutines; all cores unless it is positive.
	Jobs int
	// NoDebugInfo says that the reader met none, which saves a walk over the module.
	NoDebugInfo bool
	// DebugCalls says that the reader has made a record of a [DebugCall].
	DebugCalls bool
	// Replaced, unless nil, is told of each function or instruction that takes another's place.
	// It needs Jobs to be 1.
	Replaced func(old, with ir.Value)
	// Warn, unless nil, is told when debug information is dropped.
	Warn func(message string)
}

// Module upgrades intrinsics, module flags and sections, and drops debug information of an unknown version.
func Module(m *ir.Module, opts Options) {
	upgradeIntrinsics(m, opts)
	upgradeModuleFlags(m)
	upgradeSections(m)
	if opts.DebugCalls {
		unwrapLocations(m)
	}
	version, _ := m.Flag("Debug Info Version").Uint()
	if version != debugInfoVersion && !opts.NoDebugInfo && strip.DebugInfo(m) && opts.Warn != nil {
		opts.Warn(fmt.Sprintf("ignoring debug info with an invalid version (%d) in %s", version, m.Name))
	}
}

// MemoryAttr returns what a function attribute that the memory attribute replaced allows. The effects
// of several intersect.
func MemoryAttr(keyword string) (effects ir.MemoryEffects, ok bool) {
	switch keyword {
	case "readnone":
		return 0, true
	case "readonly":
		return ir.Everywhere(ir.Reads), true
	case "writeonly":
		return ir.Everywhere(ir.Writes), true
	case "argmemonly":
		return effects.With(ir.ArgMemory, ir.ReadsWrites), true
	case "inaccessiblememonly":
		return effects.With(ir.InaccessibleMemory, ir.ReadsWrites), true
	case "inaccessiblemem_or_argmemonly":
		return effects.With(ir.ArgMemory, ir.ReadsWrites).With(ir.InaccessibleMemory, ir.ReadsWrites), true
	}
	return 0, false
}

// TBAATag returns an access tag in the struct-path form, given one in that or the old scalar form.
func TBAATag(m *ir.Module, tag *ir.Metadata) *ir.Metadata {
	refs := tag.Refs()
	if len(refs) == 0 || len(refs) >= 3 && refs[0].IsNode() {
		return tag
	}
	offset := m.MetadataValue(ir.Zero(m.Context().Int(64)))
	if len(refs) == 3 {
		scalar := m.Tuple(refs[0], refs[1])
		return m.Tuple(scalar, scalar, offset, refs[2])
	}
	return m.Tuple(tag, tag, offset)
}
