package ir

// Enclosure returns the comdat outside which a constant must not be mentioned, or nil. That is the comdat of a
// local global in it: the linker may discard the group for another file's, which has no such symbol.
func Enclosure(v Value) *Comdat {
	switch v := v.(type) {
	case *Const:
		if !v.MentionsGlobal() {
			return nil
		}
		for _, operand := range v.Operands() {
			if group := Enclosure(operand); group != nil {
				return group
			}
		}
	case *Function:
		return v.enclosure(v.Comdat)
	case *Variable:
		return v.enclosure(v.Comdat)
	case *Alias:
		return v.enclosure(ComdatOf(v))
	}
	return nil
}

func (g *global) enclosure(group *Comdat) *Comdat {
	if group == nil || !g.Linkage.IsLocal() || group.Kind == ComdatNoDeduplicate {
		return nil
	}
	return group
}

// CanMention reports whether a value may be an operand in f, as far as its [Enclosure] goes.
func (f *Function) CanMention(v Value) bool {
	group := Enclosure(v)
	return group == nil || group == f.Comdat
}

// maxAliasChain bounds the search for an alias's object, in case the input has a cycle of aliases.
const maxAliasChain = 1 << 10

// ComdatOf returns the comdat of a global, or nil. An alias is in that of the object that it points into.
func ComdatOf(g Global) *Comdat {
	var target Constant = g
	for range maxAliasChain {
		switch t := target.(type) {
		case *Alias:
			target = t.Aliasee
		case *Const:
			if len(t.Operands()) == 0 {
				return nil
			}
			target = t.Operands()[0]
		case Global:
			return t.Props().Comdat
		}
	}
	return nil
}

// Enclosure returns the comdat that the instruction must stay in because of an operand, or nil.
func (in *Instr) Enclosure() *Comdat {
	for i := range in.NumOperands() {
		if use := in.OperandUse(i); use.prev == nil { // a local is on a use list
			if group := Enclosure(use.val); group != nil {
				return group
			}
		}
	}
	return nil
}
