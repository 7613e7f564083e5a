package constprop

import (
	"github.com/loopopt/loopopt/analysis/constfold"
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

const (
	// maxChanges is how often a fact may change before the value is taken to vary.
	maxChanges = 24
	// exactChanges is how often the range of a phi may grow along edges that it had already, before it is widened.
	exactChanges = 2
	// A phi with more than manyEntries pays for each look at them as for a change.
	manyEntries = 32
	// Past the first manyUses of a value, the phis among them wait until it has settled.
	manyUses = 32
	// A value with more than crowdedUses keeps its first fact, or else varies.
	crowdedUses = 1000
)

func (s *Facts) prepare(f *ir.Function, dom *domtree.Tree) {
	s.fn, s.numValues = f, int32(f.ValueIDLimit())
	s.guards.collect(f, dom)
	s.nodes = zeroed(s.nodes, f.ValueIDLimit()+len(s.guards.list))
	s.blocks = zeroed(s.blocks, f.BlockIDLimit())
	s.moreEdges, s.untouchable = nil, f.HasAttr(ir.AttrOptNone)
}

func (s *Facts) enterFromOutside() {
	for _, param := range s.fn.Params() {
		s.raise(param, stated(param, varies))
	}
	s.reach(s.fn.Entry())
}

// stated narrows a fact by the range that an attribute or metadata gives the value.
func stated(v ir.Value, x fact) fact {
	if !hasRanges(v.Type()) {
		return x
	}
	if r, ok := valuefacts.StatedRange(v); ok {
		if narrowed := x.within(v.Type(), r); narrowed.level != unseen {
			return narrowed
		}
	}
	return x
}

// run works until nothing changes. New blocks come first, so that a phi mostly hears of many edges at once.
func (s *Facts) run() {
	for {
		switch {
		case !s.newBlocks.isEmpty():
			for in := s.newBlocks.pop().First(); in != nil; in = in.Next() {
				s.visit(in)
			}
		case !s.stale.isEmpty():
			s.visit(s.stale.pop())
		case !s.deferred.isEmpty():
			s.visit(s.deferred.pop())
		default:
			return
		}
	}
}

func (s *Facts) reach(b *ir.Block) {
	if state := &s.blocks[b.ID()]; !state.live {
		state.live = true
		s.newBlocks.push(b)
	}
}

// revisit queues an instruction that has had its first visit.
func (s *Facts) revisit(in *ir.Instr) { s.enqueue(in, &s.stale) }

func (s *Facts) enqueue(in *ir.Instr, on *queue[*ir.Instr]) {
	if n := &s.nodes[in.ID()]; n.visited && !n.queued {
		n.queued = true
		on.push(in)
	}
}

// raise makes the fact of a parameter or an instruction cover x too.
func (s *Facts) raise(v ir.Local, x fact) {
	if !s.nodes[v.ID()].raise(v.Type(), x) {
		return
	}
	uses := 0
	for u := v.FirstUse(); u != nil; u, uses = u.Next(), uses+1 {
		if uses > manyUses && u.User().Op() == ir.OpPhi {
			s.enqueue(u.User(), &s.deferred)
		} else {
			s.revisit(u.User())
		}
	}
	if uses > crowdedUses {
		s.nodes[v.ID()].changes = maxChanges
	}
	s.updateGuards(int32(v.ID()))
}

// raise makes the fact cover x too, and reports whether it changed.
func (n *node) raise(t *ir.Type, x fact) bool {
	x = join(t, n.fact, x)
	if x == n.fact {
		return false
	}
	n.changes++
	if n.changes > maxChanges {
		x = varies
	}
	n.fact = x
	return true
}

func (s *Facts) visit(in *ir.Instr) {
	n := &s.nodes[in.ID()]
	n.visited, n.queued = true, false
	if s.module != nil {
		s.module.send(s, in)
	}
	if in.Op().IsTerminator() {
		s.visitTerminator(in)
	}
	switch {
	case n.level == varying || in.Type().IsVoid():
	case s.isPinned(in):
		s.raise(in, varies)
	case in.Op() == ir.OpPhi:
		s.raise(in, s.merge(in, n))
	default:
		s.raise(in, s.evaluate(in))
	}
}

// isPinned reports whether the users of an instruction must keep it, whatever its value.
func (s *Facts) isPinned(in *ir.Instr) bool {
	if in.Op().IsCall() {
		if _, attached := in.Bundle("clang.arc.attachedcall"); attached || in.Has(ir.MustTail) {
			return true
		}
	}
	return s.untouchable || in.Type().IsTokenLike()
}

func (s *Facts) visitTerminator(term *ir.Instr) {
	b := term.Block()
	if s.blocks[b.ID()].each {
		return
	}
	if term.Cond() != nil || term.Op() == ir.OpIndirectBr {
		cond := s.operand(term, 0)
		if cond.level == unseen {
			return
		}
		if taken := term.SuccFor(cond.constant); taken != nil {
			s.takeEdge(b, taken)
			return
		}
		if cond.level == bounded && term.Op() == ir.OpSwitch {
			s.takeCases(term, cond.asRange(term.Cond().Type()))
			return
		}
	}
	// That includes a branch on undef or poison, which is undefined, but on the machine goes somewhere.
	for i := range term.NumSuccs() {
		if succ := term.Succ(i); !s.IsLiveEdge(b, succ) {
			s.enter(succ)
		}
	}
	s.blocks[b.ID()].each = true
}

func (s *Facts) takeCases(sw *ir.Instr, r apint.Range) {
	var covered uint64
	for i := range sw.NumCases() {
		if value, dest := sw.Case(i); r.Contains(value.Bits()) {
			covered++
			s.takeEdge(sw.Block(), dest)
		}
	}
	if first, last := r.Bounds(); last.Sub(first).Uint64() >= covered {
		s.takeEdge(sw.Block(), sw.Succ(0))
	}
}

func (s *Facts) takeEdge(from, to *ir.Block) {
	if s.IsLiveEdge(from, to) {
		return
	}
	if state := &s.blocks[from.ID()]; state.firstLive == nil {
		state.firstLive = to
	} else {
		if s.moreEdges == nil {
			s.moreEdges = map[domtree.Edge]bool{}
		}
		state.several = true
		s.moreEdges[domtree.Edge{From: from, To: to}] = true
	}
	s.enter(to)
}

// enter notes that a block has one more live edge.
func (s *Facts) enter(b *ir.Block) {
	s.reach(b)
	for phi := b.First(); phi.Op() == ir.OpPhi; phi = phi.Next() {
		s.nodes[phi.ID()].gainedEdge = true
		s.revisit(phi)
	}
}

// merge joins the entries of a phi's live edges. A range that keeps growing, as a counter's does, is widened, but not
// beyond what the tests on those edges let through.
func (s *Facts) merge(phi *ir.Instr, n *node) fact {
	t, merged := phi.Type(), n.fact
	for i := 0; i < phi.NumOperands() && merged.level != varying; i++ {
		if s.IsLiveEdge(phi.IncomingBlock(i), phi.Block()) {
			merged = join(t, merged, s.operand(phi, i))
		}
	}
	gainedEdge := n.gainedEdge
	n.gainedEdge = false
	if phi.NumOperands() > manyEntries {
		n.changes++
		if n.changes > maxChanges {
			return varies
		}
	}
	if gainedEdge || merged.level != bounded || merged == n.fact || n.changes < exactChanges {
		return merged
	}
	admitted := merged.asRange(t)
	for i := range phi.NumOperands() {
		if !ir.IsConstant(phi.Operand(i)) {
			admitted = admitted.Union(s.admitted(phi, i))
		}
	}
	return rangeFact(t, widened(n.asRange(t), merged.asRange(t)).Intersect(admitted))
}

// evaluate returns the fact of an instruction's result by those of its operands.
func (s *Facts) evaluate(in *ir.Instr) fact {
	if s.module != nil {
		if x, ok := s.module.receive(in); ok {
			return stated(in, x)
		}
	}
	switch op := in.Op(); {
	case op == ir.OpAlloca || op.IsPad():
		return varies
	case op.IsCall() && (op != ir.OpCall || in.Intrinsic() == ""):
		return stated(in, varies)
	case op == ir.OpSelect && in.Cond().Type().IsBool():
		return s.choose(in)
	}
	s.operands = s.operands[:0]
	for i := range in.NumOperands() {
		x := s.operand(in, i)
		if x.level == unseen {
			return x
		}
		if x.constant != nil {
			s.operands = append(s.operands, x.constant)
		}
	}
	if len(s.operands) == in.NumOperands() {
		if c := constfold.Instr(in, s.operands); c != nil && s.fn.CanMention(c) {
			return constantFact(c)
		}
	}
	if !hasRanges(in.Type()) {
		return varies
	}
	return stated(in, s.evaluateRange(in))
}

func (s *Facts) choose(sel *ir.Instr) fact {
	cond := s.operand(sel, 0)
	if cond.level == unseen {
		return cond
	}
	if value, ok := ir.IntValue(cond.constant); ok && value.IsOne() {
		return s.operand(sel, 1)
	} else if ok {
		return s.operand(sel, 2)
	}
	return join(sel.Type(), s.operand(sel, 1), s.operand(sel, 2))
}

func (s *Facts) evaluateRange(in *ir.Instr) fact {
	if in.Op() != ir.OpICmp {
		r := valuefacts.ResultRange(in, func(i int) apint.Range { return s.RangeAt(in, i) })
		if r.IsEmpty() { // it overflows, or divides by zero
			return varies
		}
		return rangeFact(in.Type(), r)
	}
	if in.Operand(0).Type().IsInt() {
		if value, ok := valuefacts.CompareRanges(in.Predicate(), s.RangeAt(in, 0), s.RangeAt(in, 1)); ok {
			return constantFact(in.Type().Context().Bool(value))
		}
	}
	return varies
}
