package text

import (
	"math"
	"strconv"
	"strings"
)

// is reports whether the current token is the given keyword.
func (l *lexer) is(word string) bool { return l.tok == tokWord && l.text == word }

// eat moves past the current token if it is of the given kind.
func (l *lexer) eat(kind token) bool {
	if l.tok != kind {
		return false
	}
	l.next()
	return true
}

// eatWord moves past the current token if it is the given keyword.
func (l *lexer) eatWord(word string) bool {
	if !l.is(word) {
		return false
	}
	l.next()
	return true
}

// expect moves past the given punctuation.
func (l *lexer) expect(punctuation token) {
	if l.tok != punctuation {
		l.unexpected("'" + string(rune(punctuation)) + "'")
	}
	l.next()
}

func (l *lexer) expectWord(word string) {
	if !l.is(word) {
		l.unexpected("'" + word + "'")
	}
	l.next()
}

// unexpected reports that the current token is not what the grammar asks for.
func (l *lexer) unexpected(wanted string) {
	if l.tok == tokEOF {
		l.failAt(len(strings.TrimRight(l.src, " \t\r\n")), "expected %s, found the end of the file", wanted)
	}
	l.fail("expected %s, found '%s'", wanted, l.spelling())
}

// spelling returns the current token as it is written, cut to a length fit for a message.
func (l *lexer) spelling() string { return clip(l.src[l.start:l.pos]) }

// spellingAt returns the spelling of the token at pos, which has been read before.
func (l *lexer) spellingAt(pos int) string {
	other := lexer{src: l.src}
	other.seek(pos)
	return other.spelling()
}

// more steps through a comma-separated list that ends with the given bracket:
//
//	for first := true; l.more(first, ')'); first = false { ... }
func (l *lexer) more(first bool, closing token) bool {
	switch {
	case l.tok == closing:
		l.next()
		return false
	case first:
	case l.tok == ',':
		l.next()
	default:
		l.unexpected("',' or '" + string(rune(closing)) + "'")
	}
	return true
}

// word returns the current keyword, or "" at any other token.
func (l *lexer) word() string {
	if l.tok != tokWord {
		return ""
	}
	return l.text
}

func (l *lexer) parseString() string {
	if l.tok != tokString {
		l.unexpected("a string")
	}
	s := l.text
	l.next()
	return s
}

// parseUint reads an unsigned integer of at most the given value.
func (l *lexer) parseUint(limit uint64) uint64 {
	if l.tok != tokInt || l.text[0] == '-' || l.text[0] == 's' {
		l.unexpected("an unsigned integer")
	}
	value, err := l.num, error(nil)
	if l.wide {
		if hex, ok := strings.CutPrefix(l.text, "u0x"); ok {
			value, err = strconv.ParseUint(hex, 16, 64)
		} else {
			value, err = strconv.ParseUint(l.text, 10, 64)
		}
	}
	if err != nil || value > limit {
		l.fail("value is too large, the limit is %d", limit)
	}
	l.next()
	return value
}

func (l *lexer) parseUint32() uint32 { return uint32(l.parseUint(math.MaxUint32)) }

func (l *lexer) parseUint64() uint64 { return l.parseUint(math.MaxUint64) }

func (l *lexer) parseInt64() int64 {
	if l.tok != tokInt || l.text[0] != '-' {
		return int64(l.parseUint(math.MaxInt64))
	}
	if l.wide || l.num > 1<<63 {
		l.fail("value is too small, the limit is %d", math.MinInt64)
	}
	value := -int64(l.num)
	l.next()
	return value
}

// parseAlignment reads an alignment in bytes.
func (l *lexer) parseAlignment() uint64 {
	pos := l.start
	align := l.parseUint64()
	if align == 0 || align&(align-1) != 0 {
		l.failAt(pos, "alignment is not a power of two")
	}
	if align > 1<<32 {
		l.failAt(pos, "alignment is too large, the limit is 4294967296")
	}
	return align
}
