package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Error is a fault at a place in a source file.
type Error struct {
	File    string
	Line    int // from 1
	Column  int // in bytes, from 1
	Message string

	excerpt string // the source line and, under it, a caret
}

// Error returns "file:line:col: error: message", the source line and a caret.
func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: error: %s\n%s", e.File, e.Line, e.Column, e.Message, e.excerpt)
}

// excerptReach is how many bytes of a long line are shown on each side of the caret.
const excerptReach = 100

func newError(file, src string, pos int, message string) *Error {
	lineStart := strings.LastIndexByte(src[:pos], '\n') + 1
	before, after := src[lineStart:pos], strings.TrimRight(src[pos:lineEnd(src, pos)], "\r")
	if len(before) > excerptReach {
		before = "..." + before[len(before)-excerptReach:]
	}
	if len(after) > excerptReach {
		after = after[:excerptReach] + "..."
	}
	before = printable(before)
	return &Error{
		File:    file,
		Line:    strings.Count(src[:lineStart], "\n") + 1,
		Column:  pos - lineStart + 1,
		Message: printable(message),
		excerpt: before + printable(after) + "\n" + strings.Repeat(" ", utf8.RuneCountInString(before)) + "^",
	}
}

// printable keeps control characters in the input away from the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}

// clip cuts a name or a type to a length fit for a message.
func clip(s string) string {
	if len(s) > 2*excerptReach {
		return s[:2*excerptReach] + "..."
	}
	return s
}

// fault is an error at a byte offset. The parser panics with one, and recovers once for each entity.
type fault struct {
	pos     int
	message string
	rank    faultRank
}

// faultRank orders faults before their positions do. A name may be undefined only because the file is
// cut or malformed further on, so that is reported first.
type faultRank uint8

const (
	malformed faultRank = iota
	undefinedName
	consequence // of a fault elsewhere
)

// first returns the fault to report of two, either of which may be nil.
func (f *fault) first(other *fault) *fault {
	if f == nil || other != nil && (other.rank < f.rank || other.rank == f.rank && other.pos < f.pos) {
		return other
	}
	return f
}

// catch, when deferred, stores the fault that the parser panicked with.
func catch(failure **fault) {
	switch r := recover().(type) {
	case nil:
	case *fault:
		*failure = r
	default:
		panic(r)
	}
}
