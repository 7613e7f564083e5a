package verify

import "github.com/loopopt/loopopt/ir"

// moduleLevel checks what belongs to no single global.
func (v *verifier) moduleLevel(globals []ir.Global) {
	v.moduleFlags()
	for _, named := range v.module.Named {
		for _, md := range named.Nodes {
			v.at.Node = md
			v.require(md.IsNode(), "named metadata can only list nodes")
			switch named.Name {
			case "llvm.dbg.cu":
				v.requireDebug(md.Is(ir.DICompileUnit), "!llvm.dbg.cu can only list compile units")
			case "llvm.ident", "llvm.commandline":
				v.require(len(md.Refs()) == 1 && md.Ref(0).Is(ir.MetadataString), "this node must hold one string")
			}
			v.metadata(md)
		}
	}
	described := map[*ir.Metadata]bool{}
	for _, g := range globals {
		if f, ok := g.(*ir.Function); ok && !f.IsDeclaration() && f.Subprogram() != nil {
			v.at = Error{Global: f, Node: f.Subprogram()}
			v.requireDebug(!described[f.Subprogram()], "a DISubprogram is attached to more than one function")
			described[f.Subprogram()] = true
		}
	}
}

// How a module flag combines with those of other modules.
const (
	flagError = 1 + iota
	flagWarning
	flagRequire
	flagOverride
	flagAppend
	flagAppendUnique
	flagMax
	flagMin
)

func (v *verifier) moduleFlags() {
	values := map[*ir.Metadata]*ir.Metadata{}
	var requirements []*ir.Metadata
	for _, flag := range v.module.NamedNodes("llvm.module.flags") {
		v.at.Node = flag
		behaviour, _ := flag.Ref(0).Uint()
		key, value := flag.Ref(1), flag.Ref(2)
		v.require(len(flag.Refs()) == 3 && flagError <= behaviour && behaviour <= flagMin && key.Is(ir.MetadataString),
			"a module flag must be a behaviour from 1 to 8, a string and a value")
		switch behaviour {
		case flagRequire:
			v.require(len(value.Refs()) == 2 && value.Ref(0).Is(ir.MetadataString), "a requirement must be a string and a value")
			requirements = append(requirements, value)
			continue
		case flagAppend, flagAppendUnique:
			v.require(value.IsNode(), "a module flag that is appended to must hold a node")
		case flagMax, flagMin:
			v.require(isInt(value), "a module flag that is a maximum or minimum must hold an integer")
		}
		if name := key.Text(); name == "wchar_size" || name == "SemanticInterposition" {
			v.require(isInt(value), "this module flag must hold an integer")
		}
		_, repeated := values[key]
		v.require(!repeated, "two module flags have the same name")
		values[key] = value
	}
	for _, requirement := range requirements {
		v.at.Node = requirement
		value, ok := values[requirement.Ref(0)]
		v.require(ok && value == requirement.Ref(1), "a module flag lacks the value that another requires")
	}
}

func isInt(md *ir.Metadata) bool {
	_, ok := ir.IntValue(md.Value())
	return ok
}
