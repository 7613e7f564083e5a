// Package dwarf holds the names that LLVM IR gives to DWARF's constants and to
// its own debug-info enumerations.
package dwarf

import "sync"

// A Table maps between the values of one enumeration and their names.
type Table struct {
	index func() *index // built on first use, since many modules have no debug information
}

type index struct {
	names  map[uint64]string
	small  [256]string
	values map[string]uint64
}

type entry struct {
	value uint64
	name  string
}

func newTable(prefix string, entries []entry) *Table {
	return &Table{sync.OnceValue(func() *index {
		x := &index{names: map[uint64]string{}, values: make(map[string]uint64, len(entries))}
		for _, e := range entries {
			name := prefix + e.name
			x.values[name] = e.value
			if e.value < uint64(len(x.small)) {
				x.small[e.value] = name
			} else {
				x.names[e.value] = name
			}
		}
		return x
	})}
}

// Name returns the full name of a value, such as "DW_TAG_member", or "" if it has none.
func (t *Table) Name(value uint64) string {
	x := t.index()
	if value < uint64(len(x.small)) {
		return x.small[value]
	}
	return x.names[value]
}

// Value returns the value that a full name stands for.
func (t *Table) Value(name string) (value uint64, ok bool) {
	value, ok = t.index().values[name]
	return value, ok
}

// Tags that code refers to.
const (
	TagArrayType              = 0x01
	TagBaseType               = 0x24
	TagStringType             = 0x12
	TagTemplateValueParameter = 0x30
)

// Operators that code refers to.
const (
	OpDeref           = 0x06
	OpConstu          = 0x10
	OpConsts          = 0x11
	OpDup             = 0x12
	OpOver            = 0x14
	OpSwap            = 0x16
	OpRot             = 0x17
	OpXderef          = 0x18
	OpAbs             = 0x19
	OpAnd             = 0x1a
	OpDiv             = 0x1b
	OpMinus           = 0x1c
	OpMod             = 0x1d
	OpMul             = 0x1e
	OpNeg             = 0x1f
	OpNot             = 0x20
	OpOr              = 0x21
	OpPlus            = 0x22
	OpPlusUconst      = 0x23
	OpShl             = 0x24
	OpShr             = 0x25
	OpShra            = 0x26
	OpXor             = 0x27
	OpEq              = 0x29
	OpGe              = 0x2a
	OpGt              = 0x2b
	OpLe              = 0x2c
	OpLt              = 0x2d
	OpNe              = 0x2e
	OpLit0            = 0x30
	OpReg0            = 0x50
	OpBreg0           = 0x70
	OpBreg31          = 0x8f
	OpRegx            = 0x90
	OpBregx           = 0x92
	OpDerefSize       = 0x94
	OpPushObjectAddr  = 0x97
	OpStackValue      = 0x9f
	OpFragment        = 0x1000
	OpConvert         = 0x1001
	OpTagOffset       = 0x1002
	OpEntryValue      = 0x1003
	OpImplicitPointer = 0x1004
	OpArg             = 0x1005
	OpExtractBitsSext = 0x1006
	OpExtractBitsZext = 0x1007
)

// Other values that code refers to.
const (
	MacroStartFile      = 3
	FixedPointRational  = 2
	EncodingSignedFixed = 0x0d

	SubprogramVirtuality  = 3 // a mask
	SubprogramLocalToUnit = 1 << 2
	SubprogramDefinition  = 1 << 3
	SubprogramOptimized   = 1 << 4
)
