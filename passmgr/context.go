package passmgr

import (
	"context"
	"io"

	"github.com/loopopt/loopopt/ir"
)

// Context is a pass's handle on the pass manager: it carries the analysis cache, and takes
// remarks, statistics and printed text. It belongs to one worker, and is valid until the pass returns.
type Context struct {
	run    *run
	out    *output
	pass   *node
	inTask bool // other workers may be running

	function  *ir.Function // the function of a function or loop pass
	current   *cache       // its cache
	caches    map[*ir.Function]*cache
	computing *entry
	dropped   []*entry // results that a running pass may still use
	claims    []func() error
	scratch   []any
	arena     ir.Arena
}

// AnyContext is the context of a pass of any level: a [*Context], or a type that embeds one.
type AnyContext interface{ base() *Context }

func (c *Context) base() *Context { return c }

// NewContext returns a context outside any pipeline, for calling analyses and transforms directly.
// Remarks and statistics are those of a pass with the given name.
func NewContext(ctx context.Context, m *ir.Module, name string, config Config) *Context {
	c := newRun(ctx, m, config).root()
	c.pass = &node{def: &Definition{name: name, remarkName: name}}
	return c
}

// Module returns the module being optimised.
func (c *Context) Module() *ir.Module { return c.run.module }

// Jobs returns the number of goroutines that the pass may keep busy: 1 below the module level.
func (c *Context) Jobs() int {
	if c.inTask {
		return 1
	}
	return c.run.Jobs
}

// Err is non-nil once the run has been cancelled. A pass that can take long checks it now and
// then, and returns it.
func (c *Context) Err() error { return c.run.ctx.Err() }

// Out returns the stream for printers and debugging text, which opt sends to standard error.
// The text of different functions is never interleaved.
func (c *Context) Out() io.Writer { return c.out }

// InOrder calls do after everything that earlier functions have sent, and never two at a time.
// It is the way to collect results across functions. Other workers may still be running, so do
// must not touch the IR.
func (c *Context) InOrder(do func()) { c.out.call(do) }

// Later calls edit when the workers have finished, in module order and with the module to itself.
// It lets a pass below the module level add or remove globals. In a module pass it calls edit at once.
func (c *Context) Later(edit func(m *ir.Module)) {
	if !c.inTask {
		edit(c.run.module)
		return
	}
	c.out.edits = append(c.out.edits, edit)
}

// Count adds n to the pass's statistic with the given description, such as "loops unrolled".
// -stats prints the totals. A nil context ignores it.
func (c *Context) Count(what string, n int) {
	if c != nil && c.run.Statistic != nil && n != 0 {
		pass, report := c.pass.def.remarkName, c.run.Statistic
		c.out.call(func() { report(pass, what, n) })
	}
}

// Scratch returns the worker's value of type T, zero at first and then as its last user left it.
// A pass keeps buffers there to reuse them from one function to the next.
func Scratch[T any](from AnyContext) *T {
	c := from.base()
	for _, s := range c.scratch {
		if t, ok := s.(*T); ok {
			return t
		}
	}
	t := new(T)
	c.scratch = append(c.scratch, t)
	return t
}

// output carries text and callbacks to the user: at once, or held back until it is the unit's turn.
type output struct {
	direct io.Writer // nil while holding back
	err    error
	text   []byte
	calls  []heldCall
	edits  []func(*ir.Module)
}

type heldCall struct {
	after int // bytes of text
	do    func()
}

func (o *output) Write(p []byte) (int, error) {
	if o.direct == nil {
		o.text = append(o.text, p...)
	} else if o.err == nil && len(p) > 0 {
		_, o.err = o.direct.Write(p)
	}
	return len(p), nil
}

func (o *output) call(do func()) {
	if o.direct != nil {
		do()
		return
	}
	o.calls = append(o.calls, heldCall{len(o.text), do})
}

func (o *output) isEmpty() bool { return len(o.text)+len(o.calls)+len(o.edits) == 0 }

// flushTo hands on what was held back.
func (o *output) flushTo(to *output) {
	done := 0
	for _, held := range o.calls {
		_, _ = to.Write(o.text[done:held.after]) // errors are kept in to.err
		done = held.after
		to.call(held.do)
	}
	_, _ = to.Write(o.text[done:])
	to.edits = append(to.edits, o.edits...)
}
