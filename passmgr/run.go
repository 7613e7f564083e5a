package passmgr

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/loopopt/loopopt/ir"
)

// Config controls a run. The zero value uses all cores and reports nothing.
// The callbacks are called one at a time, in module order.
type Config struct {
	// Jobs is the number of workers; 0 means one for each core. Results do not depend on it.
	Jobs int
	// Out receives the text of printers.
	Out io.Writer
	// Remark receives the remarks that WantRemark selects, or all if that is nil.
	Remark func(Remark)
	// WantRemark is called on the workers, several at once.
	WantRemark func(kind RemarkKind, pass string) bool
	// Statistic receives each increment that a pass makes with [Context.Count].
	Statistic func(pass, what string, n int)
	// VerifyEach checks after each pass the IR, every cached analysis that has a Verify hook, and that
	// a pass that returns [Unchanged] has changed nothing.
	VerifyEach bool
	// VerifyAnalyses names analyses to check after each pass without VerifyEach.
	VerifyAnalyses []string
	// Instruments watch the run.
	Instruments []Instrument
}

// run is the state that the workers of one run share.
type run struct {
	Config
	ctx    context.Context
	module *ir.Module

	moduleCache  cache
	sharedCaches sync.Map // *ir.Function to *cache, for callees outside a worker's task

	watchesAnalyses, watchesPasses bool
}

func newRun(ctx context.Context, m *ir.Module, config Config) *run {
	r := &run{Config: config, ctx: ctx, module: m}
	r.moduleCache.unit = moduleUnit{m}
	if r.Jobs <= 0 {
		r.Jobs = runtime.GOMAXPROCS(0)
	}
	if r.Out == nil {
		r.Out = io.Discard
	}
	for _, in := range r.Instruments {
		r.watchesAnalyses = r.watchesAnalyses || in.Analysis != nil || in.Invalidated != nil
		r.watchesPasses = r.watchesPasses || in.Pass != nil
		if in.Serial {
			r.Jobs = 1
		}
	}
	return r
}

func (r *run) root() *Context {
	return &Context{run: r, out: &output{direct: r.Out}, caches: map[*ir.Function]*cache{}}
}

// Run optimises m. The failure of a pass is an [*Error]; if ctx is cancelled, the error is its.
// After either, m may be half changed. A pipeline can run on several modules at once.
func (p *Pipeline) Run(ctx context.Context, m *ir.Module, config Config) error {
	c := newRun(ctx, m, config).root()
	_, err := c.runList(p.nodes, moduleUnit{m}, func(n *node) (Preserved, error) { return n.run.(ModuleFunc)(c, m) }, nil)
	if err != nil {
		return err
	}
	return c.out.err
}

// runList runs the passes and adaptors of one level on one unit. call invokes a pass.
func (c *Context) runList(nodes []*node, unit Unit, call func(*node) (Preserved, error), done func() bool) (Preserved, error) {
	all, outer := Unchanged(), c.pass
	for _, n := range nodes {
		if err := c.Err(); err != nil {
			return all, err
		}
		if done != nil && done() {
			break
		}
		c.pass = n
		var p Preserved
		var err error
		if n.def == nil {
			p, err = c.guard(n, unit, func(n *node) (Preserved, error) { return c.runAdaptor(n, unit) })
		} else {
			p, err = c.runPass(n, unit, call)
		}
		if err != nil {
			return all, c.blame(n, unit, err)
		}
		all = all.Intersect(p)
	}
	c.pass = outer
	return all, nil
}

func (c *Context) runPass(n *node, unit Unit, call func(*node) (Preserved, error)) (Preserved, error) {
	x := Execution{c, unit, n}
	if !n.def.required && !c.allows(x) {
		return Unchanged(), nil
	}
	var afters []func(Preserved, error) error
	for i := range c.run.Instruments {
		if before := c.run.Instruments[i].Pass; before != nil {
			if after := before(x); after != nil {
				afters = append(afters, after)
			}
		}
	}
	before := c.fingerprint(unit)
	p, err := c.guard(n, unit, call)
	claims := c.claims
	c.claims = nil
	succeeded := err == nil
	if succeeded && !p.unchanged {
		c.eachCache(unit, func(store *cache) { c.keepOnly(store, p) })
	}
	if err == nil && (c.run.VerifyEach || len(c.run.VerifyAnalyses) > 0) {
		_, err = c.guard(n, unit, func(*node) (Preserved, error) { return p, c.verify(unit, p, before, claims) })
	}
	for _, after := range slices.Backward(afters) {
		if fault := after(p, err); err == nil {
			err = fault
		}
	}
	if _, panicked := err.(*Error); succeeded && err != nil && !panicked && c.Err() == nil {
		failure := n.failure(unit, err)
		failure.Caught = true
		return p, failure
	}
	return p, err
}

func (c *Context) allows(x Execution) bool {
	if c.isOptNone() {
		c.skipped(x)
		return false
	}
	allowed := true
	for i := range c.run.Instruments {
		if allow := c.run.Instruments[i].Allow; allow != nil && !allow(x) {
			allowed = false
		}
	}
	return allowed
}

func (c *Context) isOptNone() bool { return c.function != nil && c.function.HasAttr(ir.AttrOptNone) }

func (c *Context) skipped(x Execution) {
	for i := range c.run.Instruments {
		if skipped := c.run.Instruments[i].Skipped; skipped != nil {
			skipped(x)
		}
	}
}

const noRerun = "no-rerun"

// Simplified marks a function that has not changed since a function<no-rerun>(...) inside cgscc(...) ran on it, so
// that the next one skips it. An SCC pass that invalidates each function that it changes may preserve it.
var Simplified = NewMark("simplified")

func (c *Context) runAdaptor(n *node, unit Unit) (Preserved, error) {
	switch {
	case n.level.parent == functionLevel:
		return c.runWithinFunction(n, unit)
	case c.inTask:
		return c.runInComponent(n, unit.Functions())
	}
	var p Preserved
	var err error
	if n.level == functionLevel {
		p, err = c.runOnEachFunction(n, unit.Functions())
	} else {
		p, err = n.level.adapt(c, n)
	}
	c.keepOnly(&c.run.moduleCache, p)
	return p, err
}

// largeComponent is the number of functions from which those of one component are worth workers of their own.
const largeComponent = 24

// runInComponent runs function(...) inside cgscc(...).
func (c *Context) runInComponent(n *node, functions []*ir.Function) (all Preserved, err error) {
	isDone := func(f *ir.Function) bool {
		_, isMarked := Simplified.Cached(c, f)
		return isMarked
	}
	if n.params == noRerun && slices.ContainsFunc(functions, isDone) {
		functions = slices.DeleteFunc(slices.Clone(functions), isDone)
	}
	all = Unchanged()
	if len(functions) >= largeComponent {
		all, err = c.handOut(n, functions)
	} else {
		for i := 0; i < len(functions) && err == nil; i++ {
			var p Preserved
			p, err = c.runOnFunction(n.children, functions[i])
			all = all.Intersect(p)
		}
	}
	if n.params == noRerun && err == nil {
		for _, f := range functions {
			Simplified.Get(c, f)
		}
	}
	return all, err
}

func (c *Context) runOnEachFunction(n *node, functions []*ir.Function) (Preserved, error) {
	tasks, work := tasksFor(n, functions)
	return c.parallel(n, tasks, work)
}

// tasksFor makes a task of running an adaptor's passes on each function.
func tasksFor(n *node, functions []*ir.Function) ([]Task, func(*Context, int) (Preserved, error)) {
	tasks := make([]Task, len(functions))
	for i := range tasks {
		tasks[i].Functions = functions[i : i+1]
	}
	return tasks, func(c *Context, i int) (Preserved, error) { return c.runOnFunction(n.children, functions[i]) }
}

func (c *Context) runOnFunction(nodes []*node, f *ir.Function) (Preserved, error) {
	store := c.caches[f]
	if store == nil {
		store = c.own(f)
	}
	c.function, c.current = f, store
	p, err := c.runList(nodes, functionUnit{f}, c.callFunctionPass, nil)
	c.function, c.current = nil, nil
	return p, err
}

func (c *Context) callFunctionPass(n *node) (Preserved, error) {
	c.releaseDropped()
	return n.run.(FunctionFunc)(c, c.function)
}

func (c *Context) runWithinFunction(n *node, unit Unit) (Preserved, error) {
	if c.isOptNone() {
		for _, child := range n.children {
			c.skipped(Execution{c, unit, child})
		}
		return Unchanged(), nil
	}
	prepared, err := c.runList(n.prepare, unit, c.callFunctionPass, nil)
	if err != nil {
		return prepared, err
	}
	p, err := n.level.adapt(c, n)
	return prepared.Intersect(p), err
}

// guard turns a panic into an error.
func (c *Context) guard(n *node, unit Unit, call func(*node) (Preserved, error)) (p Preserved, err error) {
	defer func() {
		if value := recover(); value != nil {
			cause, ok := value.(error)
			if !ok {
				cause = fmt.Errorf("%v", value)
			}
			failure := n.failure(unit, cause)
			failure.Stack = debug.Stack()
			err = failure
		}
	}()
	return call(n)
}

// blame names the pass in an error that does not name one yet.
func (c *Context) blame(n *node, unit Unit, err error) error {
	if _, ok := err.(*Error); ok { // a wrapped one is from a pipeline that the pass ran itself
		return err
	}
	if cancelled := c.Err(); cancelled != nil && errors.Is(err, cancelled) {
		return cancelled
	}
	return n.failure(unit, err)
}

func (n *node) failure(unit Unit, cause error) *Error {
	e := &Error{Pass: n.name, Step: n.step, Pipeline: n.String(), Unit: unit.String(), Err: cause}
	if _, ok := unit.(functionUnit); ok {
		e.Unit = "function " + e.Unit
	}
	return e
}
