package passmgr

import (
	"fmt"
	"io"

	"github.com/loopopt/loopopt/ir"
)

// Analysis computes a result of type R for a module or a function, and caches it until a pass
// fails to preserve it. Declare one as a pointer, which is its identity:
//
//	var Analysis = &passmgr.FunctionAnalysis[*Tree]{Name: "domtree", CFGOnly: true, Run: compute}
//
// Listed in a [Plugin], it gives the passes require<NAME> and invalidate<NAME>, and print<NAME>
// and verify<NAME> if it has those hooks.
type Analysis[U *ir.Module | *ir.Function, R any] struct {
	// Name selects the analysis in a pipeline.
	Name string
	// Doc is one line for -print-passes.
	Doc string
	// CFGOnly marks a function analysis that stays right while no block or edge changes.
	CFGOnly bool
	// Run computes the result. It must not change the IR or keep c. The analyses that it gets
	// through c are its dependencies: when one of them is dropped, so is the result.
	Run func(c *Context, unit U) R
	// Verify, if set, compares a cached result with the IR. It catches a pass that claims to
	// preserve the analysis and does not.
	Verify func(unit U, cached R) error
	// Print, if set, writes the result for print<NAME>.
	Print func(w io.Writer, unit U, result R) error
	// Release, if set, is handed a result that no pass can reach any more, so that the next may take over its
	// memory. That happens only in a module that has been told to [ir.Module.ReuseErased].
	Release func(result R)
}

// FunctionAnalysis is an [Analysis] of one function.
type FunctionAnalysis[R any] = Analysis[*ir.Function, R]

// ModuleAnalysis is an [Analysis] of the module. Passes below the module level list it in Uses.
type ModuleAnalysis[R any] = Analysis[*ir.Module, R]

// NewMark returns an analysis without a result. While it is cached, the function has not changed since it was got,
// but by passes that preserve it.
func NewMark(name string) *FunctionAnalysis[struct{}] {
	return &FunctionAnalysis[struct{}]{Name: name, Run: func(*Context, *ir.Function) struct{} { return struct{}{} }}
}

// Get returns the result for unit, computing it unless it is cached.
//
// An SCC pass may also ask about a callee outside its component. That result is shared between
// workers, and must only be read.
func (a *Analysis[U, R]) Get(from AnyContext, unit U) R {
	c := from.base()
	store := cacheFor(c, unit)
	e := store.find(a)
	if e == nil {
		if store == &c.run.moduleCache && c.inTask {
			panic(fmt.Sprintf("the module analysis '%s' cannot be computed while workers run: list it in the pass's Uses", a.Name))
		}
		e = a.compute(c, store, unit)
	}
	c.dependOn(store, e)
	result, _ := e.result.(R) // a nil interface is a valid result
	return result
}

func (a *Analysis[U, R]) compute(c *Context, store *cache, unit U) *entry {
	e := &entry{key: a, store: store, outer: c.computing}
	for open := e.outer; open != nil; open = open.outer {
		if open.key == e.key && open.store == store {
			panic(fmt.Sprintf("the analysis '%s' depends on itself", a.Name))
		}
	}
	c.computing = e
	defer func(outer *entry) { c.computing = outer }(e.outer)
	if c.run.watchesAnalyses && !store.shared {
		defer c.analysisStarts(a.Name, store.unit)()
	}
	e.result, e.outer = a.Run(c, unit), nil
	return store.add(e)
}

// Cached returns the result for unit if it is at hand, and never computes it.
// A pass uses it to update a result only when someone has paid for it.
func (a *Analysis[U, R]) Cached(from AnyContext, unit U) (result R, ok bool) {
	c := from.base()
	store := cacheFor(c, unit)
	if store.shared { // what other workers have computed so far depends on timing
		return result, false
	}
	e := store.find(a)
	if e == nil {
		return result, false
	}
	c.dependOn(store, e)
	result, _ = e.result.(R)
	return result, true
}

// Invalidate drops the cached result for unit, and those that depend on it.
func (a *Analysis[U, R]) Invalidate(from AnyContext, unit U) {
	c := from.base()
	store := cacheFor(c, unit)
	if store == &c.run.moduleCache && c.inTask {
		panic(fmt.Sprintf("the module analysis '%s' cannot be dropped while workers run", a.Name))
	}
	c.drop(store, func(k AnyAnalysis) bool { return k == AnyAnalysis(a) })
}

// AnyAnalysis is an [Analysis] of any unit and result type.
type AnyAnalysis interface {
	Key
	describe() (name, doc string, l *level)
	cfgOnly() bool
	passes() []Definition
	prepare(c *Context)
	verify(unit Unit, result any) error
	release(result any)
}

func (a *Analysis[U, R]) isKey() {}

func (a *Analysis[U, R]) cfgOnly() bool { return a.CFGOnly }

func (a *Analysis[U, R]) describe() (name, doc string, l *level) {
	if _, ok := any(*new(U)).(*ir.Module); ok {
		return a.Name, a.Doc, moduleLevel
	}
	return a.Name, a.Doc, functionLevel
}

// prepare computes a module analysis for the workers that are about to start.
func (a *Analysis[U, R]) prepare(c *Context) {
	if m, ok := any(c.run.module).(U); ok {
		a.Get(c, m)
	}
}

func (a *Analysis[U, R]) verify(unit Unit, result any) error {
	if a.Verify == nil {
		return nil
	}
	typed, _ := result.(R)
	if f, ok := unit.(functionUnit); ok {
		return a.Verify(any(f.Function).(U), typed)
	}
	return a.Verify(any(unit.(moduleUnit).module).(U), typed)
}

func (a *Analysis[U, R]) release(result any) {
	if typed, ok := result.(R); ok && a.Release != nil {
		a.Release(typed)
	}
}

// passes returns require<NAME> and its kin.
func (a *Analysis[U, R]) passes() []Definition {
	_, _, l := a.describe()
	var passes []Definition
	add := func(verb string, do func(*Context, U) error) {
		passes = append(passes, define(l, PassOf[*Context, U]{
			Name: verb + "<" + a.Name + ">", Required: true,
			Run: func(c *Context, unit U) (Preserved, error) { return Unchanged(), do(c, unit) },
		}))
	}
	add("require", func(c *Context, unit U) error { a.Get(c, unit); return nil })
	add("invalidate", func(c *Context, unit U) error { a.Invalidate(c, unit); return nil })
	if a.Print != nil {
		add("print", func(c *Context, unit U) error { return a.Print(c.Out(), unit, a.Get(c, unit)) })
	}
	if a.Verify != nil {
		add("verify", func(c *Context, unit U) error { return a.Verify(unit, a.Get(c, unit)) })
	}
	return passes
}
