package scev

import (
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
)

// guards is what the branches and assumptions that dominate a loop say about values inside it.
type guards struct {
	relations []relation
	ranges    []knownRange
	orders    []ordering
	divisors  []knownDivisor
	progress  []relation // those of the relations that bound the counters of loops
}

type relation struct {
	pred ir.Predicate
	a, b *Expr
}

func (r relation) swapped() relation { return relation{r.pred.Swapped(), r.b, r.a} }

// A knownRange also serves the recurrences that run beside its formula at a constant distance.
type knownRange struct {
	expr   *Expr
	values apint.Range
}

// rangeFor returns the entry that tells of e, or nil, and by how much e exceeds the entry's formula.
func (g *guards) rangeFor(e *Expr) (*knownRange, apint.Int) {
	for i := range g.ranges {
		known := &g.ranges[i]
		if known.expr.Equal(e) {
			return known, apint.Zero(e.Width())
		}
		if gap, ok := gapBetween(e, known.expr); ok {
			return known, gap
		}
	}
	return nil, apint.Int{}
}

type knownDivisor struct {
	expr    *Expr
	divisor uint64
}

func (g *guards) divisorOf(e *Expr) uint64 {
	best := uint64(1)
	if g != nil {
		for _, known := range g.divisors {
			if known.expr.Equal(e) {
				best = max(best, known.divisor)
			}
		}
	}
	return best
}

// guardsOf gathers the guards of l, which may be nil.
func (s *Info) guardsOf(l *loopinfo.Loop) *guards {
	if l == nil {
		return nil
	}
	state := s.state(l)
	if s.recall(state.guardsOrigin) {
		return state.guards
	}
	outer := s.begin(state.runsBit)
	state.guards, state.guardsOrigin = &guards{}, s.soFar() // what a question asked meanwhile sees
	c := guardCollector{s, l.Parent(), new(guards)}
	c.addDominators(l.Header(), nil)
	c.digest()
	state.guards, state.guardsOrigin = c.guards, s.end(outer)
	return c.guards
}

type guardCollector struct {
	info  *Info
	scope *loopinfo.Loop
	*guards
}

// addDominators adds the conditions that lead to b. It stops at the header of within, unless that is nil.
func (c guardCollector) addDominators(b *ir.Block, within *loopinfo.Loop) {
	s := c.info
	for range maxGuardBlocks {
		above := s.dom.IDom(b)
		if above == nil || within != nil && b == within.Header() || len(c.relations) >= maxGuards {
			return
		}
		before := len(c.relations)
		if b.SinglePred() == above || s.loops.IsHeader(b) && s.loops.LoopOf(b).Entering() == above {
			c.addEdge(above.Terminator(), b)
		}
		c.addAssumptions(above)
		if len(c.relations) > before {
			s.read(above)
		}
		b = above
	}
}

func (c guardCollector) addEdge(branch *ir.Instr, to *ir.Block) {
	if branch.Op() == ir.OpCondBr && branch.Succ(0) != branch.Succ(1) {
		c.addCondition(branch.Cond(), branch.Succ(0) == to, 0)
	}
}

func (c guardCollector) addAssumptions(b *ir.Block) {
	const reach = 16
	in := b.Last()
	for n := 0; in != nil && n < reach; in, n = in.Prev(), n+1 {
		if in.Op() == ir.OpCall && in.Intrinsic() == ir.IntrinsicAssume {
			c.addCondition(in.Operand(0), true, 0)
		}
	}
}

func (c guardCollector) addCondition(cond ir.Value, holds bool, depth int) {
	in, ok := cond.(*ir.Instr)
	if !ok || depth > maxConditionDepth || len(c.relations) >= maxGuards {
		return
	}
	if !c.info.loops.IsVisible(in, c.scope) {
		return // it ended an earlier loop, and is about values that are gone
	}
	if inner := match.Not(in); inner != nil {
		c.addCondition(inner, !holds, depth+1)
		return
	}
	if logic, ok := asLogic(in); ok {
		if logic.isAnd == holds {
			c.addCondition(logic.a, holds, depth+1)
			c.addCondition(logic.b, holds, depth+1)
		}
		return
	}
	if in.Op() != ir.OpICmp {
		return
	}
	if isPrivate(in.Operand(0)) && (isPrivate(in.Operand(1)) || ir.IsConstant(in.Operand(1))) {
		return
	}
	if r, ok := c.info.relationOf(in, holds, c.scope); ok {
		c.relations = append(c.relations, r)
		if r.pred == ir.EQ && r.b.isZero() {
			c.addZeroRemainder(in.Operand(0))
		}
	}
}

// isPrivate reports whether v is read from memory or returned by a call for one use, so that no other formula has it.
func isPrivate(v ir.Value) bool {
	in, ok := v.(*ir.Instr)
	if ok && in.HasOneUse() && (in.Op().IsCast() || in.Op().IsBinary() && ir.IsConstant(in.Operand(1))) {
		in, ok = in.Operand(0).(*ir.Instr)
	}
	return ok && in.HasOneUse() && (in.Op() == ir.OpLoad || in.Op().IsCall() && in.Intrinsic() == "")
}

// addZeroRemainder learns a divisor from the fact that v is zero.
func (c guardCollector) addZeroRemainder(v ir.Value) {
	in, ok := v.(*ir.Instr)
	if !ok || in.Op() != ir.OpAnd && in.Op() != ir.OpURem {
		return
	}
	constant, ok := ir.IntValue(in.Operand(1))
	if !ok || constant.IsZero() || !constant.IsUint64() {
		return
	}
	divisor := constant.Uint64()
	if in.Op() == ir.OpAnd {
		divisor = 1 << min(constant.TrailingOnes(), 63)
	}
	c.divisors = append(c.divisors, knownDivisor{c.info.OfIn(in.Operand(0), c.scope), divisor})
}

// digest derives ranges from the relations, outermost first.
func (c guardCollector) digest() {
	r := ranger{info: c.info, guards: c.guards}
	for i := len(c.relations) - 1; i >= 0; i-- {
		for _, side := range [...]relation{c.relations[i], c.relations[i].swapped()} {
			if side.a.kind != KindConst {
				c.addRange(side.a, valuefacts.Satisfying(side.pred, r.of(side.b)))
			}
		}
	}
}

// orderings returns the guards that order two values. Few questions need them.
func (r ranger) orderings() []ordering {
	g := r.guards
	if g.orders == nil {
		g.orders, r.useCounts = []ordering{}, false
		for _, known := range g.relations {
			switch known.pred {
			case ir.NE:
			case ir.EQ:
				atMost, atLeast := relation{ir.ULE, known.a, known.b}, relation{ir.UGE, known.a, known.b}
				g.orders = append(g.orders, r.orderingOf(atMost), r.orderingOf(atLeast))
			default:
				g.orders = append(g.orders, r.orderingOf(known))
			}
		}
	}
	return g.orders
}

// addRange records a range for e, and for the parts of e that follow from it.
func (c guardCollector) addRange(e *Expr, values apint.Range) {
	if values.IsFull() || values.IsEmpty() {
		return
	}
	if known, gap := c.rangeFor(e); known != nil {
		// Of two ranges that each leave a hole only one is kept, unless the holes lie at the ends of what is possible.
		possible := narrow(c.info.quick().of(known.expr), known.values)
		known.values = narrow(possible, values.Sub(apint.Single(gap)))
	} else {
		c.ranges = append(c.ranges, knownRange{e, values})
	}
	switch e.kind {
	case KindZExt:
		inner := e.operands[0]
		c.addRange(inner, values.Intersect(apint.FullRange(inner.Width()).ZExt(e.Width())).Trunc(inner.Width()))
	case KindSExt:
		inner := e.operands[0]
		c.addRange(inner, values.Intersect(apint.FullRange(inner.Width()).SExt(e.Width())).Trunc(inner.Width()))
	case KindAdd:
		if constant, ok := e.operands[0].Const(); ok {
			c.addRange(c.info.without(e, 0), values.Sub(apint.Single(constant)))
		}
	}
}

// maxConditionDepth bounds the nesting of and, or and not in a condition.
const maxConditionDepth = 6

// logic is a conjunction or disjunction of two conditions.
type logic struct {
	a, b       ir.Value
	isAnd      bool
	sequential bool // b may be poison where a decides
}

func asLogic(in *ir.Instr) (logic, bool) {
	op, a, b := match.Logical(in)
	return logic{a, b, op == ir.OpAnd, in.Op() == ir.OpSelect}, op != ir.OpInvalid
}

// relationOf returns, in terms of integers, what it means that a comparison or an overflow bit is true or false.
func (s *Info) relationOf(test *ir.Instr, holds bool, scope *loopinfo.Loop) (r relation, ok bool) {
	if test.Op() == ir.OpExtractValue {
		r, ok = s.overflowOf(test, scope)
	} else if ok = test.Op() == ir.OpICmp && s.Describes(test.Operand(0).Type()); ok {
		a, b := s.OfIn(test.Operand(0), scope), s.OfIn(test.Operand(1), scope)
		r = relation{test.Predicate(), s.PtrToInt(a), s.PtrToInt(b)}
	}
	if ok && !holds {
		r.pred = r.pred.Inverse()
	}
	return r, ok
}

// overflowOf returns the relation under which adding or subtracting a constant sets an overflow bit.
func (s *Info) overflowOf(bit *ir.Instr, scope *loopinfo.Loop) (relation, bool) {
	call := ir.AsInstr(bit.Operand(0), ir.OpCall)
	if call == nil || bit.Indices()[0] != 1 || call.NumArgs() != 2 || !s.loops.IsVisible(call, scope) {
		return relation{}, false
	}
	by, ok := ir.IntValue(call.Operand(1))
	if !ok {
		return relation{}, false
	}
	traits := call.Traits()
	if !traits.Has(ir.Checked) || traits.Op() == ir.OpMul {
		return relation{}, false
	}
	signed, adds := traits.Has(ir.Signed), traits.Op() == ir.OpAdd
	pred, end := ir.ULT, smallest(by.Width(), signed)
	if adds != (signed && by.IsNegative()) {
		pred, end = ir.UGT, largest(by.Width(), signed)
	}
	if signed {
		pred = pred.Signed()
	}
	if adds {
		by = by.Neg()
	}
	return relation{pred, s.OfIn(call.Operand(0), scope), s.Const(end.Add(by))}, true
}
