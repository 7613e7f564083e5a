// Package sccpass is the cgscc(...) level of the pass manager: passes over the strongly connected
// components of the call graph, callees first.
//
// Components run in waves. Those of one wave cannot see each other and run in parallel; between
// waves the uses of functions are recounted and dead functions are deleted. What a pass learns about
// the rest of the module is its state at the start of the wave, plus the pass's own changes, so no
// decision depends on the number of workers.
//
// A pass changes only the functions of its component. It may read the body of any function for
// which [Context.CanRead] holds, as it does for all that the component called at the start.
package sccpass

import (
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// Pass is a pass that runs on each component. [passmgr.PassOf] describes its fields.
type Pass passmgr.PassOf[*Context, *SCC]

// Func is the body of a [Pass].
type Func = passmgr.Func[*Context, *SCC]

var level = &passmgr.Level[*Context, *SCC]{Name: "cgscc", InModule: run}

// Define implements [passmgr.Pass].
func (p Pass) Define() passmgr.Definition { return level.Define(passmgr.PassOf[*Context, *SCC](p)) }

// SCC is a set of functions that all call each other, or one function. It is fixed when the
// adaptor starts, and is not split when a pass removes a call.
type SCC struct {
	functions []*ir.Function
	nodes     []*node
	doomed    []*node // by DeleteWhenUnused, until the wave ends
	changed   bool
	exposed   bool // one of its functions is
}

// Functions returns the component's functions in the module's order. The slice is read-only.
func (s *SCC) Functions() []*ir.Function { return s.functions }

// Height returns the number of components on the longest chain of calls that starts with this one.
func (s *SCC) Height() int { return s.nodes[0].height }

// String returns the functions' names, as in "(f, g)".
func (s *SCC) String() string {
	names := make([]string, len(s.functions))
	for i, f := range s.functions {
		names[i] = f.Name()
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// Context is the handle of a pass on one component.
type Context struct {
	*passmgr.Context
	plan *plan
	scc  *SCC
	uses Uses
}

// ComponentOf returns the component of any function that had a body when the adaptor started, or nil.
func (c *Context) ComponentOf(f *ir.Function) *SCC {
	if n := c.plan.nodes[f]; n != nil {
		return n.scc
	}
	return nil
}

// IsAddressTaken reports whether f had a body, and a use other than a direct call, when the adaptor started.
func (c *Context) IsAddressTaken(f *ir.Function) bool {
	n := c.plan.nodes[f]
	return n != nil && n.addressTaken
}

// CanRead reports whether f has a body that no other worker can be changing: it belongs to the
// component or to an earlier wave.
func (c *Context) CanRead(f *ir.Function) bool {
	n := c.plan.nodes[f]
	return n != nil && !n.deleted && (n.finished || n.scc == c.scc)
}

func run(c *passmgr.Context, m *ir.Module, body passmgr.Body[*Context, *SCC]) (passmgr.Preserved, error) {
	p := newPlan(m, c.Jobs())
	tasks, steps := p.tasks()
	return body.Parallel(c, tasks, func(c *passmgr.Context, i int) (passmgr.Preserved, error) {
		preserved, step := passmgr.Unchanged(), steps[i]
		if step.scc != nil {
			var err error
			if preserved, err = p.visit(c, step.scc, body); err != nil {
				return preserved, err
			}
		}
		if p.endWave(c, step.ends) {
			return passmgr.Changed(), nil
		}
		return preserved, nil
	})
}

func (p *plan) visit(outer *passmgr.Context, scc *SCC, body passmgr.Body[*Context, *SCC]) (passmgr.Preserved, error) {
	c := passmgr.Scratch[Context](outer)
	c.Context, c.plan, c.scc = outer, p, scc
	preserved, err := body.Run(outer, scc, c, scc, nil)
	if scc.changed = err == nil && !preserved.IsUnchanged(); scc.changed {
		for _, n := range scc.nodes {
			c.uses.scratch = p.appendMentions(c.uses.scratch[:0], n.fn)
			n.nextMentions = slices.Clone(c.uses.scratch)
		}
	}
	return preserved, err
}
