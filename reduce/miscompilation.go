package reduce

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"syscall"
	"time"

	"github.com/loopopt/loopopt/internal/parallel"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/reduce/internal/process"
	"github.com/loopopt/loopopt/utils/linker"
)

// build is a program to make and run.
type build struct {
	suspect, safe *ir.Module // safe is nil if the program is in one piece
	passes        string
	trusted       bool // the suspect half is to be treated like the safe one
	limit         time.Duration
}

// tools make and run programs.
type tools interface {
	behave(build) behaviour
}

// unbuilt is the behaviour of a program that could not be made, which proves nothing.
func unbuilt(cause error) behaviour {
	return behaviour{failure: &Failure{Kind: Crash, Detail: cause.Error()}}
}

// optimisingTools optimise the suspect half, and link the safe one to it.
type optimisingTools struct {
	*pipelineReducer
	runner Runner
}

func (t *optimisingTools) behave(b build) behaviour {
	m, err := t.link(b)
	if err != nil {
		return unbuilt(err)
	}
	return t.observe(b.limit, func(ctx context.Context, stdout io.Writer) (int, error) { return t.runner(ctx, m, stdout) })
}

func (t *optimisingTools) link(b build) (*ir.Module, error) {
	suspect := b.suspect
	if !b.trusted {
		var failure *Failure
		if suspect, failure = t.optimize(suspect, b.passes); failure != nil {
			return nil, failure
		} else if t.stopped() {
			return nil, t.ctx.Err()
		}
	}
	if b.safe == nil {
		return suspect, nil
	}
	// A context of its own keeps the names of types from depending on other trials.
	own := ir.NewContext()
	program, err := reread(b.safe, own)
	if err != nil {
		return nil, err
	}
	if suspect, err = reread(suspect, own); err != nil {
		return nil, err
	}
	return program, linker.Link(program, suspect, linker.Options{})
}

// miscompilation narrows down the code that tools get wrong. It only moves code between functions and
// halves and never deletes any, so a difference in behaviour is not of its own making.
type miscompilation struct {
	*session
	tools     tools
	reference behaviour
	current   division // of the best result
	// hangs says that the miscompiled input does not end. Otherwise a trial that runs out of time
	// proves nothing: the machine may be busy.
	hangs bool
	limit time.Duration
}

// A trial may run this many times as long as the reference did, and at least for the floor.
const (
	slowdownLimit = 20
	slowdownFloor = 5 * time.Second
)

// start takes the reference, and reports whether the whole input is miscompiled.
func (r *miscompilation) start(m *ir.Module, passes string) bool {
	r.step("running the input")
	if err := r.takeReference(m); err != nil {
		r.abort(err)
		return false
	}
	r.limit, r.hangs = min(r.Timeout, max(slowdownFloor, slowdownLimit*r.reference.took)), true
	failure := r.examine(func() *Failure {
		b := r.tools.behave(build{suspect: m, passes: passes, limit: r.limit})
		if b.failure != nil && b.failure.Kind == Crash {
			r.abort(fmt.Errorf("%w after the suspect tool has had it: %s", ErrCannotRun, b.failure.Detail))
		}
		return r.judge(b)
	})
	if failure == nil {
		r.abort(fmt.Errorf("%w: the program's output and exit status stay the same", ErrNoFailure))
		return false
	}
	r.hangs = failure.Signature == endless
	r.improve(Result{Module: m, Passes: passes, Failure: failure})
	return true
}

func (r *miscompilation) takeReference(m *ir.Module) error {
	var runs [2]behaviour
	parallel.For(r.Jobs, len(runs), func(_, i int) {
		_ = r.trial(func() *Failure { // it looks for no failure
			runs[i] = r.tools.behave(build{suspect: m, trusted: true, limit: r.Timeout})
			return nil
		})
	})
	r.reference = runs[0]
	faults := []syscall.Signal{syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGFPE}
	switch failure := r.reference.failure; {
	case failure != nil && failure.Kind == Crash:
		return fmt.Errorf("%w: %s", ErrCannotRun, failure.Detail)
	case failure != nil:
		return fmt.Errorf("the input itself does not run to its end: %s", failure.Detail)
	case slices.Contains(faults, syscall.Signal(r.reference.status-process.SignalBase)):
		return fmt.Errorf("the input itself crashes, with %s", describeStatus(r.reference.status))
	}
	if difference := runs[1].differenceFrom(r.reference); difference != "" {
		return fmt.Errorf("%w: two runs of the program as it is disagree: %s", ErrFlaky, difference)
	}
	return nil
}

// endless is the signature of a miscompiled program that does not end.
const endless = "does not end"

// judge returns a failure if the behaviour shows a miscompilation.
func (r *miscompilation) judge(b behaviour) *Failure {
	failure := &Failure{Kind: Miscompilation, Detail: b.differenceFrom(r.reference)}
	if b.failure != nil && b.failure.Kind == Hang {
		failure.Signature = endless
	}
	if failure.Detail == "" || b.failure != nil && b.failure.Kind == Crash || failure.Signature == endless && !r.hangs || r.stopped() {
		return nil
	}
	return failure
}

func (r *miscompilation) run(suspect, safe *ir.Module, passes string) *Failure {
	return r.judge(r.tools.behave(build{suspect: suspect, safe: safe, passes: passes, limit: r.limit}))
}

// fails is run, once for each candidate.
func (r *miscompilation) fails(suspect, safe *ir.Module, passes string) *Failure {
	texts := []string{passes, text.String(suspect)}
	if safe != nil {
		texts = append(texts, text.String(safe))
	}
	return r.once(digestOf(texts...), func() *Failure { return r.run(suspect, safe, passes) })
}

func (r *miscompilation) failsWith(passes string) *Failure {
	return r.fails(r.best.Module, r.best.Safe, passes)
}

func (r *miscompilation) finish() {
	if r.best.Safe == nil {
		r.abort(errors.New("the program behaves differently once it is split in two, so only the pipeline was reduced"))
	}
	r.confirm(func() *Failure { return r.run(r.best.Module, r.best.Safe, r.best.Passes) })
}
