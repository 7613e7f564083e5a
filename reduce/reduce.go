// Package reduce shrinks a module that triggers a fault to the little that causes it. It is the
// library behind the bugpoint command.
//
//   - [Module] shrinks a module while a [Test] of yours holds.
//   - [Pipeline] finds out whether passes crash, hang, leave invalid IR or change what the program
//     does, and narrows that to the fewest passes and the least code.
//   - [CodeGenerator] does the same for a compiler from IR to machine code.
//
// The input must be valid, and is only read. Each trial edits a copy of the best module so far, and
// only a candidate that passes the verifier is tried. Trials run in parallel, with the result that
// one worker would give. No candidate is tried twice, but to expose a fault that comes and goes the
// input is tried three times and the result once more.
//
// When the context is cancelled, or a trial cannot be run, the error comes with the best result so
// far. That is nil until the input has been seen to fail.
package reduce

import (
	"errors"
	"time"

	"github.com/loopopt/loopopt/ir"
)

// DefaultTimeout is the time limit, unless [Options] give another.
const DefaultTimeout = time.Minute

var (
	// ErrNoFailure reports an input that does not show the fault.
	ErrNoFailure = errors.New("the input does not fail")
	// ErrFlaky reports that equal runs had different outcomes.
	ErrFlaky = errors.New("the input fails only sometimes")
	// ErrCannotRun reports that the [Runner] cannot execute the input, so that there is no output to compare.
	ErrCannotRun = errors.New("cannot run the program")
)

// Options tune a reduction. The zero value is the default.
type Options struct {
	// Jobs is the number of trials at a time; one for each core unless positive.
	Jobs int
	// Timeout limits each run of a test, an optimiser, a compiler or the program.
	Timeout time.Duration
	// Progress, unless nil, is called at each trial and each improvement, one call at a time.
	Progress func(Progress)
}

// Progress is the state of a reduction.
type Progress struct {
	// Step says what is being removed, as in "function bodies".
	Step string
	// Trials counts the trials that have been started. It grows with [Options.Jobs].
	Trials int
	// Improved is the new best result, or nil if the call reports none. It must not be changed.
	Improved *Result
}

// Result is a reduced fault.
type Result struct {
	// Module shows the fault. Of a miscompiled program it is the suspect half.
	Module *ir.Module
	// Safe is the rest of a miscompiled program, and nil for other faults. The two halves link
	// to a program that behaves as the input does.
	Safe *ir.Module
	// Passes is what remains of the pipeline.
	Passes string
	// Failure is what goes wrong. It is nil in a result of [Module].
	Failure *Failure
}

// Kind is a way to go wrong.
type Kind uint8

// The kinds of failure.
const (
	Crash          Kind = iota // a panic, a signal, or an error of the tool
	Hang                       // no answer within the time limit
	InvalidIR                  // output that the reader or the verifier rejects
	Miscompilation             // output that behaves differently from the input
)

// String returns the kind in words.
func (k Kind) String() string {
	return [...]string{"crash", "hang", "invalid IR", "miscompilation"}[k]
}

// Failure is how a tool went wrong on one module.
type Failure struct {
	Kind Kind
	// Signature tells one fault from another. It leaves out what changes as a module shrinks,
	// such as names and numbers. A crash is reduced only as far as kind and signature stay the same.
	Signature string
	// Detail is the whole message.
	Detail string
}

// Error returns the kind and the detail.
func (f *Failure) Error() string { return f.Kind.String() + ": " + f.Detail }

// is reports whether f, which may be nil, is the same fault as other.
func (f *Failure) is(other *Failure) bool {
	return f != nil && f.Kind == other.Kind && f.Signature == other.Signature
}
