// Package bitstream reads and writes LLVM's bitstream container: nested blocks of records, each a
// code and a list of numbers, which abbreviations pack tightly. It knows nothing about IR.
//
// A [Cursor] reads one block and steps over the blocks inside it, so that those can be read in any
// order and in parallel. A [Writer] picks an abbreviation for each record by itself, and the output of
// several can be joined.
package bitstream

// The abbreviation IDs that every block has.
const (
	idEndBlock = iota
	idEnterBlock
	idDefineAbbrev
	idUnabbreviated
	idFirstAbbrev
)

// BlockInfoID is the ID of the block that holds abbreviations for other blocks.
const BlockInfoID = 0

const (
	codeSetBlockID = 1
	topLevelWidth  = 2
	maxFieldWidth  = 32
	// maxAbbrevFields bounds how many numbers a record of a few bits can stand for.
	maxAbbrevFields = 64
)

// encoding is numbered as in the stream, where a literal is marked apart.
type encoding uint8

const (
	literal encoding = iota
	fixed
	vbr
	array
	char6
	blob
)

// Field says how an abbreviation stores one number of a record.
type Field struct {
	encoding encoding
	value    uint64 // the literal, or the width
}

// Literal is a number that is always v, and takes no room.
func Literal(v uint64) Field { return Field{literal, v} }

// Fixed is a number of 1 to 32 bits.
func Fixed(width int) Field { return Field{fixed, uint64(width)} }

// VBR is a number of any size, in chunks of 2 to 32 bits.
func VBR(width int) Field { return Field{vbr, uint64(width)} }

// Char6 is one of the characters a-z, A-Z, 0-9, '.' and '_'.
func Char6() Field { return Field{encoding: char6} }

// Array stands for all remaining numbers. Their field follows it, and is the last.
func Array() Field { return Field{encoding: array} }

// Blob is a last field of aligned bytes.
func Blob() Field { return Field{encoding: blob} }

// Abbrev is the shape of some records. Its first field is their code.
type Abbrev []Field

// NewAbbrev returns an abbreviation for the records of one code.
func NewAbbrev(code uint64, fields ...Field) Abbrev {
	return append(Abbrev{Literal(code)}, fields...)
}

func (a Abbrev) wellFormed() bool {
	for i, f := range a {
		switch f.encoding {
		case array:
			if i == 0 || i != len(a)-2 || a[i+1].encoding == literal || a[i+1].encoding == blob {
				return false
			}
		case blob:
			if i == 0 || i != len(a)-1 {
				return false
			}
		}
	}
	return len(a) > 0
}

const char6Alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"

// char6Codes holds each character's code plus one.
var char6Codes = func() (codes [256]uint8) {
	for i := range len(char6Alphabet) {
		codes[char6Alphabet[i]] = uint8(i + 1)
	}
	return codes
}()
