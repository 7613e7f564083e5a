package ir

import (
	"math"
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir/dwarf"
)

// MetadataKind tells strings, wrapped values, tuples and the specialised nodes apart.
type MetadataKind uint8

// The specialised nodes are named as in the text. Each keeps its fields in two lists,
// refs and nums, as Fields describes.
const (
	MetadataString MetadataKind = iota // !"text"
	MetadataValue                      // a wrapped Value
	MetadataTuple                      // !{...}: any number of refs

	DILocation
	DIExpression // any number of nums
	DIAssignID
	DIBasicType
	DICommonBlock
	DICompileUnit
	DICompositeType
	DIDerivedType
	DIEnumerator
	DIFile
	DIFixedPointType
	DIGenericSubrange
	DIGlobalVariable
	DIGlobalVariableExpression
	DIImportedEntity
	DILabel
	DILexicalBlock
	DILexicalBlockFile
	DILocalVariable
	DIMacro
	DIMacroFile
	DIModule
	DINamespace
	DIObjCProperty
	DIStringType
	DISubprogram
	DISubrange
	DISubrangeType
	DISubroutineType
	DITemplateTypeParameter
	DITemplateValueParameter
	GenericDINode // its "operands" are any number of refs after the header

	numMetadataKinds
)

// String returns the name that the text gives a specialised node, such as "DILocation".
func (k MetadataKind) String() string { return nodeSchemas[k].name }

// Fields returns the kind's fields in the order in which they are printed. The slice is shared.
func (k MetadataKind) Fields() []Field { return nodeSchemas[k].fields }

// NumRefs returns how many fields are stored as refs.
func (k MetadataKind) NumRefs() int { return nodeSchemas[k].numRefs }

// NumNums returns how many fields are stored as nums.
func (k MetadataKind) NumNums() int { return len(nodeSchemas[k].fields) - nodeSchemas[k].numRefs }

// FieldByName returns the field that the text calls name, or nil if the kind has none.
func (k MetadataKind) FieldByName(name string) *Field {
	fields := nodeSchemas[k].fields
	for i := range fields {
		if fields[i].Name == name {
			return &fields[i]
		}
	}
	return nil
}

type nodeSchema struct {
	name    string
	fields  []Field
	numRefs int
}

// newNodeSchema lays out fields given in print order. Nums keep that order. Refs take the order of
// refOrder, which is that of LLVM's operands and so decides how nodes are numbered in the text.
func newNodeSchema(name, refOrder string, fields ...Field) nodeSchema {
	refs, nums := strings.Fields(refOrder), 0
	for i := range fields {
		if f := &fields[i]; f.IsRef() {
			f.Index = slices.Index(refs, f.Name)
		} else {
			f.Index = nums
			nums++
		}
	}
	return nodeSchema{name, fields, len(refs)}
}

// Positions among nums of the fields on which the printing of others depends.
const (
	fileChecksumKindNum = 0
	unitLanguageNameNum = 1
	fixedPointKindNum   = 4
	derivedPtrAuthNum   = 5
	subprogramIndexNum  = 2
	subprogramFlagsNum  = 5
)

func diHasChecksum(nums []uint64) bool     { return nums[fileChecksumKindNum] != 0 }
func diHasLanguageName(nums []uint64) bool { return nums[unitLanguageNameNum] != 0 }
func diHasLanguage(nums []uint64) bool     { return !diHasLanguageName(nums) }
func diIsRational(nums []uint64) bool      { return nums[fixedPointKindNum] == dwarf.FixedPointRational }
func diHasFactor(nums []uint64) bool       { return !diIsRational(nums) }
func diHasPtrAuth(nums []uint64) bool      { return nums[derivedPtrAuthNum] != 0 }
func diNever([]uint64) bool                { return false }

func diIsVirtual(nums []uint64) bool {
	return nums[subprogramIndexNum] != 0 || nums[subprogramFlagsNum]&dwarf.SubprogramVirtuality != 0
}

var nodeSchemas = func() [numMetadataKinds]nodeSchema {
	var (
		tag         = diField("tag", FieldTag)
		name        = diString("name")
		scope       = diRef("scope")
		localScope  = scope.required().nonNull().always()
		file        = diRef("file")
		line        = diNumber("line")
		column      = diNumber("column").upTo(math.MaxUint16)
		typ         = diRef("type")
		size        = diSize("size")
		align       = diNumber("align")
		encoding    = diField("encoding", FieldEncoding)
		flags       = diField("flags", FieldFlags)
		annotations = diRef("annotations")
		node        = newNodeSchema
	)
	return [numMetadataKinds]nodeSchema{
		MetadataString: {name: "string"},
		MetadataValue:  {name: "value"},
		MetadataTuple:  {name: "tuple"},
		DIExpression:   {name: "DIExpression"},
		DIAssignID:     {name: "DIAssignID"},

		DILocation: node("DILocation", "scope inlinedAt",
			line.always(), column, localScope, diRef("inlinedAt"), diBool("isImplicitCode"),
			diNumber("atomGroup").upTo(math.MaxUint64), diNumber("atomRank").upTo(math.MaxUint8)),

		DIBasicType: node("DIBasicType", "name size",
			tag.orElse(dwarf.TagBaseType), name, size, align, diNumber("dataSize"), encoding,
			diNumber("num_extra_inhabitants"), flags),

		DICommonBlock: node("DICommonBlock", "scope declaration name file",
			scope.required().always(), diRef("declaration").always(), name, file, line),

		DICompileUnit: node("DICompileUnit",
			"file producer flags splitDebugFilename enums retainedTypes globals imports macros sysroot sdk",
			diField("language", FieldLanguage).always().only(diHasLanguage),
			diField("sourceLanguageName", FieldLanguageName),
			diNumber("sourceLanguageVersion").only(diHasLanguageName),
			file.required().nonNull().always(), diString("producer"), diBool("isOptimized").always(),
			diString("flags"), diNumber("runtimeVersion").always(), diString("splitDebugFilename"),
			diField("emissionKind", FieldEmissionKind).always(), diRef("enums"), diRef("retainedTypes"),
			diRef("globals"), diRef("imports"), diRef("macros"), diNumber("dwoId").upTo(math.MaxUint64),
			diBool("splitDebugInlining").orElse(1), diBool("debugInfoForProfiling"),
			diField("nameTableKind", FieldNameTableKind), diBool("rangesBaseAddress"),
			diString("sysroot"), diString("sdk")),

		DICompositeType: node("DICompositeType",
			"file scope name size offset baseType elements vtableHolder templateParams identifier "+
				"discriminator dataLocation associated allocated rank annotations specification bitStride",
			tag.required().always(), name, scope, file, line, diRef("baseType"), size, align, diSize("offset"),
			diNumber("num_extra_inhabitants"), flags, diRef("elements"), diField("runtimeLang", FieldLanguage),
			diRef("vtableHolder"), diRef("templateParams"), diString("identifier"), diRef("discriminator"),
			diRef("dataLocation"), diRef("associated"), diRef("allocated"), diBound("rank"), annotations,
			diRef("specification"), diField("enumKind", FieldEnumKind).orElse(FieldAbsent), diRef("bitStride")),

		DIDerivedType: node("DIDerivedType", "file scope name size offset baseType extraData annotations",
			tag.required().always(), name, scope, file, line, diRef("baseType").required().always(), size, align,
			diSize("offset"), flags, diRef("extraData"), diNumber("dwarfAddressSpace").orElse(FieldAbsent),
			annotations, diNumber("ptrAuthKey").upTo(7),
			diBool("ptrAuthIsAddressDiscriminated").always().only(diHasPtrAuth),
			diNumber("ptrAuthExtraDiscriminator").upTo(math.MaxUint16).only(diHasPtrAuth),
			diBool("ptrAuthIsaPointer").always().only(diHasPtrAuth),
			diBool("ptrAuthAuthenticatesNullValues").always().only(diHasPtrAuth)),

		DIEnumerator: node("DIEnumerator", "name value",
			name.required().always(), diField("value", FieldWideInt).required().always(), diBool("isUnsigned")),

		DIFile: node("DIFile", "filename directory checksum source",
			diString("filename").required().always(), diString("directory").required().always(),
			diField("checksumkind", FieldChecksumKind), diString("checksum").always().only(diHasChecksum),
			diString("source").keepEmpty()),

		DIFixedPointType: node("DIFixedPointType", "name size numerator denominator",
			tag.orElse(dwarf.TagBaseType), name, size, align, encoding, flags,
			diField("kind", FieldFixedPointKind).always(), diField("factor", FieldSigned).only(diHasFactor),
			diField("numerator", FieldWideInt).always().only(diIsRational),
			diField("denominator", FieldWideInt).always().only(diIsRational)),

		DIGenericSubrange: node("DIGenericSubrange", "count lowerBound upperBound stride",
			diField("count", FieldExprBound), diField("lowerBound", FieldExprBound),
			diField("upperBound", FieldExprBound), diField("stride", FieldExprBound)),

		DIGlobalVariable: node("DIGlobalVariable",
			"scope name file type linkageName declaration templateParams annotations",
			name.nonNull(), diString("linkageName"), scope.always(), file, line, typ, diBool("isLocal").always(),
			diBool("isDefinition").orElse(1).always(), diRef("declaration"), diRef("templateParams"), align,
			annotations),

		DIGlobalVariableExpression: node("DIGlobalVariableExpression", "var expr",
			diRef("var").required(), diRef("expr").required()),

		DIImportedEntity: node("DIImportedEntity", "scope entity name file elements",
			tag.required().always(), name, scope.required().always(), diRef("entity"), file, line,
			diRef("elements")),

		DILabel: node("DILabel", "scope name file",
			localScope, name.required(), file.required(), line.required(), column, diBool("isArtificial"),
			diNumber("coroSuspendIdx").orElse(FieldAbsent)),

		DILexicalBlock: node("DILexicalBlock", "file scope", localScope, file, line, column),

		DILexicalBlockFile: node("DILexicalBlockFile", "file scope",
			localScope, file, diNumber("discriminator").required().always()),

		DILocalVariable: node("DILocalVariable", "scope name file type annotations",
			name, diNumber("arg").upTo(math.MaxUint16), localScope, file, line, typ, flags, align, annotations),

		DIMacro: node("DIMacro", "name value",
			diField("type", FieldMacroKind).required().always(), line, name.required(), diString("value")),

		DIMacroFile: node("DIMacroFile", "file nodes",
			diField("type", FieldMacroKind).orElse(dwarf.MacroStartFile).only(diNever), line,
			file.required().always(), diRef("nodes")),

		DIModule: node("DIModule", "file scope name configMacros includePath apinotes",
			scope.required().always(), name.required(), diString("configMacros"), diString("includePath"),
			diString("apinotes"), file, line, diBool("isDecl")),

		DINamespace: node("DINamespace", "scope name", name, scope.required().always(), diBool("exportSymbols")),

		DIObjCProperty: node("DIObjCProperty", "name file getter setter type",
			name, file, line, diString("setter"), diString("getter"), diNumber("attributes"), typ),

		DIStringType: node("DIStringType", "name size stringLength stringLengthExpression stringLocationExpression",
			tag.orElse(dwarf.TagStringType), name, diRef("stringLength"), diRef("stringLengthExpression"),
			diRef("stringLocationExpression"), size, align, encoding),

		DISubprogram: node("DISubprogram",
			"file scope name linkageName type unit declaration retainedNodes containingType templateParams "+
				"thrownTypes annotations targetFuncName",
			name, diString("linkageName"), scope.always(), file, line, typ, diNumber("scopeLine"),
			diRef("containingType"), diNumber("virtualIndex").always().only(diIsVirtual),
			diField("thisAdjustment", FieldSigned), flags, diField("spFlags", FieldSPFlags).always(), diRef("unit"),
			diRef("templateParams"), diRef("declaration"), diRef("retainedNodes"), diRef("thrownTypes"),
			annotations, diString("targetFuncName"), diBool("keyInstructions")),

		DISubrange: node("DISubrange", "count lowerBound upperBound stride",
			diBound("count"), diBound("lowerBound"), diBound("upperBound"), diBound("stride")),

		DISubrangeType: node("DISubrangeType", "file scope name size baseType lowerBound upperBound stride bias",
			name, scope, file, line, size, align, flags, diRef("baseType").always(), diBound("lowerBound"),
			diBound("upperBound"), diBound("stride"), diBound("bias")),

		DISubroutineType: node("DISubroutineType", "types",
			flags, diField("cc", FieldCallingConv), diRef("types").required().always()),

		DITemplateTypeParameter: node("DITemplateTypeParameter", "name type",
			name, typ.required().always(), diBool("defaulted")),

		DITemplateValueParameter: node("DITemplateValueParameter", "name type value",
			tag.orElse(dwarf.TagTemplateValueParameter), name, typ, diBool("defaulted"),
			diRef("value").required().always()),

		GenericDINode: node("GenericDINode", "header", tag.required().always(), diString("header")),
	}
}()
