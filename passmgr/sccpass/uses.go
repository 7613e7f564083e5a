package sccpass

import (
	"github.com/loopopt/loopopt/analysis/callgraph"
	"github.com/loopopt/loopopt/ir"
)

// Uses counts how often the module mentions each function that has a body, as one component sees
// it: the other components as they were when the wave began, and its own as it is now.
type Uses struct {
	plan    *plan
	scc     *SCC
	views   []view // by node index
	touched []*node
	scratch []*node
}

type view struct {
	change                    int32
	touched, doomed, released bool
}

// Uses returns the counts as of this moment. To keep them right while it edits, the pass reports
// its changes to them; the adaptor needs no such report. They are good until the pass returns.
func (c *Context) Uses() *Uses {
	u := &c.uses
	if u.plan != c.plan {
		u.plan, u.views, u.touched = c.plan, make([]view, len(c.plan.nodes)), nil
	}
	for _, n := range u.touched {
		u.views[n.index] = view{}
	}
	u.scc, u.touched = c.scc, u.touched[:0]
	for _, n := range c.scc.nodes {
		u.change(n.mentions, -1)
		u.scratch = u.plan.appendMentions(u.scratch[:0], n.fn)
		u.change(u.scratch, +1)
	}
	for _, n := range c.scc.doomed {
		u.view(n).doomed = true
	}
	for _, n := range c.scc.doomed {
		u.releaseIfDead(n)
	}
	return u
}

func (u *Uses) view(n *node) *view {
	v := &u.views[n.index]
	if !v.touched {
		v.touched, u.touched = true, append(u.touched, n)
	}
	return v
}

func (u *Uses) change(nodes []*node, by int32) {
	for _, n := range nodes {
		u.view(n).change += by
	}
}

func (u *Uses) count(n *node) int { return n.uses + int(u.views[n.index].change) }

// Of returns the number of uses of f, calls or not, and -1 if f had no body when the adaptor started.
func (u *Uses) Of(f *ir.Function) int {
	if n := u.plan.nodes[f]; n != nil {
		return u.count(n)
	}
	return -1
}

// Add counts the operands of a new instruction.
func (u *Uses) Add(in *ir.Instr) { u.changeOperands(in, +1) }

// Remove takes back the operands of an instruction that is about to be erased.
func (u *Uses) Remove(in *ir.Instr) { u.changeOperands(in, -1) }

func (u *Uses) changeOperands(in *ir.Instr, by int32) {
	callgraph.InstrReferences(in, func(to ir.Global) {
		if n := u.plan.nodeOf(to); n != nil {
			u.view(n).change += by
		}
	})
}

// DeleteWhenUnused has f deleted at the end of the first wave after which nothing uses it, if its
// linkage and its comdat allow that. Its memory is freed then, and its own uses cease to count.
func (u *Uses) DeleteWhenUnused(f *ir.Function) {
	n := u.plan.nodes[f]
	if n == nil || !f.Linkage.IsDiscardable() {
		return
	}
	if v := u.view(n); !v.doomed {
		v.doomed, u.scc.doomed = true, append(u.scc.doomed, n)
	}
	u.releaseIfDead(n)
}

// WillDelete reports whether f is unused and DeleteWhenUnused was called for it, so that work on it is wasted.
func (u *Uses) WillDelete(f *ir.Function) bool {
	n := u.plan.nodes[f]
	return n != nil && (n.doomed || u.views[n.index].doomed) && u.count(n) == 0 && u.plan.standsAlone(n)
}

// standsAlone reports whether no comdat ties a function's fate to that of others. No other file can miss a local
// member, but the group needs the one that it is named after.
func (p *plan) standsAlone(n *node) bool {
	group := p.comdats[n.fn.Comdat]
	return group == nil || group.members == 1 || n.fn.Linkage.IsLocal() && n.fn.Name() != n.fn.Comdat.Name()
}

// releaseIfDead anticipates the deletion of an earlier wave's function, and of what only it used.
func (u *Uses) releaseIfDead(start *node) {
	for stack := append(u.scratch[:0], start); len(stack) > 0; u.scratch = stack {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		v := u.view(n)
		if v.released || !v.doomed && !n.doomed || !n.finished || u.count(n) != 0 {
			continue
		}
		if u.plan.standsAlone(n) {
			v.released = true
			u.change(n.mentions, -1)
			stack = append(stack, n.mentions...)
		}
	}
}
