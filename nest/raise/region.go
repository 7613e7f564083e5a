package raise

import (
	"cmp"
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
)

// reading is the state of the first stage.
type reading struct {
	inside map[*ir.Block]bool
	values map[ir.Value]*nest.Expr
	loads  map[*nest.Scalar]*load
	// firstLoads holds the first from each address.
	firstLoads map[ir.Value]*load
	inductions map[*nest.Scalar]*induction
	carried    map[*nest.Scalar]*carried
	// variables holds the same, also by the scalars that take their values at the top of a trip.
	variables map[*nest.Scalar]*carried
	sources   map[*nest.Loop]*source
	mainExits map[*loopinfo.Loop]*ir.Block
	branches  map[*nest.Stmt]*ir.Instr
	// exits holds the conditions of the ways out that have been passed, and stores the stores.
	exits  []*nest.Expr
	stores []*ir.Instr
	// setErrno holds the calls that may set errno.
	setErrno []*ir.Instr
	// size counts the instructions that have been read.
	size int
}

// A path is a list of the tree, with the condition under which it runs when its parent does.
type path struct {
	list   *[]nest.Node
	parent *path
	cond   *nest.Expr
	branch *nest.If
	// Each branch divides its flow among its edges. A block that gets all of a path's flow runs whenever the path does.
	flow uint64
	// For the body of a loop, outer is the path that the loop stands on.
	outer *path
	loop  *source
}

func newPath(list *[]nest.Node, outer *path) *path {
	return &path{list: list, flow: 1 << 63, outer: outer}
}

func (p *path) add(node nest.Node) { *p.list = append(*p.list, node) }

// fork appends an If, and returns the path of its first arm.
func (p *path) fork(cond *nest.Expr, flow uint64) *path {
	if flow == 0 {
		fail(nil, "conditions are nested too deeply")
	}
	branch := &nest.If{Cond: cond}
	p.add(branch)
	return &path{list: &branch.Then, parent: p, cond: cond, branch: branch, flow: flow}
}

// below returns the child of p that other is or lies under, or nil.
func (p *path) below(other *path) *path {
	for other != nil && other.parent != p {
		other = other.parent
	}
	return other
}

func (p *path) holds(other *path) bool { return p == other || p.below(other) != nil }

// An arrival is an edge into a block.
type arrival struct {
	from *ir.Block
	path *path
}

// maxSearch bounds the search for the blocks of a region.
const maxSearch = 600

// between returns the blocks on the ways from one block to another within a trip of a loop, which may be
// nil, in an order in which they can run. A subloop is there by its header.
func (r *raiser) between(from, to *ir.Block, within *loopinfo.Loop) []*ir.Block {
	const onTheWay, leadsThere, leadsElsewhere = 1, 2, 3
	state := map[*ir.Block]int{}
	var order []*ir.Block
	var search func(b *ir.Block)
	search = func(b *ir.Block) {
		state[b] = onTheWay
		reaches := b == to
		for _, succ := range slices.Backward(r.successors(b, within)) {
			isBackOrOut := within != nil && (succ == within.Header() || !within.Contains(succ))
			if b == to || isBackOrOut {
				continue
			}
			if state[succ] == 0 && len(state) < maxSearch && !r.dom.StrictlyDominates(to, succ) {
				search(succ)
			}
			if state[succ] == onTheWay {
				fail(b.Terminator(), "a cycle can be entered at several places")
			}
			reaches = reaches || state[succ] == leadsThere
		}
		state[b] = leadsElsewhere
		if reaches {
			state[b], order = leadsThere, append(order, b)
		}
	}
	search(from)
	if state[from] != leadsThere {
		fail(from.Terminator(), "an inner loop has no counted exit that goes on with the nest")
	}
	slices.Reverse(order)
	return order
}

func (r *raiser) successors(b *ir.Block, within *loopinfo.Loop) []*ir.Block {
	l := r.loops.LoopOf(b)
	if l == within {
		return slices.Collect(b.Succs())
	}
	if exiting := r.findMainExit(l); exiting != nil && l.Header() == b {
		exit, _ := exitOf(l, exiting)
		return []*ir.Block{exit}
	}
	return nil
}

// region reads blocks from between, all but the last one's terminator. The first has its phis read already.
func (r *raiser) region(blocks []*ir.Block, within *loopinfo.Loop, start *path) {
	arrivals := map[*ir.Block][]arrival{}
	for i, b := range blocks {
		at := start
		if i > 0 {
			at = join(arrivals[b])
		}
		if l := r.loops.LoopOf(b); l != within {
			r.loop(l, at)
			exit, _ := exitOf(l, r.mainExit(l))
			arrivals[exit] = append(arrivals[exit], arrival{r.mainExit(l), at})
			continue
		}
		for in := range b.Instrs() {
			switch {
			case in.Op() == ir.OpPhi && i > 0:
				r.values[in] = r.merge(in, arrivals[b])
			case in.Op() != ir.OpPhi && !in.Op().IsTerminator():
				r.instr(in, at)
			}
		}
		if i < len(blocks)-1 {
			r.branch(b, at, blocks[i+1:], arrivals)
		}
	}
}

type edge struct {
	to   *ir.Block
	cond *nest.Expr
}

// edges returns each successor of a block once, with the condition under which control goes there.
func (r *raiser) edges(term *ir.Instr) []edge {
	var edges []edge
	add := func(to *ir.Block, cond *nest.Expr) {
		if i := slices.IndexFunc(edges, func(e edge) bool { return e.to == to }); i >= 0 {
			edges[i].cond = nest.Or(edges[i].cond, cond)
		} else {
			edges = append(edges, edge{to, cond})
		}
	}
	otherwise := nest.ValueOf(r.ctx.Bool(true))
	switch term.Op() {
	case ir.OpBr:
		add(term.Succ(0), otherwise)
	case ir.OpCondBr:
		add(term.Succ(0), r.value(term.Cond()))
		add(term.Succ(1), nest.Not(r.value(term.Cond())))
	case ir.OpSwitch:
		for i := range term.NumCases() {
			value, to := term.Case(i)
			matches := nest.Compare(ir.EQ, r.value(term.Cond()), nest.ValueOf(value))
			add(to, matches)
			otherwise = nest.And(otherwise, nest.Not(matches))
		}
		add(term.Succ(0), otherwise)
	default:
		fail(term, "%s", unsupported(term))
	}
	return edges
}

// branch reads a terminator. An edge to a block that is not ahead leaves the nest.
func (r *raiser) branch(b *ir.Block, at *path, ahead []*ir.Block, arrivals map[*ir.Block][]arrival) {
	term := b.Terminator()
	var staying []edge
	for _, e := range r.edges(term) {
		switch {
		case slices.Contains(ahead, e.to):
			staying = append(staying, e)
		case e.to.First().Op() != ir.OpUnreachable:
			leave := &nest.Stmt{Value: e.cond, Leaves: true}
			at.add(leave)
			r.exits, r.branches[leave] = append(r.exits, e.cond), term
		}
	}
	// Each edge but the last gets an If, which stands in the other arm of the one before.
	share := at.flow / uint64(len(staying))
	for _, e := range staying[:len(staying)-1] {
		taken := at.fork(e.cond, share)
		arrivals[e.to] = append(arrivals[e.to], arrival{b, taken})
		branch := taken.branch
		at = &path{list: &branch.Else, parent: at, cond: nest.Not(e.cond), branch: branch, flow: at.flow - share}
	}
	last := staying[len(staying)-1]
	arrivals[last.to] = append(arrivals[last.to], arrival{b, at})
}

func commonPath(arrivals []arrival) *path {
	common := arrivals[0].path
	for _, a := range arrivals[1:] {
		for !common.holds(a.path) {
			common = common.parent
		}
	}
	return common
}

func flowOf(arrivals []arrival) (flow uint64) {
	for _, a := range arrivals {
		flow += a.path.flow
	}
	return flow
}

// join returns the path of a block with the given edges into it.
func join(arrivals []arrival) *path {
	common, flow := commonPath(arrivals), flowOf(arrivals)
	if flow == common.flow {
		return common
	}
	return common.fork(common.reaches(arrivals), flow)
}

// partition groups arrivals by the children of p that they lie under.
func (p *path) partition(arrivals []arrival) (children []*path, groups [][]arrival) {
	for _, a := range arrivals {
		i := slices.Index(children, p.below(a.path))
		if i < 0 {
			i, children, groups = len(children), append(children, p.below(a.path)), append(groups, nil)
		}
		groups[i] = append(groups[i], a)
	}
	return children, groups
}

func areArms(children []*path) bool {
	return len(children) == 2 && children[0].branch == children[1].branch
}

// choose returns the value from the arm that runs.
func choose(arms []*path, x, y *nest.Expr) *nest.Expr {
	if arms[0].list == &arms[0].branch.Else {
		return nest.Select(arms[1].cond, y, x)
	}
	return nest.Select(arms[0].cond, x, y)
}

// reaches returns the condition that one of the edges is taken given that p runs, or nil if one always is.
func (p *path) reaches(arrivals []arrival) *nest.Expr {
	if flowOf(arrivals) == p.flow {
		return nil
	}
	children, groups := p.partition(arrivals)
	taken := make([]*nest.Expr, len(children))
	for i, child := range children {
		taken[i] = cmp.Or(child.reaches(groups[i]), nest.ValueOf(child.cond.Type.Context().Bool(true)))
	}
	if areArms(children) {
		return choose(children, taken[0], taken[1])
	}
	either := nest.And(children[0].cond, taken[0])
	for i, child := range children[1:] {
		either = nest.Or(either, nest.And(child.cond, taken[i+1]))
	}
	return either
}

// merge returns the value of a phi that is not in a header.
func (r *raiser) merge(phi *ir.Instr, arrivals []arrival) *nest.Expr {
	if len(arrivals) == 1 {
		return r.value(phi.IncomingFor(arrivals[0].from))
	}
	common := commonPath(arrivals)
	children, groups := common.partition(arrivals)
	values := make([]*nest.Expr, len(children))
	for i, group := range groups {
		values[i] = r.merge(phi, group)
	}
	if areArms(children) {
		for i, arm := range children {
			if r.startEarly(values[i], values[1-i], arm) {
				return values[i]
			}
		}
		return choose(children, values[0], values[1])
	}
	merged := values[len(values)-1]
	for i := len(values) - 2; i >= 0; i-- {
		merged = nest.Select(common.reaches(groups[i]), values[i], merged)
	}
	return merged
}

// startEarly handles the value of a variable after a loop that a guard may skip. If the variable would
// have its first value then, it gets that ahead of the guard, and needs no select.
func (r *raiser) startEarly(after, skipped *nest.Expr, arm *path) bool {
	variable := r.carried[after.Scalar]
	if variable == nil || variable.start.Value != skipped && !isSameOuter(variable.start.Value, skipped) {
		return false
	}
	if variable.guard == arm.branch {
		return true
	}
	if variable.path != arm {
		return false
	}
	*arm.list = slices.DeleteFunc(*arm.list, func(node nest.Node) bool { return node == nest.Node(variable.start) })
	list := arm.parent.list
	*list = slices.Insert(*list, slices.Index(*list, nest.Node(arm.branch)), nest.Node(variable.start))
	variable.path, variable.guard = arm.parent, arm.branch
	return true
}

func isSameOuter(x, y *nest.Expr) bool { return x.Kind == nest.Outer && x.Equal(y) }
