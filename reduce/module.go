package reduce

import (
	"context"
	"fmt"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/ir/verify"
)

// Test reports whether a module is interesting. It is called on several goroutines at once, must
// not change the module, and returns soon after ctx ends. A candidate on which it runs out of time
// is not interesting; any other error stops the reduction.
type Test func(ctx context.Context, m *ir.Module) (bool, error)

// Module shrinks m until none of its globals, blocks, instructions, operands, arguments, attributes
// and metadata can go without the test ceasing to hold. The edits do not keep the program's meaning.
func Module(ctx context.Context, m *ir.Module, test Test, opts Options) (*Result, error) {
	return runSession(ctx, opts, func(s *session) {
		run := func(m *ir.Module) (verdict, problem *Failure) {
			problem = s.limited(s.Timeout, func(ctx context.Context) error {
				holds, err := test(ctx, m)
				if holds && err == nil {
					verdict = &Failure{Detail: "the test held"}
				}
				return err
			})
			return verdict, problem
		}
		holds := func(m *ir.Module) *Failure {
			verdict, _ := run(m)
			return verdict
		}
		found := s.examine(func() *Failure {
			verdict, problem := run(m)
			if problem != nil {
				s.abort(fmt.Errorf("the test does not get through the input: %s", problem.Detail))
			}
			return verdict
		})
		if found == nil {
			s.abort(fmt.Errorf("%w: the test does not find it interesting", ErrNoFailure))
			return
		}
		s.improve(Result{Module: m})
		s.shrinkModule(holds)
		s.confirm(func() *Failure { return holds(s.best.Module) })
	})
}

// candidate is a module that shows the fault.
type candidate struct {
	module  *ir.Module
	digest  digest
	failure *Failure
}

// shrinkModule applies the reductions to the best module until none helps, and reports whether any did.
func (s *session) shrinkModule(fails func(*ir.Module) *Failure) (shrunk bool) {
	identify := func(m *ir.Module) digest { return digestOf(s.best.Passes, text.String(m)) }
	visited := map[digest]bool{identify(s.best.Module): true} // so that edits cannot go round in circles
	try := func(m *ir.Module) *candidate {
		if !isValid(m) || orphansDebugInfo(m) && !orphansDebugInfo(s.best.Module) {
			return nil
		}
		c := &candidate{module: m, digest: identify(m)}
		if visited[c.digest] {
			return nil
		}
		if c.failure = s.once(c.digest, func() *Failure { return fails(m) }); c.failure == nil {
			return nil
		}
		return c
	}
	accept := func(c *candidate) {
		visited[c.digest] = true
		r := *s.best
		if r.Module = c.module; r.Failure != nil {
			r.Failure = c.failure
		}
		s.improve(r)
	}
	all := reductions()
	for i, idle := 0, 0; idle < len(all) && !s.stopped(); i = (i + 1) % len(all) {
		s.step(all[i].name)
		helped := minimise(s, func() parts[candidate] {
			edits := all[i].list(s.best.Module)
			return parts[candidate]{edits.count, func(lo, hi int) *candidate { return try(edits.without(lo, hi)) }}
		}, accept)
		if idle++; helped {
			idle, shrunk = 0, true
		}
	}
	return shrunk
}

func isValid(m *ir.Module) bool { return verify.Module(m, verify.Options{Jobs: 1}) == nil }
