package reduce

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/loopopt/loopopt/internal/parallel"
)

// inputRuns is how often the input is tried before it is trusted.
const inputRuns = 3

// session is the state of one reduction. An error cancels its context, after which every trial
// comes out negative, so the steps need not pass errors on.
type session struct {
	Options
	ctx   context.Context
	abort context.CancelCauseFunc

	mu       sync.Mutex
	progress Progress
	best     *Result
	verdicts map[digest]func() *Failure
}

// digest identifies a candidate.
type digest [sha256.Size]byte

func digestOf(parts ...string) digest {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return digest(hash.Sum(nil))
}

func runSession(ctx context.Context, opts Options, steps func(*session)) (*Result, error) {
	opts.Jobs, opts.Timeout = parallel.Workers(opts.Jobs), cmp.Or(opts.Timeout, DefaultTimeout)
	s := &session{Options: opts, verdicts: map[digest]func() *Failure{}}
	s.ctx, s.abort = context.WithCancelCause(ctx)
	defer s.abort(nil)
	s.step("checking the input")
	steps(s)
	return s.best, cmp.Or(ctx.Err(), context.Cause(s.ctx))
}

func (s *session) stopped() bool { return s.ctx.Err() != nil }

func (s *session) step(name string) { s.progress.Step = name }

// improve makes r the best result.
func (s *session) improve(r Result) {
	s.best = &r
	if s.Progress != nil {
		s.Progress(Progress{Step: s.progress.Step, Trials: s.progress.Trials, Improved: &r})
	}
}

// trial counts a trial and runs it. A trial returns the failure that it looks for, or nil.
func (s *session) trial(run func() *Failure) *Failure {
	if s.stopped() {
		return nil
	}
	s.mu.Lock()
	if s.progress.Trials++; s.Progress != nil {
		s.Progress(s.progress)
	}
	s.mu.Unlock()
	return run()
}

// once runs a trial unless the candidate has had one, and returns its verdict.
func (s *session) once(candidate digest, run func() *Failure) *Failure {
	s.mu.Lock()
	verdict := s.verdicts[candidate]
	if verdict == nil {
		verdict = sync.OnceValue(func() *Failure { return s.trial(run) })
		s.verdicts[candidate] = verdict
	}
	s.mu.Unlock()
	return verdict()
}

// limited calls a tool under a time limit, and returns how it failed. Any other error ends the
// session, so that a nil answer means success only while the session has not stopped.
func (s *session) limited(limit time.Duration, call func(context.Context) error) *Failure {
	ctx, cancel := context.WithTimeout(s.ctx, limit)
	defer cancel()
	err := call(ctx)
	if err == nil || s.stopped() {
		return nil
	}
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	if ctx.Err() != nil {
		return &Failure{Kind: Hang, Detail: fmt.Sprintf("no answer within %v", limit)}
	}
	s.abort(err)
	return nil
}

// examine tries the input several times and returns its failure, if any. It ends the session
// if the runs disagree.
func (s *session) examine(run func() *Failure) *Failure {
	var failures [inputRuns]*Failure
	parallel.For(s.Jobs, inputRuns, func(_, i int) { failures[i] = s.trial(run) })
	some, alike := cmp.Or(failures[:]...), 0
	for _, failure := range failures {
		if failure.is(some) {
			alike++
		}
	}
	if some != nil && alike < inputRuns {
		s.abort(fmt.Errorf("%w: of %d runs, %d ended like this: %s", ErrFlaky, inputRuns, alike, some.Detail))
	}
	if s.stopped() {
		return nil
	}
	return some
}

// confirm tries the result once more.
func (s *session) confirm(run func() *Failure) {
	s.step("checking the result")
	if s.trial(run) == nil {
		s.abort(fmt.Errorf("%w: the reduced module failed once, and did not when it was tried again", ErrFlaky))
	}
}
