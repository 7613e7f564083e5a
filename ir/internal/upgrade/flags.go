package upgrade

import (
	"strings"

	"github.com/loopopt/loopopt/ir"
)

// How a module flag merges when modules are linked.
const (
	mergeError    = 1
	mergeOverride = 4
	mergeMax      = 7
	mergeMin      = 8
)

func upgradeModuleFlags(m *ir.Module) {
	number := func(width int, value uint64) *ir.Metadata {
		return m.MetadataValue(ir.NewInt(m.Context().Int(width), int64(value)))
	}
	var swift uint64
	flags := m.NamedNodes("llvm.module.flags")
	for i, flag := range flags {
		merge, ok := flag.Ref(0).Uint()
		if !ok || len(flag.Refs()) != 3 {
			continue
		}
		behaviour, key, value := flag.Ref(0), flag.Ref(1), flag.Ref(2)
		switch name := key.Text(); {
		case name == "PIC Level" && (merge == mergeError || merge == mergeMax),
			merge == mergeError && strings.HasPrefix(name, "branch-target-enforcement"),
			merge == mergeError && strings.HasPrefix(name, "sign-return-address"):
			behaviour = number(32, mergeMin)
		case name == "PIE Level" && merge == mergeError:
			behaviour = number(32, mergeMax)
		case name == "amdgpu_code_object_version":
			key = m.MetadataString("amdhsa_code_object_version")
		case name == "Objective-C Image Info Section" && strings.Contains(value.Text(), " "):
			value = m.MetadataString(strings.ReplaceAll(value.Text(), " ", ""))
		case name == "Objective-C Garbage Collection":
			packed, ok := value.Uint() // Swift's versions used to be kept in the upper bytes
			if !ok || value.Value().Type().Width() == 8 {
				continue
			}
			behaviour, value, swift = number(32, mergeError), number(8, packed&0xff), packed>>8
		default:
			continue
		}
		flags[i] = m.Tuple(behaviour, key, value)
	}
	add := func(merge uint64, key string, value *ir.Metadata) {
		m.AddNamedNodes("llvm.module.flags", m.Tuple(number(32, merge), m.MetadataString(key), value))
	}
	if m.Flag("Objective-C Image Info Version") != nil && m.Flag("Objective-C Class Properties") == nil {
		add(mergeOverride, "Objective-C Class Properties", number(32, 0))
	}
	if swift != 0 {
		add(mergeError, "Swift ABI Version", number(32, swift&0xff))
		add(mergeError, "Swift Major Version", number(8, swift>>16&0xff))
		add(mergeError, "Swift Minor Version", number(8, swift>>8&0xff))
	}
}

// upgradeSections removes the blanks that Objective-C's category list used to be written with.
func upgradeSections(m *ir.Module) {
	for v := range m.Variables() {
		if strings.HasPrefix(v.Section, "__DATA, __objc_catlist") {
			parts := strings.Split(v.Section, ",")
			for i := range parts {
				parts[i] = strings.TrimSpace(parts[i])
			}
			v.Section = strings.Join(parts, ",")
		}
	}
}

// FnAttrs replaces the string attributes that LLVM upgrades in bitcode, though not in text.
func FnAttrs(ctx *ir.Context, set *ir.AttrSet) *ir.AttrSet {
	const all, nonLeaf, null = "no-frame-pointer-elim", "no-frame-pointer-elim-non-leaf", "null-pointer-is-valid"
	keepAll, hasAll := set.Lookup(all)
	_, hasNonLeaf := set.Lookup(nonLeaf)
	nullValid, hasNull := set.Lookup(null)
	if !hasAll && !hasNonLeaf && !hasNull {
		return set
	}
	set = set.Filter(func(a ir.Attr) bool { return a.Key != all && a.Key != nonLeaf && a.Key != null })
	switch {
	case keepAll == "true":
		set = set.With(ctx, ir.StringAttr("frame-pointer", "all"))
	case hasNonLeaf:
		set = set.With(ctx, ir.StringAttr("frame-pointer", "non-leaf"))
	case hasAll:
		set = set.With(ctx, ir.StringAttr("frame-pointer", "none"))
	}
	if nullValid == "true" {
		set = set.With(ctx, ir.Attr{Kind: ir.AttrNullPointerIsValid})
	}
	return set
}
