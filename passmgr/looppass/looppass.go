// Package looppass adds the loop level to the pass manager: passes that run on one loop at a time, and
// the adaptor loop(...), also spelled loop-mssa(...).
//
// The adaptor visits inner loops before outer ones, and siblings in program order. Each pass gets its
// loop in simplified and LCSSA form, as far as package loopform can give them, whatever the pass before
// it left behind. In return, a pass that changes the CFG keeps the dominator tree and loop info up to
// date, which the methods of [cfgedit.Editor] do for it.
package looppass

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/loopform"
)

// Pass is a pass that runs on each loop. [passmgr.PassOf] describes its fields. The dominator tree, the
// frontier and loop info always count as preserved.
type Pass passmgr.PassOf[*Context, *loopinfo.Loop]

// Func is the body of a [Pass].
type Func = passmgr.Func[*Context, *loopinfo.Loop]

// Context is what a loop pass gets besides its loop: the pass manager's context, and an editor whose
// fields Dom and Loops are the function's analyses.
type Context struct {
	*passmgr.Context
	cfgedit.Editor

	work    []*loopinfo.Loop // a stack
	current *loopinfo.Loop
	revisit bool
	// Once a pass may have broken the forms, each loop's are checked again before it is used.
	inDoubt bool
	formed  bool // the current loop is known to have them
	keeps   bool // the running pass has called KeepsForms
	states  []any
}

// Enqueue has all passes of the adaptor visit the loops and their subloops next, inner ones first. It is
// for loops that the pass has made; deleted loops drop out by themselves. If one of them lies in the
// current loop, that is revisited after them.
func (c *Context) Enqueue(loops ...*loopinfo.Loop) {
	loops = slices.DeleteFunc(slices.Clone(loops), (*loopinfo.Loop).IsDeleted)
	if slices.ContainsFunc(loops, c.current.ContainsLoop) {
		c.Revisit()
	}
	queued := map[*loopinfo.Loop]bool{c.current: true}
	var order []*loopinfo.Loop
	for _, l := range loops {
		if queued[l] && l != c.current {
			continue
		}
		for _, inner := range l.Postorder() {
			if !queued[inner] {
				queued[inner], order = true, append(order, inner)
			}
		}
	}
	slices.Reverse(order)
	c.work = append(c.work, order...)
}

// Revisit skips the remaining passes on the current loop, and starts over on it with the first. The pass
// must make sure that this ends.
func (c *Context) Revisit() {
	if !c.revisit {
		c.revisit = true
		c.work = append(c.work, c.current)
	}
}

// KeepsForms promises that this run of the pass leaves all loops of the function in the canonical forms
// that they had. It spares the adaptor a walk over each loop that follows a change. -verify-each checks it.
func (c *Context) KeepsForms() { c.keeps = true }

// State returns a value of type T that is zero at first, and lasts while the adaptor works on one
// function. A pass keeps there what spans loops, such as a growth budget.
func State[T any](c *Context) *T {
	for _, s := range c.states {
		if t, ok := s.(*T); ok {
			return t
		}
	}
	t := new(T)
	c.states = append(c.states, t)
	return t
}

var level = &passmgr.Level[*Context, *loopinfo.Loop]{
	Name:       "loop",
	Aliases:    []string{"loop-mssa"},
	Prepare:    []passmgr.Pass{loopform.SimplifyPass, loopform.LCSSAPass},
	InFunction: visitLoops,
}

// Define implements [passmgr.Pass].
func (p Pass) Define() passmgr.Definition {
	p.Run = inForm(p.Run)
	if setup := p.Setup; setup != nil {
		p.Setup = func(s *passmgr.Setup) Func { return inForm(setup(s)) }
	}
	return level.Define(passmgr.PassOf[*Context, *loopinfo.Loop](p))
}

// inForm wraps a pass so that it finds its loop in canonical form.
func inForm(run Func) Func {
	if run == nil {
		return nil
	}
	kept := []passmgr.Key{domtree.Analysis, domtree.FrontierAnalysis, loopinfo.Analysis}
	return func(c *Context, l *loopinfo.Loop) (passmgr.Preserved, error) {
		before := passmgr.Unchanged()
		if c.inDoubt && !c.formed && loopform.Canonicalize(c.Dom, l) {
			before = passmgr.Changed(kept...)
			c.Invalidate(l.Func(), before)
		}
		c.keeps = false
		if c.Verifies(formsCheck) {
			c.Claim(c.watchForms())
		}
		p, err := run(c, l)
		c.formed = c.keeps || p.IsUnchanged()
		c.inDoubt = c.inDoubt || !c.formed
		return before.Intersect(p.With(kept...)), err
	}
}

func visitLoops(outer *passmgr.Context, f *ir.Function, body passmgr.Body[*Context, *loopinfo.Loop]) (passmgr.Preserved, error) {
	all := passmgr.Unchanged()
	if !loopinfo.MayHaveLoops(f) {
		return all, nil
	}
	c := &Context{Context: outer, Editor: cfgedit.Editor{Dom: domtree.Analysis.Get(outer, f), Loops: loopinfo.Analysis.Get(outer, f)}}
	c.work = stackOf(c.Dom, c.Loops)
	done := func() bool { return c.revisit || c.current.IsDeleted() }
	aimed := HasSelection(f.Module())
	for len(c.work) > 0 {
		c.current, c.work = c.work[len(c.work)-1], c.work[:len(c.work)-1]
		if aimed && !c.current.Flag(selectedMark) {
			continue
		}
		c.revisit, c.formed = false, false
		p, err := body.Run(outer, Unit{c.current}, c, c.current, done)
		if all = all.Intersect(p); err != nil {
			return all, err
		}
	}
	return all, nil
}

// stackOf lists the loops so that the first to visit is last. Siblings go by their headers' places in the
// tree, since loop info lists those that earlier passes made at the end.
func stackOf(dom *domtree.Tree, loops *loopinfo.Info) []*loopinfo.Loop {
	inOrder := func(siblings []*loopinfo.Loop) []*loopinfo.Loop {
		slices.SortFunc(siblings, func(a, b *loopinfo.Loop) int { return dom.Compare(a.Header(), b.Header()) })
		return siblings
	}
	var stack []*loopinfo.Loop
	for pending := inOrder(loops.TopLevel()); len(pending) > 0; {
		l := pending[len(pending)-1]
		stack, pending = append(stack, l), append(pending[:len(pending)-1], inOrder(l.SubLoops())...)
	}
	return stack
}

// Unit is the [passmgr.Unit] of a loop pass, through which an instrument can get at the loop.
type Unit struct{ Loop *loopinfo.Loop }

func (u Unit) String() string { return u.Loop.String() + " in function " + u.Loop.Func().Name() }

// Functions returns the loop's function.
func (u Unit) Functions() []*ir.Function { return []*ir.Function{u.Loop.Func()} }
