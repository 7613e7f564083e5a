package ir

import (
	"slices"
	"strconv"
	"strings"

	"github.com/loopopt/loopopt/ir/apint"
)

// DeclareIntrinsic returns the declaration of a target-independent intrinsic, given its name
// without suffixes and the types that it is overloaded on, in the order of those suffixes:
//
//	m.DeclareIntrinsic("llvm.memcpy", ctx.Ptr(), ctx.Ptr(), ctx.Int(64))
//
// It returns nil if there is no such intrinsic or the types do not fit it. Like [Module.Declare],
// it may be called from passes that run in parallel.
func (m *Module) DeclareIntrinsic(base string, overloads ...*Type) *Function {
	info := intrinsicsByName[base]
	if info == nil {
		return nil
	}
	name, _ := info.mangle(overloads)
	if f := m.Func(name); f != nil {
		return f
	}
	signature := info.signature(m.ctx, overloads)
	if signature == nil {
		return nil
	}
	return m.Declare(name, signature, info.attrs(signature))
}

// IsKnownIntrinsic reports whether a function's name is that of a target-independent intrinsic.
func IsKnownIntrinsic(name string) bool { return lookupIntrinsic(name) != nil }

// MatchIntrinsic returns the full name and the attributes that a declaration of an intrinsic must
// have. The suffixes of name may be missing or out of date. ok is false if the intrinsic is not
// known, or cannot have the signature.
func MatchIntrinsic(name string, signature *Type) (fullName string, attrs *AttrList, ok bool) {
	info := lookupIntrinsic(name)
	if info == nil {
		return "", nil, false
	}
	overloads := info.overloadsOf(signature)
	if info.signature(signature.ctx, overloads) != signature {
		return "", nil, false
	}
	fullName, ambiguous := info.mangle(overloads)
	if ambiguous { // a number tells unnamed structs apart
		if fullName += "."; strings.HasPrefix(name, fullName) {
			fullName = name
		} else {
			fullName += "0"
		}
	}
	return fullName, info.attrs(signature), true
}

func isOverloadPattern(pattern string) bool {
	return strings.HasPrefix(pattern, "any") || strings.HasSuffix(pattern, ".ptrs")
}

// overloadsOf picks the types that stand where the intrinsic is overloaded.
func (info *intrinsicInfo) overloadsOf(signature *Type) []*Type {
	var overloads []*Type
	pick := func(patterns []string, types []*Type) {
		for i, pattern := range patterns {
			if isOverloadPattern(pattern) && i < len(types) {
				overloads = append(overloads, types[i])
			}
		}
	}
	if results := strings.Fields(info.results); len(results) == 1 {
		pick(results, []*Type{signature.Result()})
	} else {
		pick(results, signature.Result().Fields())
	}
	pick(strings.Fields(info.params), signature.Params())
	return overloads
}

// signature returns the intrinsic's type for these overloads, or nil if they do not fit.
func (info *intrinsicInfo) signature(c *Context, overloads []*Type) *Type {
	params, variadic := strings.CutSuffix(info.params, "...")
	var types []*Type
	next := 0
	for pattern := range strings.FieldsSeq(info.results + " " + params) {
		var t *Type
		if !isOverloadPattern(pattern) {
			t = derivedType(c, pattern, overloads)
		} else if next++; next <= len(overloads) && fitsOverload(pattern, overloads[next-1], overloads) {
			t = overloads[next-1]
		}
		types = append(types, t)
	}
	if next != len(overloads) || slices.Contains(types, nil) {
		return nil
	}
	result, numResults := c.Void(), len(strings.Fields(info.results))
	if numResults == 1 {
		result = types[0]
	} else if numResults > 1 {
		result = c.Struct(types[:numResults]...)
	}
	if variadic {
		return c.VariadicFunc(result, types[numResults:]...)
	}
	return c.Func(result, types[numResults:]...)
}

func fitsOverload(pattern string, t *Type, overloads []*Type) bool {
	switch pattern {
	case "any":
		return true
	case "anyint":
		return t.Scalar().IsInt()
	case "anyfloat":
		return t.Scalar().IsFloat()
	case "anyvec":
		return t.IsVector()
	case "anyptr":
		return t.IsPointer()
	}
	like := int(pattern[1] - '0')
	return like < len(overloads) && t.IsVector() && t.elem.IsPointer() && t == overloads[like].WithScalar(t.elem)
}

func derivedType(c *Context, pattern string, overloads []*Type) *Type {
	switch pattern {
	case "ptr":
		return c.Ptr()
	case "double":
		return c.Simple(TypeDouble)
	case "token":
		return c.Simple(TypeToken)
	case "metadata":
		return c.Simple(TypeMetadata)
	}
	if pattern[0] == 'i' {
		width, _ := strconv.Atoi(pattern[1:])
		return c.Int(width)
	}
	index, change := int(pattern[1]-'0'), pattern[2:]
	if index >= len(overloads) {
		return nil
	}
	switch t := overloads[index]; {
	case change == "":
		return t
	case change[0] == ':':
		return t.WithScalar(derivedType(c, change[1:], nil))
	case !t.IsVector():
		return nil
	case change == ".elem":
		return t.elem
	case t.n%uint64(change[1]-'0') == 0:
		return c.internType(Type{kind: TypeVector, n: t.n / uint64(change[1]-'0'), elem: t.elem, variant: t.variant})
	}
	return nil
}

// mangle returns the name with its suffixes, and whether they mention a struct without a name.
func (info *intrinsicInfo) mangle(overloads []*Type) (name string, ambiguous bool) {
	m := mangler{text: []byte(info.name)}
	for _, t := range overloads {
		m.add(".")
		m.addTypes(t)
	}
	return string(m.text), m.ambiguous
}

type mangler struct {
	text      []byte
	ambiguous bool
}

func (m *mangler) add(s string) { m.text = append(m.text, s...) }

func (m *mangler) addCount(prefix string, n uint64) {
	m.text = strconv.AppendUint(append(m.text, prefix...), n, 10)
}

func (m *mangler) addTypes(types ...*Type) {
	for _, t := range types {
		m.addType(t)
	}
}

var mangledSimpleTypes = [...]string{
	TypeVoid: "isVoid", TypeHalf: "f16", TypeBFloat: "bf16", TypeFloat: "f32", TypeDouble: "f64", TypeX86FP80: "f80",
	TypeFP128: "f128", TypePPCFP128: "ppcf128", TypeLabel: "label", TypeMetadata: "Metadata", TypeToken: "token",
	TypeX86AMX: "x86amx",
}

func (m *mangler) addType(t *Type) {
	switch t.kind {
	case TypeInt:
		m.addCount("i", t.n)
	case TypePointer:
		m.addCount("p", t.n)
	case TypeArray:
		m.addCount("a", t.n)
		m.addType(t.elem)
	case TypeVector:
		if t.variant {
			m.add("nx")
		}
		m.addCount("v", t.n)
		m.addType(t.elem)
	case TypeStruct:
		if t.identified {
			m.add("s_" + t.name)
			m.ambiguous = m.ambiguous || t.name == ""
		} else {
			m.add("sl_")
			m.addTypes(t.members...)
		}
		m.add("s")
	case TypeFunc:
		m.add("f_")
		m.addType(t.elem)
		if m.addTypes(t.members...); t.variant {
			m.add("vararg")
		}
		m.add("f")
	case TypeTarget:
		m.add("t" + t.name)
		for _, member := range t.members {
			m.add("_")
			m.addType(member)
		}
		for _, n := range t.ints {
			m.addCount("_", uint64(n))
		}
		m.add("t")
	default:
		m.add(mangledSimpleTypes[t.kind])
	}
}

func (info *intrinsicInfo) attrs(signature *Type) *AttrList {
	params := make([]*AttrSet, len(info.paramAttrs))
	for i, text := range info.paramAttrs {
		params[i] = tableAttrs(text, signature.members[i])
	}
	return signature.ctx.AttrList(tableAttrs(info.fnAttrs, signature), tableAttrs(info.retAttrs, signature.elem), params...)
}

var attrKindsByKeyword = func() map[string]AttrKind {
	kinds := make(map[string]AttrKind, AttrString)
	for kind := range AttrString {
		kinds[kind.String()] = kind
	}
	return kinds
}()

// tableAttrs reads the few spellings that the intrinsic tables use, for a position of type t.
func tableAttrs(text string, t *Type) *AttrSet {
	var attrs []Attr
	words, argument, _ := strings.Cut(strings.TrimSuffix(text, ")"), "(") // only the last has an argument
	for word := range strings.FieldsSeq(words) {
		attr := Attr{Kind: attrKindsByKeyword[word]}
		switch attr.Kind {
		case AttrMemory:
			attr.Int = uint64(tableMemoryEffects(argument))
		case AttrRange:
			width := t.Scalar().Width()
			attr.Bounds = []apint.Int{apint.NewSigned(width, -1), apint.NewSigned(width, 2)}
		}
		attrs = append(attrs, attr)
	}
	return t.ctx.AttrSet(attrs...)
}

func tableMemoryEffects(text string) MemoryEffects {
	var effects MemoryEffects
	for access := Reads; access <= ReadsWrites; access++ {
		if text == access.String() {
			return Everywhere(access)
		}
		for _, kind := range [...]MemoryKind{ArgMemory, InaccessibleMemory} {
			if strings.Contains(text+",", kind.String()+": "+access.String()+",") {
				effects = effects.With(kind, access)
			}
		}
	}
	return effects
}
