package interp

import (
	"fmt"

	"github.com/loopopt/loopopt/ir"
)

// Cause says why execution stopped early.
type Cause uint8

// The causes.
const (
	Undefined   Cause = iota // the program has undefined behaviour
	Unsupported              // the interpreter does not know what the program does
	Limit                    // the program needs more steps, memory or call depth than allowed
	Inexact                  // in a comparison: fast-math flags leave a result open
)

func (c Cause) String() string {
	return [...]string{"undefined behaviour", "not supported", "limit reached", "inexact"}[c]
}

// Error is an execution that could not go on.
type Error struct {
	Cause   Cause
	Message string
	Instr   *ir.Instr // where, if known
}

func (e *Error) Error() string { return e.Cause.String() + ": " + e.Message + describeAt(e.Instr) }

// stop is the panic that ends an execution. Exactly one field says why.
type stop struct {
	err        error
	difference string // from the execution that is being followed
	exited     bool
	status     int
}

func (m *machine) fail(cause Cause, format string, args ...any) {
	panic(stop{err: &Error{cause, fmt.Sprintf(format, args...), m.at}})
}

// catch runs body, and returns what stopped it, if anything.
func catch(body func()) (stopped *stop) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case stop:
			stopped = &cause
		default:
			panic(cause)
		}
	}()
	body()
	return nil
}
