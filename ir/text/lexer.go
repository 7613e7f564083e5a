package text

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"
)

// token is the kind of a token. Punctuation stands for itself, as in token(',').
type token uint8

const (
	tokEOF      token = iota
	tokWord           // define, i32
	tokLabel          // entry:, "a b":
	tokLabelID        // 7:
	tokLocal          // %x
	tokLocalID        // %7
	tokGlobal         // @x
	tokGlobalID       // @7
	tokComdat         // $x
	tokMetaName       // !dbg, !DILocation
	tokMetaID         // !7
	tokAttrID         // #7
	tokRecord         // #dbg_value
	tokSummary        // ^7
	tokString         // "text"
	tokInt            // -7, u0xFF
	tokFloat          // 1.5e3, 0x3FF0000000000000, 0xH3C00
	tokEllipsis       // ...
)

// lexer reads tokens on demand. Their text is a slice of the source unless it holds escapes.
type lexer struct {
	src     string
	tok     token
	start   int    // where the token starts
	pos     int    // where it ends
	prevEnd int    // where the token before it ends
	text    string // a name without its sigil, a string without its quotes, a number as written
	num     uint64 // an ID, or the magnitude of an integer
	wide    bool   // the integer is hexadecimal or too long for num
}

func (l *lexer) failAt(pos int, format string, args ...any) {
	panic(&fault{pos: pos, message: fmt.Sprintf(format, args...)})
}

func (l *lexer) fail(format string, args ...any) { l.failAt(l.start, format, args...) }

const wordBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

var nameBytes = newByteSet(wordBytes + "-$.")

// isNameByte reports whether c can be part of an unquoted name, a label or a keyword.
func isNameByte(c byte) bool { return nameBytes[c] != 0 }

func nameEnd(src string, i int) int { return nameBytes.skip(src, i) }

func isDigit(c byte) bool { return c-'0' <= 9 }

func hexValue(c byte) (byte, bool) {
	if isDigit(c) {
		return c - '0', true
	}
	c = (c | 0x20) - 'a'
	return c + 10, c < 6
}

// at returns the byte at offset i, or 0 past the end.
func (l *lexer) at(i int) byte {
	if uint(i) < uint(len(l.src)) {
		return l.src[i]
	}
	return 0
}

func lineEnd(src string, i int) int {
	if n := strings.IndexByte(src[i:], '\n'); n >= 0 {
		return i + n
	}
	return len(src)
}

// commentEnd returns the end of the line comment at i. A lone carriage return ends one too.
func commentEnd(src string, i int) int {
	for {
		piece := src[i:min(i+256, len(src))]
		end := lineEnd(piece, 0)
		if n := strings.IndexByte(piece[:end], '\r'); n >= 0 {
			return i + n
		}
		if i += end; end < 256 {
			return i
		}
	}
}

// seek makes the first token at or after pos the current one.
func (l *lexer) seek(pos int) {
	l.pos = pos
	l.next()
}

// next moves on to the next token.
func (l *lexer) next() {
	src, i := l.src, l.pos
	l.prevEnd = i
	for uint(i) < uint(len(src)) {
		c := src[i]
		if c == ' ' && uint(i+1) < uint(len(src)) {
			i++
			c = src[i]
		}
		if c == '\n' && uint(i+3) < uint(len(src)) && src[i+1] == ' ' && src[i+2] == ' ' {
			i += 3
			c = src[i]
		}
		l.start = i
		if c == ',' {
			l.tok, l.pos = ',', i+1
			return
		}
		if c-'a' <= 'z'-'a' && l.at(i+1) != '0' {
			end := i + plainBytes(load8(src, i))
			if c = l.at(end); c == ' ' || c == ',' {
				l.tok, l.text, l.pos = tokWord, src[i:end], end
				return
			}
			c = 'a'
		}
		switch c {
		case ' ', '\n', '\t', '\r', 0:
			i += 1 + spaces(src, i+1)
			continue
		case ';':
			i = commentEnd(src, i)
			continue
		case '/':
			i = l.blockCommentEnd(i)
			continue
		case '=', '(', ')', '[', ']', '{', '}', '<', '>', '*', '|', ':':
			l.tok, l.pos = token(c), i+1
		case '%':
			l.lexName(i+1, tokLocal)
		case '@':
			l.lexName(i+1, tokGlobal)
		case '!':
			l.lexExclaim(i + 1)
		case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9', '-', '+':
			l.lexNumber(i)
		case '"':
			l.tok, l.pos = tokString, l.lexQuoted(i)
			if l.at(l.pos) == ':' {
				l.refuseNul()
				l.tok, l.pos = tokLabel, l.pos+1
			}
		case '#', '^', '$', '.':
			l.lexRare(i)
		default:
			end := nameEnd(src, i)
			if end == i {
				_, size := utf8.DecodeRuneInString(src[i:])
				l.fail("unexpected character %q", src[i:i+size])
			}
			l.tok, l.text, l.pos = tokWord, src[i:end], end
			if l.at(end) == ':' {
				l.tok, l.pos = tokLabel, end+1
			} else if end-i > 3 && src[i+1] == '0' && src[i+2] == 'x' && (c == 'u' || c == 's') {
				l.tok, l.wide = tokInt, true
			}
		}
		return
	}
	l.tok, l.start, l.pos = tokEOF, len(src), len(src)
}

func (l *lexer) blockCommentEnd(i int) int {
	if l.at(i+1) != '*' {
		l.fail("unexpected character \"/\"")
	}
	n := strings.Index(l.src[i+2:], "*/")
	if n < 0 {
		l.fail("unterminated comment")
	}
	return i + n + 4
}

// lexName reads what follows a % or @. The numbered kind of token follows the named one.
func (l *lexer) lexName(i int, named token) {
	switch c := l.at(i); {
	case isDigit(c):
		l.lexID(i, named+1)
	case c == '"':
		l.tok, l.pos = named, l.lexQuoted(i)
		l.refuseNul()
	case isNameByte(c):
		end := nameEnd(l.src, i)
		l.tok, l.text, l.pos = named, l.src[i:end], end
	default:
		l.fail("expected a name after '%c'", l.src[i-1])
	}
}

func (l *lexer) refuseNul() {
	if len(l.text)+2 != l.pos-l.start && strings.IndexByte(l.text, 0) >= 0 {
		l.fail("NUL character is not allowed in names")
	}
}

// digits reads the decimal digits at i. The value means nothing if there are more than 19.
func digits(src string, i int) (value uint64, end int) {
	for ; uint(i) < uint(len(src)) && isDigit(src[i]); i++ {
		value = value*10 + uint64(src[i]-'0')
	}
	return value, i
}

func (l *lexer) lexID(i int, kind token) {
	value, end := digits(l.src, i)
	if value > math.MaxUint32 || end-i > 19 {
		l.fail("invalid value number (too large)")
	}
	l.tok, l.num, l.pos = kind, value, end
}

func (l *lexer) lexExclaim(i int) {
	c := l.at(i)
	if isDigit(c) {
		l.lexID(i, tokMetaID)
		return
	}
	end := nameEnd(l.src, i)
	l.text = l.src[i:end]
	if l.at(end) == '\\' {
		for l.at(end) == '\\' {
			end = nameEnd(l.src, end+1)
		}
		l.text = unescape(l.src[i:end])
	}
	l.tok, l.pos = tokMetaName, end
	if end == i {
		l.tok = '!'
	}
}

func (l *lexer) lexRare(i int) {
	c, after := l.src[i], l.at(i+1)
	switch {
	case c == '#' && isDigit(after):
		l.lexID(i+1, tokAttrID)
		return
	case c == '^' && isDigit(after):
		l.lexID(i+1, tokSummary)
		return
	case c == '$' && after == '"':
		l.tok, l.pos = tokComdat, l.lexQuoted(i+1)
		l.refuseNul()
		return
	}
	end := nameEnd(l.src, i+1)
	l.text, l.pos = l.src[i+1:end], end
	switch {
	case c == '#' && end > i+1:
		l.tok = tokRecord
	case isNameByte(c) && l.at(end) == ':':
		l.tok, l.text, l.pos = tokLabel, l.src[i:end], end+1
	case c == '$' && end > i+1:
		l.tok = tokComdat
	case strings.HasPrefix(l.src[i:], "..."):
		l.tok, l.pos = tokEllipsis, i+3
	default:
		l.fail("unexpected character %q", l.src[i:i+1])
	}
}

// lexQuoted sets text to the string whose opening quote is at i, and returns its end.
func (l *lexer) lexQuoted(i int) int {
	rest := l.src[i+1:]
	n := strings.IndexByte(rest, '"')
	if n < 0 {
		l.fail("end of file in string constant")
	}
	l.text = rest[:n]
	if strings.IndexByte(l.text, '\\') >= 0 {
		l.text = unescape(l.text)
	}
	return i + n + 2
}

// unescape resolves \\ and \XX. Any other backslash stands for itself.
func unescape(s string) string {
	var out strings.Builder
	out.Grow(len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '\\' && i+1 < len(s) && s[i+1] == '\\' {
			i++
		} else if c == '\\' && i+2 < len(s) {
			high, okHigh := hexValue(s[i+1])
			if low, okLow := hexValue(s[i+2]); okHigh && okLow {
				c = high<<4 | low
				i += 2
			}
		}
		out.WriteByte(c)
	}
	return out.String()
}

// lexNumber reads an integer, a floating-point number, or a label that starts like one.
func (l *lexer) lexNumber(start int) {
	src, first := l.src, start
	if !isDigit(src[start]) {
		first++
	}
	value, end := digits(src, first)
	l.tok, l.num, l.wide = tokInt, value, end-first > 19
	c := l.at(end)
	if c == ':' && first == start {
		l.lexID(start, tokLabelID)
		l.pos++
		return
	}
	if isNameByte(c) || c == ':' {
		if label := nameEnd(src, start); l.at(label) == ':' {
			l.tok, l.text, l.pos = tokLabel, src[start:label], label+1
			return
		}
		if c == '.' {
			l.tok, end = tokFloat, l.fractionEnd(end+1)
		} else if c == 'x' && src[start:end] == "0" && isNameByte(l.at(end+1)) {
			l.tok, end = tokFloat, nameEnd(src, end)
		}
	}
	if !isDigit(l.at(first)) || src[start] == '+' && l.tok == tokInt {
		l.fail("expected a number")
	}
	l.text, l.pos = src[start:end], end
}

// fractionEnd returns the end of a decimal number whose fraction starts at i.
func (l *lexer) fractionEnd(i int) int {
	_, end := digits(l.src, i)
	if l.at(end)|0x20 == 'e' {
		exponent := end + 1
		if c := l.at(exponent); c == '+' || c == '-' {
			exponent++
		}
		if isDigit(l.at(exponent)) {
			_, end = digits(l.src, exponent)
		}
	}
	return end
}
