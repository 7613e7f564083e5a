package passmgr

import (
	"fmt"
	"slices"
)

// Instrument watches a run. Every hook is optional. Hooks are called on the workers, several at
// once; what they send through the execution's context comes out in module order.
type Instrument struct {
	// Allow is asked before each execution of a pass that is not required, and skips it by returning false.
	Allow func(x Execution) bool
	// Skipped is told of a pass that does not run because its function is optnone.
	Skipped func(x Execution)
	// Pass is called before each execution of a pass. The function that it returns, if not nil, is
	// called after the pass with its outcome, and can fail the pass by returning an error.
	// Both may read the functions of x.Unit. The first instrument is the outermost.
	Pass func(x Execution) (after func(p Preserved, err error) error)
	// Analysis is called before an analysis is computed, and the function that it returns, if not nil, after.
	Analysis func(c *Context, name string, unit Unit) (after func())
	// Invalidated is told of each result that a pass did not preserve.
	Invalidated func(c *Context, name string, unit Unit)
	// Progress is told, one call at a time, how many units of an adaptor are done.
	Progress func(adaptor string, done, total int)
	// Serial asks for one worker that takes the units in module order.
	Serial bool
}

// Execution is one run of one pass on one unit.
type Execution struct {
	Context *Context
	Unit    Unit
	node    *node
}

// Pass returns the name of the pass.
func (x Execution) Pass() string { return x.node.def.name }

// Level returns "module", "cgscc", "function" or "loop".
func (x Execution) Level() string { return x.node.level.name }

// Implicit reports whether an adaptor added the pass, as loop(...) adds loop-simplify and lcssa.
func (x Execution) Implicit() bool { return x.node.implicit }

// Step returns the position of the pass in the pipeline, counted from 1.
func (x Execution) Step() int { return x.node.step }

// Error is the failure of a pass: it returned an error, panicked, or did not pass a check.
type Error struct {
	Pass     string // its name
	Step     int    // its position in the pipeline, as [Execution.Step] gives it
	Pipeline string // the pass alone, with its parameters, in -passes syntax
	Unit     string // such as "function f" or "loop %header in function f"
	Stack    []byte // the stack, if it panicked
	Caught   bool   // the pass reported success, and a check disagreed
	Err      error
}

func (e *Error) Error() string {
	verb := "failed"
	if e.Stack != nil {
		verb = "panicked"
	} else if e.Caught {
		verb = "went wrong"
	}
	return fmt.Sprintf("pass '%s' %s on %s: %v", e.Pass, verb, e.Unit, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

func (c *Context) analysisStarts(name string, unit Unit) (ends func()) {
	var afters []func()
	for _, in := range c.run.Instruments {
		if in.Analysis == nil {
			continue
		}
		if after := in.Analysis(c, name, unit); after != nil {
			afters = append(afters, after)
		}
	}
	return func() {
		for _, after := range slices.Backward(afters) {
			after()
		}
	}
}

func (c *Context) analysisDropped(a AnyAnalysis, unit Unit) {
	name, _, _ := a.describe()
	for _, in := range c.run.Instruments {
		if in.Invalidated != nil {
			in.Invalidated(c, name, unit)
		}
	}
}
