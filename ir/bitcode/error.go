package bitcode

import (
	"fmt"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/bitstream"
)

// Error is a fault at a place in a bitcode file.
type Error struct {
	File     string
	Offset   int    // in bytes, from the start of the file
	Producer string // what the file says that it was written by; empty if it does not get that far
	Message  string
}

// Error returns the file, the offset, the message and the producer on one line.
func (e *Error) Error() string {
	text := fmt.Sprintf("%s: invalid bitcode at byte %d: %s", e.File, e.Offset, e.Message)
	if e.Producer != "" {
		text += fmt.Sprintf(" (written by %.80q)", e.Producer)
	}
	return text
}

// attempt returns the fault that read panics with, or nil.
func attempt(read func()) (fault *bitstream.Fault) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *bitstream.Fault:
			fault = cause
		case shortRecord:
			fault = &bitstream.Fault{Pos: cause.pos, Message: fmt.Sprintf("a record with code %d is too short", cause.code)}
		default:
			panic(cause)
		}
	}()
	read()
	return nil
}

func raise(fault *bitstream.Fault) {
	if fault != nil {
		panic(fault)
	}
}

// describe returns a type as it may stand in a message.
func describe(t *ir.Type) string { return fmt.Sprintf("'%.200s'", t) }
