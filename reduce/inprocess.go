package reduce

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/loopopt/loopopt/internal/instrument"
	"github.com/loopopt/loopopt/internal/semantics"
	"github.com/loopopt/loopopt/interp"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/ir/verify"
	"github.com/loopopt/loopopt/passmgr"
)

// InProcess is an [Optimizer] that runs passes in this process. It survives a panic, but not a fatal
// error of the Go runtime such as a stack overflow. A pass that runs out of time and never looks at
// [passmgr.Context.Err] is left running until the process ends. For those two, use an [OptCommand].
type InProcess struct {
	Registry *passmgr.Registry
	Options  passmgr.Options
	// VerifyEach checks the IR and the cached analyses after each pass.
	VerifyEach bool
	// VerifySemantics, unless nil, compares each changed function with its old body after each pass.
	VerifySemantics *interp.CompareOptions
}

// Expand implements [Optimizer].
func (o InProcess) Expand(_ context.Context, passes string) (string, error) {
	p, err := o.Registry.Parse(passes, o.Options)
	if err != nil {
		return "", err
	}
	return p.String(), nil
}

// Optimize implements [Optimizer].
func (o InProcess) Optimize(ctx context.Context, m *ir.Module, passes string) (*ir.Module, error) {
	p, err := o.Registry.Parse(passes, o.Options)
	if err != nil { // a parameter that it needs has been removed
		return nil, &Failure{Kind: Crash, Signature: "invalid pipeline", Detail: err.Error()}
	}
	// The passes see what opt would read from a file, down to the order of use lists, and share
	// nothing with other trials.
	own, err := reread(m, nil)
	if err != nil {
		return nil, err
	}
	done := make(chan error, 1)
	go func() { done <- o.run(ctx, p, own) }()
	select {
	case err = <-done:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	return own, nil
}

// reread copies a module through its text into a context, or into a new one if that is nil.
func reread(m *ir.Module, into *ir.Context) (*ir.Module, error) {
	own, err := text.Parse(m.Name, []byte(text.String(m)), text.ParseOptions{Context: into, Jobs: 1})
	if err != nil {
		return nil, &Failure{Kind: InvalidIR, Signature: "unreadable text", Detail: err.Error()}
	}
	if m.SourceFilename == "" {
		own.SourceFilename = ""
	}
	return own, nil
}

func (o InProcess) run(ctx context.Context, p *passmgr.Pipeline, m *ir.Module) (err error) {
	defer func() {
		if value := recover(); value != nil { // in the pass manager or the verifier, on what a pass left
			message := fmt.Sprint(value)
			err = &Failure{Kind: Crash, Signature: generalise(message), Detail: "panic after a pass: " + message}
		}
	}()
	config := passmgr.Config{Jobs: 1, VerifyEach: o.VerifyEach}
	if o.VerifySemantics != nil {
		config.Instruments = []passmgr.Instrument{semantics.NewChecker(ctx, *o.VerifySemantics).Instrument()}
	}
	err = p.Run(ctx, m, config)
	if failure, ok := errors.AsType[*passmgr.Error](err); ok {
		return passFailure(failure)
	}
	if err != nil {
		return err
	}
	return checkOutput(m)
}

func passFailure(e *passmgr.Error) *Failure {
	f := &Failure{Kind: Crash, Signature: e.Pass + ": " + generalise(firstLine(e.Err.Error())), Detail: e.Error()}
	if e.Caught {
		f.Kind = InvalidIR
	}
	if _, differs := errors.AsType[*semantics.MismatchError](e.Err); differs {
		f.Kind, f.Signature = Miscompilation, e.Pass
	}
	if e.Stack != nil {
		frames := instrument.PassFrames(e.Stack)
		_, place, _ := strings.Cut(frames, "\n")
		f.Signature = e.Pass + ": panic at " + strings.TrimSpace(firstLine(place))
		f.Detail += "\n" + frames
	}
	return f
}

// checkOutput returns a failure unless what an optimiser left is valid.
func checkOutput(m *ir.Module) error {
	if fault, ok := errors.AsType[*verify.Error](verify.Module(m, verify.Options{Jobs: 1})); ok {
		return &Failure{Kind: InvalidIR, Signature: generalise(fault.Message), Detail: fault.Error()}
	}
	return nil
}
