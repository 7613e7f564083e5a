package text

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// Most of a file is spelt exactly as LLVM prints it. The shortcuts here match such text byte by byte and
// skip several tokens at once. Each leaves anything else to the lexer.

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// load8 returns the eight bytes at i, the first one lowest, or 0 if there are fewer.
func load8(src string, i int) uint64 {
	if i < 0 || i+8 > len(src) {
		return 0
	}
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(src)), i))[:])
}

// plainBytes counts the letters, digits and underscores that start eight bytes.
func plainBytes(w uint64) int {
	x := w &^ highBits
	folded := x | 0x20*lowBits
	letter := (folded + (0x80-'a')*lowBits) &^ (folded + (0x7f-'z')*lowBits)
	digit := (x + (0x80-'0')*lowBits) &^ (x + (0x7f-'9')*lowBits)
	underscore := ^(x ^ '_'*lowBits + 0x7f*lowBits)
	return bits.TrailingZeros64(highBits&^((letter|digit|underscore)&^w)) >> 3
}

// byteSet holds 1 for its members.
type byteSet [256]uint8

func newByteSet(members string) (set byteSet) {
	for _, c := range []byte(members) {
		set[c] = 1
	}
	return set
}

// skip returns the end of the run of members that starts at i.
func (set *byteSet) skip(src string, i int) int {
	rest := src[i:]
	for len(rest) >= 8 && set[rest[0]]&set[rest[1]]&set[rest[2]]&set[rest[3]]&set[rest[4]]&set[rest[5]]&set[rest[6]]&set[rest[7]] != 0 {
		rest = rest[8:]
	}
	for i = len(src) - len(rest); uint(i) < uint(len(src)) && set[src[i]] != 0; {
		i++
	}
	return i
}

// spaces counts the spaces at i, up to eight.
func spaces(src string, i int) int { return bits.TrailingZeros64(load8(src, i)^' '*lowBits) >> 3 }

// follows reports whether the current token is directly followed by some text.
func (l *lexer) follows(text string) bool {
	return len(l.src)-l.pos >= len(text) && l.src[l.pos:l.pos+len(text)] == text
}

// plainNumber reads up to nine digits at i that end a token.
func (l *lexer) plainNumber(i int) (value uint32, end int, ok bool) {
	wide, end := digits(l.src, i)
	c := l.at(end)
	return uint32(wide), end, uint(end-i-1) < 9 && (c == ',' || c == ')' || c == '\n')
}

// resume is seek, but quicker at a comma or a closing parenthesis.
func (l *lexer) resume(i int) {
	if c := l.at(i); c == ',' || c == ')' {
		l.tok, l.prevEnd, l.start, l.pos = token(c), i, i, i+1
	} else {
		l.seek(i)
	}
}

// quickAlign reads ", align N", or returns 0.
func (l *lexer) quickAlign() uint64 {
	if l.tok == ',' && l.follows(" align ") {
		if align, end, ok := l.plainNumber(l.pos + len(" align ")); ok && bits.OnesCount32(align) == 1 {
			l.resume(end)
			return uint64(align)
		}
	}
	return 0
}

// skipAssignment moves past the current token and the "=" that must follow it.
func (l *lexer) skipAssignment() {
	if l.follows(" = ") {
		l.seek(l.pos + len(" = "))
		return
	}
	l.next()
	l.expect('=')
}

// lexLocal moves on to a local's name, which must follow after one space.
func (l *lexer) lexLocal() {
	l.prevEnd, l.start = l.pos, l.pos+1
	l.lexName(l.start+1, tokLocal)
}
