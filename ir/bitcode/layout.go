package bitcode

import (
	"strings"

	"github.com/loopopt/loopopt/ir"
)

// nodeLayout says in which order a record holds the fields of a debug-info node. What each field is,
// is said by the node's schema in package ir.
//
// The record starts with a head: bit 0 marks a distinct node, and the others its version or a flag.
type nodeLayout struct {
	code    uint64
	kind    ir.MetadataKind
	version uint64    // the bits of the head that LLVM 14 and later always set
	mark    uint64    // those of the version that other writers may leave out
	sizeBit uint64    // the bit of the head that says that sizes are metadata, not numbers
	flag    *ir.Field // the field that bit 1 of the head holds
	slots   []slot
	// required is the number of slots that a record must have.
	required int
	// defaults is the nums of a node whose record ends early, as those of older releases do.
	defaults []uint64
}

// slot is one field of a record.
type slot struct {
	form  slotForm
	field *ir.Field
	more  []*ir.Field // further fields that are packed into the same number
}

type slotForm uint8

const (
	slotRef      slotForm = iota // an ID plus one, or 0 for null
	slotNumber                   // as it is
	slotSize                     // a slotRef, or a number in a record without the sizeBit
	slotWide                     // a count of words and a width in one number, then the words
	slotUnused                   // 0
	slotNonNull                  // an ID
	slotOptional                 // the number plus one, or 0 if absent
	slotEnumKind                 // the number, or 32 ones if absent
	slotLanguage                 // the first field, or the second plus versionedLanguage
	slotPtrAuth                  // the fields, at ptrAuthShifts
	slotWidth                    // the width of an integer whose words end the record
	slotWords                    // those words
	slotMoreRefs                 // any number of slotRef
	slotMoreNums                 // any number of slotNumber
)

const versionedLanguage = 1 << 63

var ptrAuthShifts = [...]int{0, 4, 5, 21, 22, 23}

var slotForms = map[string]slotForm{
	"unused": slotUnused, "nonNull": slotNonNull, "optional": slotOptional, "enumKind": slotEnumKind,
	"language": slotLanguage, "ptrAuth": slotPtrAuth, "width": slotWidth, "words": slotWords,
	"refs": slotMoreRefs, "nums": slotMoreNums,
}

// newLayout takes the slots as field names. "form(a,b)" gives a form other than the fields' class
// implies. The slots after a "|" may be missing.
func newLayout(code uint64, kind ir.MetadataKind, slots string) *nodeLayout {
	l := &nodeLayout{code: code, kind: kind, defaults: make([]uint64, kind.NumNums())}
	for _, f := range kind.Fields() {
		if !f.IsRef() {
			l.defaults[f.Index] = f.Default
		}
	}
	always, later, _ := strings.Cut(slots, "|")
	l.required = len(strings.Fields(always))
	for word := range strings.FieldsSeq(always + later) {
		form, names, explicit := strings.Cut(strings.TrimSuffix(word, ")"), "(")
		if !explicit {
			l.slots = append(l.slots, plainSlot(kind.FieldByName(word)))
			continue
		}
		s := slot{form: slotForms[form]}
		for name := range strings.SplitSeq(names, ",") {
			s.more = append(s.more, kind.FieldByName(name))
		}
		s.field, s.more = s.more[0], s.more[1:]
		l.slots = append(l.slots, s)
	}
	return l
}

func plainSlot(f *ir.Field) slot {
	switch {
	case f.Class == ir.FieldSize:
		return slot{form: slotSize, field: f}
	case f.Class == ir.FieldWideInt:
		return slot{form: slotWide, field: f}
	case f.IsRef():
		return slot{form: slotRef, field: f}
	}
	return slot{form: slotNumber, field: f}
}

func (l *nodeLayout) versioned(bits uint64) *nodeLayout { l.version = bits; return l }
func (l *nodeLayout) marked(bit uint64) *nodeLayout     { l.version, l.mark = bit, bit; return l }
func (l *nodeLayout) sized(bit uint64) *nodeLayout      { l.sizeBit = bit; return l }
func (l *nodeLayout) flagged(name string) *nodeLayout   { l.flag = l.kind.FieldByName(name); return l }

func nodeLayouts() []*nodeLayout {
	return []*nodeLayout{
		newLayout(7, ir.DILocation, "line column nonNull(scope) inlinedAt | isImplicitCode atomGroup atomRank"),
		newLayout(12, ir.GenericDINode, "tag unused() header refs()"),
		newLayout(13, ir.DISubrange, "count lowerBound upperBound stride").versioned(4),
		newLayout(14, ir.DIEnumerator, "width(value) name words(value)").versioned(4).flagged("isUnsigned"),
		newLayout(15, ir.DIBasicType, "tag name size align encoding | flags num_extra_inhabitants dataSize").sized(2),
		newLayout(16, ir.DIFile, "filename directory | checksumkind checksum source"),
		newLayout(17, ir.DIDerivedType, `tag name file line scope baseType size align offset flags extraData |
			optional(dwarfAddressSpace) annotations ptrAuth(ptrAuthKey,ptrAuthIsAddressDiscriminated,`+
			"ptrAuthExtraDiscriminator,ptrAuthIsaPointer,ptrAuthAuthenticatesNullValues)").sized(2),
		newLayout(18, ir.DICompositeType, `tag name file line scope baseType size align offset flags elements
			runtimeLang vtableHolder templateParams identifier | discriminator dataLocation associated allocated rank
			annotations num_extra_inhabitants specification enumKind(enumKind) bitStride`).marked(2).sized(4),
		newLayout(19, ir.DISubroutineType, "flags types | cc").marked(2),
		newLayout(20, ir.DICompileUnit, `language(language,sourceLanguageName) file producer isOptimized flags
			runtimeVersion splitDebugFilename emissionKind enums retainedTypes unused() globals imports | dwoId macros
			splitDebugInlining debugInfoForProfiling nameTableKind rangesBaseAddress sysroot sdk sourceLanguageVersion`),
		newLayout(21, ir.DISubprogram, `scope name linkageName file line type scopeLine containingType spFlags
			virtualIndex flags unit templateParams declaration retainedNodes thisAdjustment thrownTypes | annotations
			targetFuncName keyInstructions`).versioned(6),
		newLayout(22, ir.DILexicalBlock, "scope file line column"),
		newLayout(23, ir.DILexicalBlockFile, "scope file discriminator"),
		newLayout(24, ir.DINamespace, "scope name").flagged("exportSymbols"),
		newLayout(25, ir.DITemplateTypeParameter, "name type | defaulted"),
		newLayout(26, ir.DITemplateValueParameter, "tag name type defaulted value"),
		newLayout(27, ir.DIGlobalVariable, `scope name linkageName file line type isLocal isDefinition declaration
			templateParams align | annotations`).versioned(4),
		newLayout(28, ir.DILocalVariable, "scope name file line type arg flags align | annotations").versioned(2),
		newLayout(29, ir.DIExpression, "nums()").versioned(6),
		newLayout(30, ir.DIObjCProperty, "name file line setter getter attributes type"),
		newLayout(31, ir.DIImportedEntity, "tag scope entity line name | file elements"),
		newLayout(32, ir.DIModule, "file scope name configMacros includePath apinotes line isDecl"),
		newLayout(33, ir.DIMacro, "type line name value"),
		newLayout(34, ir.DIMacroFile, "type line file nodes"),
		newLayout(37, ir.DIGlobalVariableExpression, "var expr"),
		newLayout(40, ir.DILabel, "scope name file line | column coroSuspendIdx").flagged("isArtificial"),
		newLayout(41, ir.DIStringType, `tag name stringLength stringLengthExpression stringLocationExpression size
			align encoding`).sized(2),
		newLayout(44, ir.DICommonBlock, "scope declaration name file line"),
		newLayout(45, ir.DIGenericSubrange, "count lowerBound upperBound stride"),
		newLayout(47, ir.DIAssignID, ""),
		newLayout(48, ir.DISubrangeType, `name file line scope size align flags baseType lowerBound upperBound stride
			bias`).sized(2),
		newLayout(49, ir.DIFixedPointType, "tag name size align encoding flags kind factor numerator denominator").sized(2),
	}
}

var layoutsByCode, layoutsByKind = func() (byCode, byKind [64]*nodeLayout) {
	for _, l := range nodeLayouts() {
		byCode[l.code], byKind[l.kind] = l, l
	}
	return byCode, byKind
}()
