// Package semantics is opt's -verify-semantics: after each pass that changes a
// function, it compares the old and the new body in the interpreter.
package semantics

import (
	"context"
	"fmt"
	"strings"

	"github.com/loopopt/loopopt/interp"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/verify"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/cloning"
)

// Checker watches one run of a pipeline.
type Checker struct {
	ctx  context.Context
	opts interp.CompareOptions
	// bodies holds each function as it was when last seen. The inliner frees the
	// bodies of dead callees, which the old caller still needs.
	bodies  map[*ir.Function]*ir.Function
	hasAll  bool
	summary Summary
}

// NewChecker returns a checker. Of the options, it sets the bodies by itself.
func NewChecker(ctx context.Context, opts interp.CompareOptions) *Checker {
	return &Checker{ctx: ctx, opts: opts, bodies: map[*ir.Function]*ir.Function{}}
}

// Summary returns the verdicts so far.
func (c *Checker) Summary() *Summary { return &c.summary }

// Instrument returns the hook that does the checking. It asks for one worker,
// since a call through a pointer can lead into any function.
func (c *Checker) Instrument() passmgr.Instrument {
	return passmgr.Instrument{Serial: true, Pass: c.before}
}

func (c *Checker) before(x passmgr.Execution) func(passmgr.Preserved, error) error {
	functions, followsCalls := x.Unit.Functions(), x.Level() == "module" || x.Level() == "cgscc"
	if followsCalls && !c.hasAll {
		c.hasAll = true
		for f := range x.Context.Module().Functions() {
			c.remember(f)
		}
	}
	for _, f := range functions {
		c.remember(f)
	}
	return func(_ passmgr.Preserved, err error) error {
		if err != nil {
			return err
		}
		return c.after(functions, followsCalls, x.Level() == "module")
	}
}

func (c *Checker) remember(f *ir.Function) {
	if known := c.bodies[f]; !f.IsDeclaration() && (known == nil || !sameBody(known, f)) {
		c.bodies[f] = cloning.Snapshot(f, nil)
	}
}

func (c *Checker) after(functions []*ir.Function, followsCalls, seesModule bool) error {
	var changed []*ir.Function
	for _, f := range functions {
		if old := c.bodies[f]; old == nil || f.IsDeclaration() || !f.InModule() || sameBody(old, f) {
			continue
		}
		if err := verify.Function(f); err != nil {
			return fmt.Errorf("it left invalid IR: %w", err)
		}
		changed = append(changed, f)
	}
	opts := c.opts
	if followsCalls {
		opts.OldBody, opts.NewBody = c.oldBody, c.newBody
	}
	var fromOutside *interp.Comparison
	for _, f := range changed {
		result, err := interp.Compare(c.ctx, c.bodies[f], f, opts)
		if result.Mismatch != nil && !followsCalls && selfCalls(f, f) < selfCalls(c.bodies[f], f) {
			result, err = c.compareRecursively(f)
		}
		if err != nil {
			return err
		}
		if result.Mismatch != nil && seesModule {
			if fromOutside == nil {
				if fromOutside, err = c.compareFromOutside(f.Module(), opts); err != nil {
					return err
				}
			}
			if fromOutside.Agreed > 0 || fromOutside.Obstacle != nil {
				result = *fromOutside
			}
		}
		if result.Mismatch != nil {
			return &MismatchError{f.Name(), result.Mismatch}
		}
		c.summary.add(f, result)
	}
	for _, f := range changed {
		c.bodies[f] = cloning.Snapshot(f, nil)
	}
	return nil
}

func (c *Checker) oldBody(f *ir.Function) *ir.Function {
	if known := c.bodies[f]; known != nil {
		return known
	}
	return f
}

func (c *Checker) newBody(f *ir.Function) *ir.Function {
	if f.IsDeclaration() {
		return c.oldBody(f)
	}
	return f
}

// MismatchError is a function whose meaning a pass has changed.
type MismatchError struct {
	Function string
	*interp.Mismatch
}

func (e *MismatchError) Error() string {
	input := "(none)"
	if len(e.Input) > 0 {
		input = strings.Join(e.Input, "\n    ")
	}
	return fmt.Sprintf("it changed what @%s does\n  input:\n    %s\n  first difference:\n    %s",
		e.Function, input, strings.ReplaceAll(e.Difference, "\n", "\n  "))
}

// Flags returns the words of a command line that check with these options.
func Flags(opts interp.CompareOptions) []string {
	words := []string{"-verify-semantics"}
	add := func(name string, n uint64) {
		if n != 0 {
			words = append(words, fmt.Sprintf("-verify-semantics-%s=%d", name, n))
		}
	}
	add("seed", opts.Seed)
	add("trials", uint64(opts.Trials))
	add("max-steps", opts.MaxSteps)
	return words
}
