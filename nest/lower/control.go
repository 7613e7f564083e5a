package lower

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
)

// A copyOf is one copy of the code at hand.
type copyOf struct {
	*trip
	// mask tells which lanes run, unless all do.
	mask ir.Value
}

// A variable is a scalar in the trip that it is private to.
type variable struct {
	scalar *nest.Scalar
	trip   *trip
}

type variables map[variable]ir.Value

func (x *emitter) variableOf(s *nest.Scalar, t *trip) variable {
	if c := x.lanes.carry(s); c != nil && isSplit(c) {
		return variable{s, t.in(x.lanes.Loop)}
	}
	if scope := x.Scope(s); len(scope) > 0 {
		return variable{s, t.in(scope[len(scope)-1])}
	}
	return variable{s, nil}
}

func (x *emitter) isWide(s *nest.Scalar) bool {
	c := x.lanes.carry(s)
	return x.lanes != nil && x.lanes.ScalarVaries(s) && (c == nil || c.Role != nest.Serial)
}

func (x *emitter) read(v variable) ir.Value {
	switch {
	case x.variables[v] != nil:
		return x.variables[v]
	case x.isWide(v.scalar):
		return ir.Poison(x.vectorOf(v.scalar.Type, x.lanes.width))
	}
	return ir.Poison(v.scalar.Type)
}

func (x *emitter) readAll(vars []variable) []ir.Value {
	values := make([]ir.Value, len(vars))
	for i, v := range vars {
		values[i] = x.read(v)
	}
	return values
}

func (x *emitter) setAll(vars []variable, values []ir.Value) {
	for i, v := range vars {
		x.variables[v] = values[i]
	}
}

// written returns the variables that the copies of a node set, and that outlive it.
func (x *emitter) written(node nest.Node, copies []copyOf) (vars []variable) {
	for _, s := range x.Outliving(node) {
		for _, c := range copies {
			v := x.variableOf(s, c.trip)
			if slices.Contains(vars, v) {
				continue
			}
			vars = append(vars, v)
			if when := x.lanes.whenOf(s); when != nil {
				vars = append(vars, variable{when, v.trip})
			}
		}
	}
	return vars
}

// branch writes one arm or two, either of which may be nil, and joins the variables that they set.
func (x *emitter) branch(cond ir.Value, vars []variable, arms [2]func()) {
	if n, ok := ir.IntValue(cond); ok {
		if n.IsZero() {
			arms[0] = arms[1]
		}
		if arms[0] != nil {
			arms[0]()
		}
		return
	}
	x.flush(nil)
	before, from, join := x.readAll(vars), x.block(), x.newBlock("nest.join")
	targets, ends, after := [2]*ir.Block{join, join}, [2]*ir.Block{from, from}, [2][]ir.Value{before, before}
	for i, arm := range arms {
		if arm != nil {
			targets[i] = x.newBlock("nest.arm")
		}
	}
	x.here().Plain.CondBr(cond, targets[0], targets[1])
	for i, arm := range arms {
		if arm != nil {
			x.setAll(vars, before)
			x.push(targets[i], false)
			arm()
			x.flush(nil)
			after[i] = x.readAll(vars)
			x.here().Plain.Br(join)
			ends[i] = x.pop()
		}
	}
	x.enter(join)
	for i, v := range vars {
		if x.variables[v] = after[0][i]; after[0][i] != after[1][i] {
			phi := x.phi(after[0][i].Type())
			phi.AddIncoming(after[0][i], ends[0])
			phi.AddIncoming(after[1][i], ends[1])
			x.variables[v] = phi
		}
	}
}

// list writes nodes. The copies take turns at each run without loops, and share the loops.
func (x *emitter) list(nodes []nest.Node, copies []copyOf) {
	for len(nodes) > 0 {
		plain := slices.IndexFunc(nodes, func(node nest.Node) bool { return nest.HasLoop(node) })
		if plain < 0 {
			plain = len(nodes)
		}
		for _, c := range copies {
			for _, node := range nodes[:plain] {
				x.node(node, []copyOf{c})
			}
			x.flush(nil)
		}
		if nodes = nodes[plain:]; len(nodes) > 0 {
			x.node(nodes[0], copies)
			nodes = nodes[1:]
		}
	}
}

func (x *emitter) node(node nest.Node, copies []copyOf) {
	x.advanceRecurrences(node, copies[0])
	switch node := node.(type) {
	case *nest.Stmt:
		x.stmt(node, copies[0])
	case *nest.If:
		x.conditional(node, copies)
	case *nest.Loop:
		x.loop(node, copies)
	}
}

func (x *emitter) conditional(node *nest.If, copies []copyOf) {
	conds := make([]ir.Value, len(copies))
	for i, c := range copies {
		conds[i] = x.evaluator(c).value(node.Cond)
		if x.lanes != nil && x.isSearch {
			conds[i] = x.freeze(conds[i]) // it may be poison in the lanes beyond the one that leaves
		}
	}
	differ := slices.ContainsFunc(conds, func(cond ir.Value) bool { return cond != conds[0] })
	switch {
	case differ && conds[0].Type().IsVector():
		for _, c := range copies {
			x.conditional(node, []copyOf{c})
		}
	case differ:
		x.partly(node, copies, conds)
	case conds[0].Type().IsVector():
		for _, c := range copies {
			x.masked(node, node.Then, copyOf{c.trip, x.and(c.mask, conds[0])})
			x.masked(node, node.Else, copyOf{c.trip, x.and(c.mask, x.not(conds[0]))})
		}
	default:
		x.branch(conds[0], x.written(node, copies), x.arms(node, copies))
	}
}

func (x *emitter) arms(node *nest.If, copies []copyOf) (arms [2]func()) {
	for i, list := range node.Lists() {
		if len(*list) > 0 {
			arms[i] = func() { x.list(*list, copies) }
		}
	}
	return arms
}

// partly writes a branch on which the copies may disagree. Where it holds for all, they stay together.
func (x *emitter) partly(node *nest.If, copies []copyOf, conds []ir.Value) {
	inTurn := func() {
		for _, c := range copies {
			x.conditional(node, []copyOf{c})
		}
	}
	var all ir.Value
	for _, cond := range conds {
		all = x.and(all, cond)
	}
	x.branch(all, x.written(node, copies), [2]func(){func() { x.list(node.Then, copies) }, inTurn})
}

// masked writes the nodes of an arm for some lanes.
func (x *emitter) masked(node nest.Node, nodes []nest.Node, c copyOf) {
	write := func() { x.list(nodes, []copyOf{c}) }
	if NeedsLane(x.lanes.Variation, x.machine, nodes) {
		x.branch(x.some(c.mask), x.written(node, []copyOf{c}), [2]func(){write})
	} else {
		write()
	}
}

func (x *emitter) stmt(s *nest.Stmt, c copyOf) {
	ev := x.evaluator(c)
	switch carry := x.lanes.carry(s.Scalar); {
	case s.Leaves:
		leaves := ev.value(s.Value)
		if x.lanes != nil {
			leaves = x.some(x.freeze(x.and(c.mask, ev.wide(s.Value))))
		}
		x.resumeUnless(x.not(leaves), x.numbers[x.resumed.Counter])
	case s.Cell != nil:
		ev.store(s.Cell, s.Value)
	case s.Scalar == nil:
		ev.effect(s.Value)
	case carry != nil && carry.Role == nest.Serial:
		ev.serially(s)
	case carry != nil && carry.Role == nest.Recurrent:
		x.variables[x.variableOf(s.Scalar, c.trip)] = x.lanes.upcoming[carry]
	case x.isWide(s.Scalar):
		ev.noteWhen(s.Scalar)
		v, value := x.variableOf(s.Scalar, c.trip), ev.wide(s.Value)
		if c.mask != x.lanes.mask && x.Definition(s.Scalar) == nil {
			value = x.choose(c.mask, value, x.read(v))
		}
		x.variables[v] = value
	default:
		x.variables[x.variableOf(s.Scalar, c.trip)] = ev.value(s.Value)
	}
}
