package unroll

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
)

// startsByFlag reports whether the header branches on a phi that is constant from the second trip on. Rust's
// iterators skip items so, and the loop counts nothing until that trip is peeled.
func (b *body) startsByFlag() bool {
	branch := b.header.Terminator()
	if branch.Op() != ir.OpCondBr {
		return false
	}
	flag := branch.Cond()
	if _, compared, _, ok := match.ICmpInt(flag); ok {
		flag = compared
	}
	phi := ir.AsInstr(flag, ir.OpPhi)
	return phi != nil && phi.Block() == b.header && ir.IsConstant(phi.IncomingFor(b.latch))
}

// tripsUntilPhisSettle returns after how many trips, up to most, the header's phis that ever
// become invariant have all done so.
func (b *body) tripsUntilPhisSettle(most int) int {
	const never = -1
	known := map[*ir.Instr]int{}
	var settles func(v ir.Value, depth int) int
	settles = func(v ir.Value, depth int) int {
		if b.loop.IsInvariant(v) {
			return 0
		}
		in := v.(*ir.Instr)
		if trips, seen := known[in]; seen {
			return trips
		}
		known[in] = never // a cycle never settles
		trips := never
		switch op := in.Op(); {
		case depth > 64:
		case op == ir.OpPhi && in.Block() == b.header:
			if input := settles(in.IncomingFor(b.latch), depth+1); input != never && input < most {
				trips = input + 1
			}
		case op.IsBinary() || op.IsCast() || op == ir.OpICmp || op == ir.OpFCmp:
			for _, operand := range in.Operands() {
				input := settles(operand, depth+1)
				if input == never {
					return never
				}
				trips = max(trips, input)
			}
		}
		known[in] = trips
		return trips
	}
	count := 0
	for _, phi := range b.phis {
		count = max(count, settles(phi, 0))
	}
	return count
}

// counterTest compares a counter of the loop with an invariant.
type counterTest struct {
	cmp        *ir.Instr // nil for the comparison within a minimum or maximum
	pred       ir.Predicate
	rec, bound *scev.Expr
}

func (b *body) counterTest(cmp *ir.Instr, pred ir.Predicate, left, right ir.Value) (counterTest, bool) {
	if !b.evolution.Describes(left.Type()) || !b.mayCount(left, 0) && !b.mayCount(right, 0) {
		return counterTest{}, false
	}
	test := counterTest{cmp, pred, b.evolution.OfIn(left, b.loop), b.evolution.OfIn(right, b.loop)}
	if test.rec.Loop() != b.loop {
		test.pred, test.rec, test.bound = pred.Swapped(), test.bound, test.rec
	}
	return test, test.rec.Loop() == b.loop && test.bound.IsInvariant(b.loop)
}

// counterTests returns the comparisons that steer branches other than the latch's, selects, minimums and maximums.
func (b *body) counterTests() (tests []counterTest) {
	add := func(cmp *ir.Instr, pred ir.Predicate, left, right ir.Value) {
		if test, ok := b.counterTest(cmp, pred, left, right); ok && b.changesOnce(test) {
			tests = append(tests, test)
		}
	}
	var addCondition func(cond ir.Value, depth int)
	addCondition = func(cond ir.Value, depth int) {
		switch in, ok := cond.(*ir.Instr); {
		case !ok || depth >= 4 || !in.Type().IsBool() || b.loop.IsInvariant(in):
		case in.Op() == ir.OpICmp:
			add(in, in.Predicate(), in.Operand(0), in.Operand(1))
		case in.Op() == ir.OpAnd || in.Op() == ir.OpOr || in.Op() == ir.OpSelect:
			for _, operand := range in.Operands() {
				addCondition(operand, depth+1)
			}
		}
	}
	for _, block := range b.blocks {
		for in := range block.Instrs() {
			switch {
			case in.Op() == ir.OpSelect, in.Op() == ir.OpCondBr && block != b.latch:
				addCondition(in.Cond(), 0)
			case in.Op() == ir.OpCall:
				if pred, ok := in.Traits().Picks(); ok {
					if in.HasTrait(ir.Maximum) {
						pred = pred.Swapped()
					}
					add(nil, pred, in.Operand(0), in.Operand(1))
				}
			}
		}
	}
	return tests
}

// mayCount is a quick check that v is computed in the loop, and not read from memory.
func (b *body) mayCount(v ir.Value, depth int) bool {
	in, ok := v.(*ir.Instr)
	switch {
	case !ok || in.Op() == ir.OpLoad || !b.loop.Contains(in.Block()):
		return false
	case in.Op().IsCast() && depth < 4:
		return b.mayCount(in.Operand(0), depth+1)
	}
	return true
}

// changesOnce reports whether an ordering flips at most once while the loop runs, or an equality holds at most once.
func (b *body) changesOnce(test counterTest) bool {
	s := b.evolution
	if test.pred.IsEquality() {
		return isUnitStep(test.rec) && s.BackedgeCount(b.loop).Max != nil || s.NeverWraps(test.rec, true) || s.NeverWraps(test.rec, false)
	}
	return s.NeverWraps(test.rec, test.pred.IsSigned())
}

// tripsToDecide returns how many trips, from least to most, must be peeled for a test to have
// the same known result on all others. It returns least if no such number is found.
func (b *body) tripsToDecide(test counterTest, least, most int) int {
	s, pred := b.evolution, test.pred
	holds := func(pred ir.Predicate, trip int) bool {
		return s.Proves(pred, s.AtIteration(test.rec, s.Const(apint.New(test.rec.Width(), uint64(trip)))), test.bound, b.loop)
	}
	if !holds(pred, least) {
		pred = pred.Inverse()
	}
	trips := least
	for trips < most && holds(pred, trips) {
		trips++
	}
	switch {
	case !holds(pred.Inverse(), trips), pred == ir.NE && trips == most:
		return least
	case pred == ir.NE:
		return trips + 1 // the one trip on which the two are equal goes too
	}
	return trips
}

// decidedBeforeLastTrip returns the result that a test has on all trips but the last, if the last has the other.
func (b *body) decidedBeforeLastTrip(test counterTest, backedges *scev.Expr) (value, ok bool) {
	s, rec := b.evolution, test.rec
	if test.cmp == nil || !isUnitStep(rec) || rec.Width() != backedges.Width() {
		return false, false
	}
	// A counter with a step of one meets no value twice, so the gap to the bound on the last trip tells all.
	gap, ok := s.Sub(s.AtIteration(rec, backedges), test.bound).Const()
	if !ok {
		return false, false
	}
	if test.pred.IsEquality() {
		return test.pred == ir.NE, gap.IsZero()
	}
	step, _ := rec.Step().Const()
	startsBefore := ir.ULE
	if step.IsNegative() {
		startsBefore = ir.UGE
	}
	if test.pred.IsSigned() {
		startsBefore = startsBefore.Signed()
	}
	if !gap.IsZero() || rec.Width() == 1 || !s.Proves(startsBefore, rec.Start(), test.bound, b.loop) {
		return false, false
	}
	zero := apint.Zero(rec.Width())
	before := test.pred.Signed().Holds(step.Neg(), zero)
	return before, before != test.pred.Holds(zero, zero)
}

// guardsInvariantLoad reports whether the loop only reads memory, and fails a check or not
// depending on a load from a fixed address. After one trip that load is known to be safe to hoist.
func (b *body) guardsInvariantLoad() bool {
	exiting := b.loop.ExitingBlocks()
	if len(exiting) < 2 || b.contains((*ir.Instr).MayWriteMemory) {
		return false
	}
	for from, to := range b.loop.ExitEdges() {
		if from != b.latch && to.Terminator().Op() != ir.OpUnreachable {
			return false
		}
	}
	dependent := map[ir.Value]bool{}
	for _, block := range b.blocks {
		runsLater := block != b.header && b.evolution.Dominators().Dominates(block, b.latch)
		for in := range block.Instrs() {
			dependent[in] = runsLater && in.Op() == ir.OpLoad && b.loop.IsInvariant(in.Address()) && !valuefacts.In(in.Func()).Speculatable(in)
			for _, operand := range in.Operands() {
				dependent[in] = dependent[in] || dependent[operand]
			}
		}
	}
	return slices.ContainsFunc(exiting, func(block *ir.Block) bool { return dependent[block.Terminator()] })
}
