package ir

import "strconv"

// String returns the type as IR text. An identified struct without a name,
// which only a module's printer can number, shows as %<unnamed>.
func (t *Type) String() string { return string(t.appendTo(nil)) }

func (t *Type) appendTo(b []byte) []byte {
	switch t.kind {
	case TypeInt:
		return strconv.AppendUint(append(b, 'i'), t.n, 10)
	case TypePointer:
		if t.n != 0 {
			return append(strconv.AppendUint(append(b, "ptr addrspace("...), t.n, 10), ')')
		}
	case TypeArray:
		return append(t.appendSequence(append(b, '[')), ']')
	case TypeVector:
		if b = append(b, '<'); t.variant {
			b = append(b, "vscale x "...)
		}
		return append(t.appendSequence(b), '>')
	case TypeStruct:
		return t.appendStruct(b)
	case TypeFunc:
		b = t.appendMembers(append(t.elem.appendTo(b), " ("...))
		if t.variant && len(t.members) > 0 {
			b = append(b, ", "...)
		}
		if t.variant {
			b = append(b, "..."...)
		}
		return append(b, ')')
	case TypeTarget:
		b = AppendQuoted(append(b, "target("...), t.name)
		if len(t.members) > 0 {
			b = t.appendMembers(append(b, ", "...))
		}
		for _, n := range t.ints {
			b = strconv.AppendUint(append(b, ", "...), uint64(n), 10)
		}
		return append(b, ')')
	}
	return append(b, t.kind.String()...)
}

func (t *Type) appendSequence(b []byte) []byte {
	return t.elem.appendTo(append(strconv.AppendUint(b, t.n, 10), " x "...))
}

func (t *Type) appendStruct(b []byte) []byte {
	switch {
	case t.identified && t.name == "":
		return append(b, "%<unnamed>"...)
	case t.identified:
		return AppendName(append(b, '%'), t.name)
	case t.variant:
		b = append(b, '<')
	}
	if len(t.members) == 0 {
		b = append(b, "{}"...)
	} else {
		b = append(t.appendMembers(append(b, "{ "...)), " }"...)
	}
	if t.variant {
		b = append(b, '>')
	}
	return b
}

func (t *Type) appendMembers(b []byte) []byte {
	for i, member := range t.members {
		if i > 0 {
			b = append(b, ", "...)
		}
		b = member.appendTo(b)
	}
	return b
}
