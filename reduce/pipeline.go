package reduce

import (
	"context"
	"fmt"
	"time"

	"github.com/loopopt/loopopt/internal/pipeline"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
)

// Optimizer runs pipelines. Its methods are called on several goroutines at once, and return soon after ctx ends.
type Optimizer interface {
	// Expand returns the pipeline with the passes of presets such as default<O2> written out.
	// An error means that it is no valid pipeline.
	Expand(ctx context.Context, passes string) (string, error)
	// Optimize returns an optimised copy of m, which it only reads. The error is a *[Failure] if the
	// passes crash or leave invalid IR; any other, unless ctx has ended, stops the reduction.
	Optimize(ctx context.Context, m *ir.Module, passes string) (*ir.Module, error)
}

// Pipeline reduces whatever goes wrong when the passes, in -passes syntax, run on m. It shrinks the
// pipeline first. Then it shrinks the module as [Module] does if the optimiser fails, and else splits
// it into a suspect and a safe half if the program's output or exit status changes.
// With a nil runner, or without a main function, it looks for no miscompilation.
func Pipeline(ctx context.Context, m *ir.Module, passes string, optimizer Optimizer, runner Runner, opts Options) (*Result, error) {
	return runSession(ctx, opts, func(s *session) {
		p := &pipelineReducer{session: s, optimizer: optimizer, limit: s.Timeout}
		if _, err := pipeline.Parse(passes); err != nil {
			s.abort(err)
			return
		}
		if failure := s.limited(s.Timeout, func(ctx context.Context) (err error) {
			p.expanded, err = optimizer.Expand(ctx, passes)
			return err
		}); failure != nil {
			s.abort(fmt.Errorf("cannot expand the pipeline: %s", failure.Detail))
		}
		failure := s.examine(func() *Failure { return p.failureOf(m, passes) })
		switch {
		case s.stopped():
		case failure != nil:
			p.reduceFailure(Result{Module: m, Passes: passes, Failure: failure})
		case runner == nil || !hasMain(m):
			s.abort(fmt.Errorf("%w: the passes leave valid IR, and there is no program to run", ErrNoFailure))
		default:
			p.reduceMiscompilation(m, passes, runner)
		}
	})
}

func hasMain(m *ir.Module) bool {
	main := m.Func("main")
	return main != nil && !main.IsDeclaration()
}

type pipelineReducer struct {
	*session
	optimizer Optimizer
	expanded  string
	limit     time.Duration
}

func (p *pipelineReducer) optimize(m *ir.Module, passes string) (optimised *ir.Module, failure *Failure) {
	failure = p.limited(p.limit, func(ctx context.Context) (err error) {
		optimised, err = p.optimizer.Optimize(ctx, m, passes)
		return err
	})
	return optimised, failure
}

func (p *pipelineReducer) failureOf(m *ir.Module, passes string) *Failure {
	_, failure := p.optimize(m, passes)
	return failure
}

// same returns the failure if it is the one that is being reduced, and else nil.
func (s *session) same(failure *Failure) *Failure {
	if failure.is(s.best.Failure) {
		return failure
	}
	return nil
}

// Every hanging trial takes its whole time limit, so those get a fraction of it, above a floor.
const (
	hangFraction = 20
	hangFloor    = time.Second
)

// reduceFailure reduces a crash, a hang or invalid IR.
func (p *pipelineReducer) reduceFailure(input Result) {
	p.improve(input)
	fails := func(m *ir.Module, passes string) *Failure { return p.same(p.failureOf(m, passes)) }
	stillFails := func() *Failure { return fails(p.best.Module, p.best.Passes) }
	if quick := max(hangFloor, p.Timeout/hangFraction); input.Failure.Kind == Hang && quick < p.Timeout {
		p.limit = quick
		p.shrinkBoth(fails)
		p.limit = p.Timeout
		p.step("checking the result")
		if failure := p.trial(stillFails); failure != nil {
			p.improve(Result{Module: p.best.Module, Passes: p.best.Passes, Failure: failure})
			return
		}
		if p.stopped() {
			return
		}
		p.step("starting again, since that result was only slow")
		clear(p.verdicts)
		p.improve(input)
	}
	p.shrinkBoth(fails)
	p.confirm(stillFails)
}

// shrinkBoth shrinks the pipeline and the module in turn.
func (p *pipelineReducer) shrinkBoth(fails func(*ir.Module, string) *Failure) {
	once := func(m *ir.Module, passes string) *Failure {
		return p.once(digestOf(passes, text.String(m)), func() *Failure { return fails(m, passes) })
	}
	withPasses := func(passes string) *Failure { return once(p.best.Module, passes) }
	p.expand(p.expanded, withPasses)
	p.shrinkPipeline(withPasses)
	p.runEarlyPasses(once)
	for p.shrinkModule(func(m *ir.Module) *Failure { return fails(m, p.best.Passes) }) && p.shrinkPipeline(withPasses) {
	}
}

// runEarlyPasses runs as many of the first passes for good as the fault allows. They only set
// the stage for it, and the module shrinks further without them.
func (p *pipelineReducer) runEarlyPasses(fails func(*ir.Module, string) *Failure) {
	p.step("running the early passes")
	list, _ := pipeline.Parse(p.best.Passes) // it has been parsed before
	n := countPasses(list)
	_, found := first(p.session, n-1, func(i int) *Result {
		early, late := withoutPasses(list, n-1-i, n), withoutPasses(list, 0, n-1-i)
		m, _ := p.optimize(p.best.Module, early)
		if m == nil {
			return nil
		}
		if failure := fails(m, late); failure != nil {
			return &Result{Module: m, Passes: late, Failure: failure}
		}
		return nil
	})
	if found != nil {
		p.improve(*found)
	}
}

func (p *pipelineReducer) reduceMiscompilation(m *ir.Module, passes string, runner Runner) {
	r := &miscompilation{session: p.session, tools: &optimisingTools{p, runner}}
	if !r.start(m, passes) {
		return
	}
	p.expand(p.expanded, r.failsWith)
	p.shrinkPipeline(r.failsWith)
	r.narrow()
	p.shrinkPipeline(r.failsWith)
	r.finish()
}
