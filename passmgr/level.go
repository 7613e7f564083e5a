package passmgr

import (
	"sync"

	"github.com/loopopt/loopopt/ir"
)

// This file is how looppass and sccpass plug in. Pass authors need none of it but Unit.

// Unit is what one execution of a pass works on.
type Unit interface {
	// String names the unit: "[module]", "(f, g)", "f" or "loop %header in function f".
	// It must work after a pass has deleted the unit.
	String() string
	// Functions returns the functions with a body that a pass on the unit may change.
	Functions() []*ir.Function
}

type moduleUnit struct{ module *ir.Module }

func (moduleUnit) String() string { return "[module]" }

func (u moduleUnit) Functions() []*ir.Function {
	var defined []*ir.Function
	for f := range u.module.Functions() {
		if !f.IsDeclaration() {
			defined = append(defined, f)
		}
	}
	return defined
}

type functionUnit struct{ Function *ir.Function }

func (u functionUnit) String() string            { return u.Function.Name() }
func (u functionUnit) Functions() []*ir.Function { return []*ir.Function{u.Function} }

// Level adds a kind of unit, with passes of type Func[C, U] and an adaptor NAME(...) that runs them.
// Set either InModule or InFunction.
type Level[C, U any] struct {
	// Name and Aliases spell the adaptor in a pipeline.
	Name    string
	Aliases []string
	// InModule runs body on the module's units. Such a level can hold function(...).
	InModule func(c *Context, m *ir.Module, body Body[C, U]) (Preserved, error)
	// InFunction runs body on the function's units. It is not called for optnone functions.
	InFunction func(c *Context, f *ir.Function, body Body[C, U]) (Preserved, error)
	// Prepare lists function passes that run before InFunction.
	Prepare []Pass

	once   sync.Once
	erased *level
}

// Define makes a pass of this level, for the Define method of the level's pass type.
func (l *Level[C, U]) Define(p PassOf[C, U]) Definition {
	l.once.Do(func() {
		l.erased = &level{name: l.Name, aliases: l.Aliases, parent: moduleLevel, prepare: l.Prepare}
		if l.InFunction != nil {
			l.erased.parent = functionLevel
		}
		l.erased.adapt = func(c *Context, n *node) (Preserved, error) {
			if l.InFunction != nil {
				return l.InFunction(c, c.function, Body[C, U]{n})
			}
			return l.InModule(c, c.run.module, Body[C, U]{n})
		}
	})
	return define(l.erased, p)
}

// Body is the list of passes inside an adaptor.
type Body[C, U any] struct{ adaptor *node }

// Run runs the passes on one unit, with instrumentation, and drops the analyses that each fails
// to preserve. inner and value are the passes' arguments; inner should embed c. If done is not nil,
// it is asked before each pass and stops the list by returning true, as when a loop is deleted.
func (b Body[C, U]) Run(c *Context, unit Unit, inner C, value U, done func() bool) (Preserved, error) {
	return c.runList(b.adaptor.children, unit, func(n *node) (Preserved, error) {
		c.releaseDropped()
		return n.run.(Func[C, U])(inner, value)
	}, done)
}

// Task is a piece of work for [Body.Parallel].
type Task struct {
	// Functions are those that the task may change.
	Functions []*ir.Function
	// After lists the tasks, all with a lower index, that must finish first.
	After []int
}

// Parallel calls work for each task, on all workers, each with its own context. Text, remarks and
// the edits of [Context.Later] come out in the order of tasks, and of several errors the first in
// that order is returned. Only InModule may call it.
func (b Body[C, U]) Parallel(c *Context, tasks []Task, work func(c *Context, task int) (Preserved, error)) (Preserved, error) {
	return c.parallel(b.adaptor, tasks, work)
}

// level is a Level with its types erased, or one of the two built in.
type level struct {
	name    string
	aliases []string
	parent  *level
	prepare []Pass
	adapt   func(*Context, *node) (Preserved, error)
}

var (
	moduleLevel   = &level{name: "module"}
	functionLevel = &level{name: "function", parent: moduleLevel}
)

// depth orders levels from coarse to fine: module, SCC, function, loop.
func (l *level) depth() int {
	switch l {
	case moduleLevel:
		return 0
	case functionLevel:
		return 2
	}
	return l.parent.depth() + 1
}

// holds reports whether passes of level inner can stand in a list of level l, through adaptors if need be.
func (l *level) holds(inner *level) bool { return l == inner || l.depth() < inner.depth() }
