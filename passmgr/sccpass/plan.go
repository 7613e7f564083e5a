package sccpass

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/callgraph"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// plan is one run of the adaptor. Only endWave changes it while workers exist.
type plan struct {
	module  *ir.Module
	jobs    int
	nodes   map[*ir.Function]*node // the definitions
	comdats map[*ir.Comdat]*comdat
	waves   [][]*SCC
}

type node struct {
	fn     *ir.Function
	index  int
	scc    *SCC
	height int // from 1, once the component has its place

	uses                   int
	mentions, nextMentions []*node // once per use
	// exposed marks a function whose address an earlier component can get hold of. That one might
	// then read its attributes, so the two must not run at once.
	exposed                   bool
	addressTaken              bool
	finished, doomed, deleted bool
}

type comdat struct {
	members   int
	functions []*node
	dead      int // so many of the first functions are known to be dead
}

func newPlan(m *ir.Module, jobs int) *plan {
	graph := callgraph.New(m, jobs)
	components := graph.Components()
	p := &plan{module: m, jobs: jobs, nodes: make(map[*ir.Function]*node, len(components)), comdats: map[*ir.Comdat]*comdat{}}
	total := 0
	for _, component := range components {
		total += len(component)
	}
	sccs, nodes := make([]SCC, len(components)), make([]node, total)
	members, functions := make([]*node, total), make([]*ir.Function, total)
	for i, component := range components {
		start := len(p.nodes)
		for j, member := range component {
			at := start + j
			nodes[at] = node{fn: member.Func(), index: at, scc: &sccs[i]}
			members[at], functions[at], p.nodes[member.Func()] = &nodes[at], member.Func(), &nodes[at]
		}
		end := start + len(component)
		sccs[i].nodes, sccs[i].functions = members[start:end:end], functions[start:end:end]
	}
	p.countGlobals()

	order, heights := make([]*SCC, len(sccs)), map[ir.Global]int{}
	for i, component := range components {
		scc := &sccs[i]
		height := p.place(scc, component, heights)
		for _, n := range scc.nodes {
			n.height, scc.exposed = height, scc.exposed || n.exposed
		}
		order[i] = scc
	}
	p.formWaves(order)
	return p
}

// formWaves makes at each height a wave of all ordinary components, then one for each exposed component.
func (p *plan) formWaves(order []*SCC) {
	rank := func(scc *SCC) int {
		if scc.exposed {
			return 2*scc.nodes[0].height + 1
		}
		return 2 * scc.nodes[0].height
	}
	slices.SortStableFunc(order, func(a, b *SCC) int { return rank(a) - rank(b) })
	p.waves = make([][]*SCC, 0, len(order))
	for len(order) > 0 {
		size := 1
		for !order[0].exposed && size < len(order) && rank(order[size]) == rank(order[0]) {
			size++
		}
		p.waves, order = append(p.waves, order[:size]), order[size:]
	}
}

// countGlobals counts the members of comdats, and the uses from outside definitions of functions.
func (p *plan) countGlobals() {
	var mentions []*node
	for g := range p.module.Globals() {
		n := p.nodeOf(g)
		if key := g.Props().Comdat; key != nil {
			group := p.comdats[key]
			if group == nil {
				group = new(comdat)
				p.comdats[key] = group
			}
			if group.members++; n != nil {
				group.functions = append(group.functions, n)
			}
		}
		if n == nil {
			mentions = p.appendMentions(mentions, g)
		}
	}
	for _, n := range mentions {
		n.uses++
		n.addressTaken = true
	}
}

func (p *plan) nodeOf(g ir.Global) *node {
	if f, ok := g.(*ir.Function); ok && f.Intrinsic() == "" {
		return p.nodes[f]
	}
	return nil
}

func (p *plan) appendMentions(mentions []*node, g ir.Global) []*node {
	callgraph.References(g, func(to ir.Global) {
		if n := p.nodeOf(to); n != nil {
			mentions = append(mentions, n)
		}
	})
	return mentions
}

// place counts a component's mentions, and returns a height above all that it mentions.
func (p *plan) place(scc *SCC, members []*callgraph.Node, heights map[ir.Global]int) int {
	below := 0
	for i, n := range scc.nodes {
		mention := func(to *node) {
			if to == nil {
				return
			}
			n.mentions, below = append(n.mentions, to), max(below, to.height)
			if to.uses++; to.height == 0 && to.scc != scc {
				to.exposed = true
			}
		}
		for call := range members[i].Calls() {
			if f := call.Callee.Func(); f != nil {
				mention(p.nodeOf(f))
			}
		}
		for to := range members[i].References() {
			if taken := p.nodeOf(to); taken != nil {
				mention(taken)
				taken.addressTaken = true
			}
			if yieldsAddresses(to) {
				below = max(below, p.heightBehind(to, heights))
			}
		}
	}
	return below + 1
}

// yieldsAddresses reports whether folding may replace g, or a load from it, by another global.
func yieldsAddresses(g ir.Global) bool {
	switch g := g.(type) {
	case *ir.Variable:
		init, plain := g.Init.(*ir.Const)
		return g.IsConstant && g.Init != nil && (!plain || init.MentionsGlobal())
	case *ir.Alias:
		return true
	}
	return false
}

// heightBehind returns the greatest height of the functions that a constant table or an alias
// leads to. Those that have no place yet become exposed.
func (p *plan) heightBehind(start ir.Global, heights map[ir.Global]int) int {
	height, known := heights[start]
	if known {
		return height
	}
	heights[start] = 0
	found := []ir.Global{start}
	for i := 0; i < len(found); i++ {
		callgraph.References(found[i], func(to ir.Global) {
			if n := p.nodeOf(to); n != nil {
				height, n.exposed = max(height, n.height), n.exposed || n.height == 0
			} else if other, known := heights[to]; known {
				height = max(height, other)
			} else if yieldsAddresses(to) {
				heights[to], found = 0, append(found, to)
			}
		})
	}
	for _, g := range found {
		heights[g] = height
	}
	return height
}

// step is what a task does: visit a component, end a wave, or both.
type step struct {
	scc  *SCC
	ends []*SCC
}

func (p *plan) tasks() ([]passmgr.Task, []step) {
	tasks, steps := make([]passmgr.Task, 0, len(p.nodes)), make([]step, 0, len(p.nodes))
	var previous []int
	for _, wave := range p.waves {
		all := make([]int, len(wave))
		for i, scc := range wave {
			all[i] = len(tasks)
			tasks, steps = append(tasks, passmgr.Task{Functions: scc.functions, After: previous}), append(steps, step{scc: scc})
		}
		if previous = all; len(wave) > 1 {
			previous = []int{len(tasks)}
			tasks, steps = append(tasks, passmgr.Task{After: all}), append(steps, step{})
		}
		steps[len(steps)-1].ends = wave
	}
	return tasks, steps
}

// endWave takes over the wave's changes and deletes what is dead, with the module to itself. It
// reports whether it deleted a function.
func (p *plan) endWave(c *passmgr.Context, wave []*SCC) bool {
	var suspects []*node
	for _, scc := range wave {
		for _, n := range scc.nodes {
			if n.finished = true; scc.changed {
				for _, to := range n.nextMentions {
					to.uses++
				}
				suspects = release(suspects, n)
				n.mentions, n.nextMentions = n.nextMentions, nil
			}
		}
		for _, n := range scc.doomed {
			n.doomed, suspects = true, append(suspects, n)
		}
		scc.doomed = nil
	}
	var deleted []*ir.Function
	for i := 0; i < len(suspects); i++ {
		for _, n := range p.deletable(suspects[i]) {
			if n.deleted {
				continue
			}
			suspects = release(suspects, n)
			c.Invalidate(n.fn, passmgr.Changed())
			p.module.Remove(n.fn)
			n.deleted, n.mentions = true, nil
			deleted = append(deleted, n.fn)
		}
	}
	passmgr.ForChunks(p.jobs, len(deleted), 32, func(_, start, end int) { // the other workers are idle
		var arena ir.Arena
		for _, f := range deleted[start:end] {
			arena.Lend(f)
			f.DeleteBody()
		}
		arena.Release(true)
	})
	return len(deleted) > 0
}

// release takes back the uses that n makes, and adds the functions that may be dead now.
func release(suspects []*node, n *node) []*node {
	for _, to := range n.mentions {
		if to.uses--; to.uses == 0 && to.doomed {
			suspects = append(suspects, to)
		}
	}
	return suspects
}

func (n *node) isDead() bool { return n.doomed && n.finished && n.uses == 0 }

// deletable returns n if it is dead, with the rest of its comdat, which must be dead too: the
// linker may pick our copy of the group, and expects it whole.
func (p *plan) deletable(n *node) []*node {
	if !n.isDead() || n.deleted {
		return nil
	}
	if p.standsAlone(n) {
		return []*node{n}
	}
	group := p.comdats[n.fn.Comdat]
	for group.dead < len(group.functions) && group.functions[group.dead].isDead() {
		group.dead++
	}
	if group.dead < group.members {
		return nil
	}
	return group.functions
}
