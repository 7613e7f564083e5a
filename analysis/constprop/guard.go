package constprop

import (
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/internal/grow"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
)

// A guard stands for a value in the code that a test of it leads to: there "subject + offset pred bound" holds. It
// has a node of its own, as if the value had been copied on the test's edge.
type guard struct {
	subject, bound ir.Value
	offset         uint64
	// The guards that are in force for the subject and the bound at the test, or 0.
	outer, boundGuard int32
	pred              ir.Predicate
}

// guards are those of one function. They are named by their nodes, of which none is 0.
type guards struct {
	list      []guard
	firstNode int32
	// operands holds the guard of each operand, for the instructions that have any; starts says where, by ID, plus 1.
	starts, operands []int32
	// listeners is a linked list for each node, of what has to hear of a change.
	firstListener []int32
	listeners     []listener

	inForce []int32 // by value, during the walk
	scope   []int32 // the guards in force, in order
	marks   []int   // the length of scope at each block on the way down
}

// A listener is a guard, or else an instruction.
type listener struct {
	next, guard int32
	user        *ir.Instr
}

// at returns the guard of an operand, or 0.
func (g *guards) at(in *ir.Instr, i int) int32 {
	if id := in.ID(); id < len(g.starts) && g.starts[id] != 0 {
		return g.operands[int(g.starts[id])-1+i]
	}
	return 0
}

// collect walks down the dominator tree, and gives each operand the innermost guard on its value.
func (g *guards) collect(f *ir.Function, dom *domtree.Tree) {
	g.list, g.starts, g.operands, g.listeners = g.list[:0], g.starts[:0], g.operands[:0], zeroed(g.listeners, 1)
	g.firstListener, g.firstNode = g.firstListener[:0], int32(f.ValueIDLimit())
	if dom == nil {
		return
	}
	n := f.ValueIDLimit()
	g.starts, g.inForce, g.firstListener = zeroed(g.starts, n), zeroed(g.inForce, n), zeroed(g.firstListener, n)
	cases := map[domtree.Edge]*ir.Const{}
	for b, entering := range dom.Walk(f.Entry()) {
		if !entering {
			g.leave(pop(&g.marks))
			continue
		}
		g.marks = grow.Append(g.marks, len(g.scope))
		if edge := (domtree.Edge{From: dom.IDom(b), To: b}); isOnlyWayIn(edge, dom) {
			g.takeEdge(edge, cases)
		}
		g.walkBlock(b)
		noteCases(b.Terminator(), cases)
		g.bindPhis(b, cases)
	}
}

func isOnlyWayIn(edge domtree.Edge, dom *domtree.Tree) bool {
	if edge.From == nil || edge.To.SinglePred() == edge.From {
		return edge.From != nil
	}
	term := edge.From.Terminator()
	leadsThere := term.Op() == ir.OpCondBr && (term.Succ(0) == edge.To || term.Succ(1) == edge.To)
	return leadsThere && dom.EdgeDominates(edge, edge.To)
}

// noteCases enters the value of each edge of a switch: nil for the default, and where several edges run side by side.
func noteCases(term *ir.Instr, cases map[domtree.Edge]*ir.Const) {
	if term.Op() != ir.OpSwitch {
		return
	}
	cases[domtree.Edge{From: term.Block(), To: term.Succ(0)}] = nil
	for i := range term.NumCases() {
		value, dest := term.Case(i)
		edge := domtree.Edge{From: term.Block(), To: dest}
		if _, shared := cases[edge]; shared {
			value = nil
		}
		cases[edge] = value
	}
}

func (g *guards) walkBlock(b *ir.Block) {
	for in := b.FirstNonPhi(); in != nil; in = in.Next() {
		for i := 0; i < in.NumOperands() && len(g.scope) > 0; i++ {
			g.bind(in, i)
		}
		if in.Op() == ir.OpCall && in.Intrinsic() == ir.IntrinsicAssume {
			g.assume(in.Operand(0), true)
		}
	}
}

// bindPhis gives their guards to the entries that the successors' phis have for b. Edges that run side by side get
// none, as their entries must stay equal.
func (g *guards) bindPhis(b *ir.Block, cases map[domtree.Edge]*ir.Const) {
	term := b.Terminator()
	for succ := range b.Succs() {
		edge := domtree.Edge{From: b, To: succ}
		isAlone := term.Op() == ir.OpBr || term.Op() == ir.OpCondBr && term.Succ(0) != term.Succ(1) ||
			term.Op() == ir.OpSwitch && cases[edge] != nil
		if !isAlone || succ.First().Op() != ir.OpPhi {
			continue
		}
		mark := len(g.scope)
		g.takeEdge(edge, cases)
		for phi := succ.First(); phi.Op() == ir.OpPhi && len(g.scope) > 0; phi = phi.Next() {
			g.bind(phi, phi.IncomingIndex(b))
		}
		g.leave(mark)
	}
}

func (g *guards) guardOf(v ir.Value) int32 {
	if id := ir.ValueID(v); id >= 0 {
		return g.inForce[id]
	}
	return 0
}

func (g *guards) bind(in *ir.Instr, i int) {
	guard := g.guardOf(in.Operand(i))
	if guard == 0 {
		return
	}
	if g.starts[in.ID()] == 0 {
		g.starts[in.ID()] = int32(len(g.operands)) + 1
		g.operands = append(g.operands, make([]int32, in.NumOperands())...)
	}
	g.operands[int(g.starts[in.ID()])-1+i] = guard
	g.listen(guard, listener{user: in})
}

func (g *guards) listen(node int32, l listener) {
	l.next, g.firstListener[node] = g.firstListener[node], int32(len(g.listeners))
	g.listeners = grow.Append(g.listeners, l)
}

func (g *guards) leave(mark int) {
	for len(g.scope) > mark {
		ended := &g.list[pop(&g.scope)-g.firstNode]
		g.inForce[ir.ValueID(ended.subject)] = ended.outer
	}
}

func (g *guards) takeEdge(edge domtree.Edge, cases map[domtree.Edge]*ir.Const) {
	switch term := edge.From.Terminator(); {
	case term.Op() == ir.OpCondBr && term.Succ(0) != term.Succ(1):
		g.assume(term.Cond(), term.Succ(0) == edge.To)
	case term.Op() == ir.OpSwitch && cases[edge] != nil:
		g.compare(term.Cond(), ir.EQ, cases[edge])
	}
}

// assume puts in force the guards that follow from the value of a condition.
func (g *guards) assume(cond ir.Value, holds bool) {
	match.EachPart(cond, holds, func(part ir.Value, holds bool) {
		g.open(guard{subject: part, pred: ir.EQ, bound: part.Type().Context().Bool(holds)})
		p, x, y, ok := match.ICmp(part)
		if !ok {
			return
		}
		if !holds {
			p = p.Inverse()
		}
		g.compare(x, p, y)
		g.compare(y, p.Swapped(), x)
	})
}

func (g *guards) compare(x ir.Value, p ir.Predicate, y ir.Value) {
	// Equal pointers may differ in what they can access, so only null may stand for one.
	isNull := x.Type().IsPointer() && p == ir.EQ && ir.IsZero(y) && ir.AsInstr(x, ir.OpAlloca) == nil
	if !isNull && !hasRanges(x.Type()) {
		return
	}
	g.open(guard{subject: x, pred: p, bound: y})
	if base, offset, ok := match.BinaryInt(x, ir.OpAdd); ok {
		g.open(guard{subject: base, offset: offset.Uint64(), pred: p, bound: y})
	}
}

// open puts a guard in force, unless the test is all that uses its subject.
func (g *guards) open(added guard) {
	id := ir.ValueID(added.subject)
	if id < 0 || added.subject.(ir.Local).HasOneUse() {
		return
	}
	node := g.firstNode + int32(len(g.list))
	added.outer, added.boundGuard = g.inForce[id], g.guardOf(added.bound)
	g.list, g.firstListener = grow.Append(g.list, added), grow.Append(g.firstListener, 0)
	g.listen(max(added.outer, int32(id)), listener{guard: node})
	if bound := ir.ValueID(added.bound); bound >= 0 {
		g.listen(max(added.boundGuard, int32(bound)), listener{guard: node})
	}
	g.inForce[id], g.scope = node, append(g.scope, node)
}

// updateGuards passes on the change of a node to the guards that build on it, and to their users.
func (s *Facts) updateGuards(changed int32) {
	g := &s.guards
	if len(g.list) == 0 {
		return
	}
	for s.changed = append(s.changed, changed); len(s.changed) > 0; {
		for at := g.firstListener[pop(&s.changed)]; at != 0; at = g.listeners[at].next {
			l := g.listeners[at]
			if l.user != nil {
				s.revisit(l.user)
				continue
			}
			heard := &g.list[l.guard-g.firstNode]
			if s.nodes[l.guard].raise(heard.subject.Type(), s.behind(heard)) {
				s.changed = append(s.changed, l.guard)
			}
		}
	}
}

func (s *Facts) guarded(v ir.Value, guard int32) fact {
	if guard != 0 {
		return s.nodes[guard].fact
	}
	return s.factOf(v)
}

// behind returns what is known of a guard's subject once the test has passed.
func (s *Facts) behind(g *guard) fact {
	t, subject := g.subject.Type(), s.guarded(g.subject, g.outer)
	switch {
	case subject.level == unseen || s.guarded(g.bound, g.boundGuard).level == unseen:
		return fact{}
	case t.IsPointer() && subject.level == varying && !valuefacts.NullIsValid(s.fn, t):
		return s.factOf(g.bound)
	case t.IsPointer():
		return subject
	}
	return subject.within(t, s.passing(g))
}

// passing returns the values that can pass a guard's test.
func (s *Facts) passing(g *guard) apint.Range {
	t := g.subject.Type()
	r := valuefacts.Satisfying(g.pred, s.guarded(g.bound, g.boundGuard).asRange(t))
	if g.offset != 0 && !r.IsEmpty() {
		return r.Sub(apint.Single(apint.New(t.Width(), g.offset)))
	}
	return r
}

// admitted returns the values that the innermost test of an operand lets through.
func (s *Facts) admitted(in *ir.Instr, i int) apint.Range {
	if node := s.guards.at(in, i); node != 0 {
		return s.passing(&s.guards.list[node-s.guards.firstNode])
	}
	return apint.FullRange(in.Operand(i).Type().Width())
}
