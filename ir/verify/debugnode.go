package verify

import (
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/dwarf"
)

// kindSet is a set of kinds of metadata.
type kindSet uint64

const (
	null   kindSet = 1 << 63
	tuple  kindSet = 1 << ir.MetadataTuple
	file   kindSet = 1 << ir.DIFile
	number kindSet = 1 << ir.MetadataValue

	anyType kindSet = 1<<ir.DIBasicType | 1<<ir.DIFixedPointType | 1<<ir.DIStringType | 1<<ir.DISubrangeType |
		1<<ir.DIDerivedType | 1<<ir.DICompositeType | 1<<ir.DISubroutineType
	localScope kindSet = 1<<ir.DISubprogram | 1<<ir.DILexicalBlock | 1<<ir.DILexicalBlockFile
	anyScope   kindSet = anyType | localScope | file | 1<<ir.DICompileUnit | 1<<ir.DINamespace | 1<<ir.DIModule |
		1<<ir.DICommonBlock
	computed      kindSet = 1<<ir.DILocalVariable | 1<<ir.DIGlobalVariable | 1<<ir.DIExpression
	templateParam kindSet = 1<<ir.DITemplateTypeParameter | 1<<ir.DITemplateValueParameter
	macro         kindSet = 1<<ir.DIMacro | 1<<ir.DIMacroFile
)

func (s kindSet) has(md *ir.Metadata) bool {
	if md == nil {
		return s&null != 0
	}
	return s>>md.Kind()&1 != 0
}

// fieldRule says what a field may refer to and, if that is a tuple, what its members may be.
type fieldRule struct {
	name             string
	allowed, members kindSet
	index            int
}

var fieldRules = func() (rules [ir.GenericDINode + 1][]fieldRule) {
	is := func(name string, allowed kindSet) fieldRule { return fieldRule{name: name, allowed: allowed} }
	may := func(name string, allowed kindSet) fieldRule { return is(name, allowed|null) }
	list := func(name string, members kindSet) fieldRule {
		return fieldRule{name: name, allowed: tuple | null, members: members}
	}
	inFile, inScope, local := may("file", file), may("scope", anyScope), is("scope", localScope)
	typed, based, generic := may("type", anyType), may("baseType", anyType), list("templateParams", templateParam)
	rules = [...][]fieldRule{
		ir.DILocation:         {local, may("inlinedAt", 1<<ir.DILocation)},
		ir.DILexicalBlock:     {local},
		ir.DILexicalBlockFile: {local},
		ir.DILabel:            {local, inFile},
		ir.DILocalVariable:    {local, inFile, may("type", anyType&^(1<<ir.DISubroutineType))},
		ir.DIGlobalVariable:   {inScope, inFile, typed, may("declaration", 1<<ir.DIDerivedType)},
		ir.DIDerivedType:      {inScope, inFile, based},
		ir.DICompositeType:    {inScope, inFile, based, may("vtableHolder", anyType), list("elements", ^null), generic},
		ir.DISubroutineType:   {list("types", anyType|null)},
		ir.DISubrangeType:     {inScope, inFile, based},
		ir.DINamespace:        {inScope},
		ir.DIImportedEntity:   {inScope},
		ir.DIMacroFile:        {inFile, list("nodes", macro)},
		ir.DISubrange: {
			may("count", number|computed), may("lowerBound", number|computed), may("upperBound", number|computed),
			may("stride", number|computed),
		},
		ir.DISubprogram: {
			inScope, inFile, may("type", 1<<ir.DISubroutineType), may("containingType", anyType), generic,
			may("unit", 1<<ir.DICompileUnit), may("declaration", 1<<ir.DISubprogram), list("thrownTypes", anyType),
			list("retainedNodes", 1<<ir.DILocalVariable|1<<ir.DILabel|1<<ir.DIImportedEntity|anyType),
		},
		ir.DICompileUnit: {
			is("file", file), list("enums", 1<<ir.DICompositeType), list("retainedTypes", anyType|1<<ir.DISubprogram),
			list("globals", 1<<ir.DIGlobalVariableExpression), list("imports", 1<<ir.DIImportedEntity), list("macros", macro),
		},
		ir.DIGlobalVariableExpression: {is("var", 1<<ir.DIGlobalVariable), may("expr", 1<<ir.DIExpression)},
		ir.DITemplateTypeParameter:    {typed},
		ir.DITemplateValueParameter:   {typed},
		ir.GenericDINode:              nil,
	}
	for kind, ofKind := range rules {
		for i := range ofKind {
			ofKind[i].index = ir.MetadataKind(kind).FieldByName(ofKind[i].name).Index
		}
	}
	return rules
}()

// allowedTags lists the tags that a kind of node can have, where that is limited. They are its first number.
var allowedTags = func() (tags [ir.GenericDINode + 1][]uint64) {
	for kind, names := range map[ir.MetadataKind]string{
		ir.DIBasicType:      "base_type unspecified_type string_type",
		ir.DIFixedPointType: "base_type",
		ir.DIStringType:     "string_type",
		ir.DIDerivedType: "member pointer_type typedef const_type reference_type inheritance rvalue_reference_type " +
			"volatile_type restrict_type ptr_to_member_type atomic_type immutable_type variable friend set_type " +
			"template_alias LLVM_ptrauth_type",
		ir.DICompositeType:          "structure_type class_type array_type enumeration_type union_type variant_part variant namelist",
		ir.DIImportedEntity:         "imported_declaration imported_module",
		ir.DITemplateValueParameter: "template_value_parameter GNU_template_template_param GNU_template_parameter_pack",
	} {
		for name := range strings.FieldsSeq(names) {
			tag, _ := dwarf.Tags.Value("DW_TAG_" + name)
			tags[kind] = append(tags[kind], tag)
		}
	}
	return tags
}()

func (v *verifier) debugNode(md *ir.Metadata) {
	if tags := allowedTags[md.Kind()]; tags != nil && !slices.Contains(tags, md.Nums()[0]) {
		v.failDebug("a " + md.Kind().String() + " cannot have this tag")
	}
	for _, rule := range fieldRules[md.Kind()] {
		ref := md.Refs()[rule.index]
		valid := rule.allowed.has(ref)
		if rule.members != 0 {
			for _, member := range ref.Refs() {
				valid = valid && rule.members.has(member)
			}
		}
		if !valid {
			v.failDebug("the " + rule.name + " of a " + md.Kind().String() + " refers to the wrong kind of metadata")
		}
	}
	switch md.Kind() {
	case ir.DILocation, ir.DILexicalBlock, ir.DILexicalBlockFile:
		scope := md.Scope()
		v.requireDebug(!scope.Is(ir.DISubprogram) || isDefinition(scope), "a local scope cannot be the declaration of a subprogram")
	case ir.DIExpression:
		v.requireDebug(dwarf.ValidExpression(md.Nums()), "the DIExpression is not valid")
	case ir.DISubprogram:
		v.subprogram(md)
	case ir.DICompileUnit:
		v.requireDebug(md.IsDistinct(), "a compile unit must be distinct")
		v.requireDebug(md.Filename() != "", "a compile unit needs a file name")
		v.requireDebug(v.whole.units[md] || len(v.whole.units) == 0, "a compile unit is not listed in !llvm.dbg.cu")
	case ir.DIFile:
		digits := [...]int{0, 32, 40, 64}[md.NumField("checksumkind")%4] // of MD5, SHA-1 and SHA-256
		checksum := md.Field("checksum").Text()
		v.requireDebug(digits == 0 || len(checksum) == digits && strings.Trim(checksum, "0123456789abcdefABCDEF") == "",
			"the checksum of a file does not fit its kind")
	case ir.DISubrange:
		count, known := ir.IntValue(md.Field("count").Value())
		v.requireDebug(md.Field("count") == nil || md.Field("upperBound") == nil, "a subrange cannot have both a count and an upper bound")
		v.requireDebug(!known || count.Int64() >= -1, "the count of a subrange cannot be below -1")
	case ir.DICompositeType:
		v.requireDebug(md.Nums()[0] != dwarf.TagArrayType || md.Field("baseType") != nil, "an array type needs a base type")
	case ir.DIModule, ir.DIMacro:
		v.requireDebug(md.Field("name") != nil, "this node needs a name")
	case ir.DIGlobalVariable:
		v.requireDebug(md.Field("type") != nil || md.NumField("isDefinition") == 0, "the definition of a variable needs a type")
	case ir.DIGlobalVariableExpression:
		v.fragment(md.Field("var"), md.Field("expr").Nums())
	}
}

// The positions of fields that are asked for too often to look them up by name.
var (
	subprogramFlags       = ir.DISubprogram.FieldByName("spFlags").Index
	subprogramUnit        = ir.DISubprogram.FieldByName("unit").Index
	subprogramDeclaration = ir.DISubprogram.FieldByName("declaration").Index
	subprogramRetained    = ir.DISubprogram.FieldByName("retainedNodes").Index
	variableArg           = ir.DILocalVariable.FieldByName("arg").Index
)

func isDefinition(subprogram *ir.Metadata) bool {
	return subprogram.Nums()[subprogramFlags]&dwarf.SubprogramDefinition != 0
}

func (v *verifier) subprogram(md *ir.Metadata) {
	unit, declaration := md.Ref(subprogramUnit), md.Ref(subprogramDeclaration)
	v.requireDebug(md.Field("file") != nil || md.Line() == 0, "a subprogram with a line needs a file")
	if isDefinition(md) {
		v.requireDebug(md.IsDistinct() && unit != nil, "the definition of a subprogram must be distinct and have a unit")
		v.requireDebug(declaration == nil || !isDefinition(declaration), "the declaration of a subprogram cannot be a definition")
	} else {
		v.requireDebug(unit == nil && declaration == nil, "the declaration of a subprogram can have no unit and no declaration")
	}
	for _, retained := range md.Ref(subprogramRetained).Refs() {
		v.requireDebug(v.subprogramOf(retained.Scope()) == md, "a subprogram retains a node of another one")
	}
}
