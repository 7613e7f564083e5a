package ir

import (
	"math"

	"github.com/loopopt/loopopt/ir/dwarf"
)

// FieldClass says what a field of a debug-info node holds, and so how it is spelt.
type FieldClass uint8

// The classes up to FieldWideInt are stored among a node's refs, where nil means absent;
// the rest among its nums.
const (
	FieldRef       FieldClass = iota // any metadata, or null
	FieldString                      // a MetadataString; "" is stored as nil unless Field.KeepEmpty
	FieldSize                        // a node, or an unsigned number stored as a wrapped i64 constant
	FieldBound                       // a node, or a signed number stored as a wrapped i64 constant
	FieldExprBound                   // a node, or a signed number stored as !DIExpression(DW_OP_consts, n)
	FieldWideInt                     // a number of any width, stored as a wrapped integer constant

	FieldUnsigned
	FieldSigned // stored in two's complement
	FieldBool
	FieldTag            // DW_TAG_*
	FieldEncoding       // DW_ATE_*
	FieldLanguage       // DW_LANG_*
	FieldLanguageName   // DW_LNAME_*
	FieldCallingConv    // DW_CC_*
	FieldMacroKind      // DW_MACINFO_*
	FieldEnumKind       // DW_APPLE_ENUM_KIND_*
	FieldEmissionKind   // FullDebug, ...
	FieldNameTableKind  // GNU, ...
	FieldFixedPointKind // Binary, ...
	FieldChecksumKind   // CSK_*
	FieldFlags          // DIFlag* joined by |
	FieldSPFlags        // DISPFlag* joined by |
)

var fieldClassNames = [FieldSPFlags + 1]*dwarf.Table{
	FieldTag:            dwarf.Tags,
	FieldEncoding:       dwarf.Encodings,
	FieldLanguage:       dwarf.Languages,
	FieldLanguageName:   dwarf.LanguageNames,
	FieldCallingConv:    dwarf.CallingConventions,
	FieldMacroKind:      dwarf.MacroKinds,
	FieldEnumKind:       dwarf.EnumKinds,
	FieldEmissionKind:   dwarf.EmissionKinds,
	FieldNameTableKind:  dwarf.NameTableKinds,
	FieldFixedPointKind: dwarf.FixedPointKinds,
	FieldChecksumKind:   dwarf.ChecksumKinds,
	FieldFlags:          dwarf.Flags,
	FieldSPFlags:        dwarf.SubprogramFlags,
}

// Keyword returns the name of a value or single flag of this class, or "" if it has none.
func (c FieldClass) Keyword(value uint64) string {
	if names := fieldClassNames[c]; names != nil {
		return names.Name(value)
	}
	return ""
}

// Value returns the value or single flag that a keyword of this class stands for.
func (c FieldClass) Value(keyword string) (value uint64, ok bool) {
	if names := fieldClassNames[c]; names != nil {
		return names.Value(keyword)
	}
	return 0, false
}

// FieldAbsent is the default of the numeric fields for which zero differs from not being given.
const FieldAbsent = math.MaxUint64

// A Field describes one named field of a specialised metadata node.
type Field struct {
	Name      string
	Class     FieldClass
	Index     int    // position among the node's refs or nums; see IsRef
	Default   uint64 // what a numeric field holds when the text leaves it out
	Max       uint64 // the largest value of a numeric field; a signed one goes down to -Max-1
	Required  bool   // the text must give it
	NonNull   bool   // when given, it may not be null or ""
	KeepEmpty bool   // "" differs from not being given
	Always    bool   // printed even when it holds its default

	// when, if set, must hold of the node's nums for the field to be printed.
	when func(nums []uint64) bool
}

// IsRef reports whether the field is stored among a node's refs rather than its nums.
func (f *Field) IsRef() bool { return f.Class <= FieldWideInt }

// Applies reports whether the field has a meaning in a node with these nums. A field is printed
// if it applies, and is either marked Always or does not hold its default.
func (f *Field) Applies(nums []uint64) bool { return f.when == nil || f.when(nums) }

func (f Field) required() Field  { f.Required = true; return f }
func (f Field) nonNull() Field   { f.NonNull = true; return f }
func (f Field) keepEmpty() Field { f.KeepEmpty = true; return f }
func (f Field) always() Field    { f.Always = true; return f }

func (f Field) orElse(value uint64) Field { f.Default = value; return f }
func (f Field) upTo(limit uint64) Field   { f.Max = limit; return f }

func (f Field) only(when func(nums []uint64) bool) Field { f.when = when; return f }

func diField(name string, class FieldClass) Field {
	f := Field{Name: name, Class: class, Max: math.MaxUint32}
	switch class {
	case FieldBool:
		f.Max = 1
	case FieldSigned:
		f.Max = math.MaxInt32
	case FieldTag, FieldLanguage, FieldLanguageName:
		f.Max = math.MaxUint16
	case FieldEncoding, FieldCallingConv, FieldMacroKind:
		f.Max = math.MaxUint8
	case FieldEmissionKind, FieldNameTableKind, FieldChecksumKind:
		f.Max = 3
	case FieldFixedPointKind:
		f.Max = dwarf.FixedPointRational
	}
	return f
}

func diRef(name string) Field    { return diField(name, FieldRef) }
func diString(name string) Field { return diField(name, FieldString) }
func diNumber(name string) Field { return diField(name, FieldUnsigned) }
func diBool(name string) Field   { return diField(name, FieldBool) }
func diSize(name string) Field   { return diField(name, FieldSize) }
func diBound(name string) Field  { return diField(name, FieldBound) }
