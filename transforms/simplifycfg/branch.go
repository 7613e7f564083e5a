package simplifycfg

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/cost"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/debugvalue"
	"github.com/loopopt/loopopt/utils/fold"
)

// decide replaces a terminator whose outcome is known by a plain branch.
func (s *simplifier) decide(b *ir.Block) bool {
	term := b.Terminator()
	dest := cfgedit.KnownSucc(term)
	if dest == nil && ir.IsUndefined(term.Operand(0)) && term.NumSuccs() > 0 {
		dest = term.Succ(0)
	}
	if dest == nil && term.Op() == ir.OpCondBr {
		dest = impliedTarget(term)
	}
	if dest != nil {
		s.branchTo(b, dest)
	}
	return dest != nil
}

// impliedTarget returns where a branch goes, if the branches on the only way to it tell.
func impliedTarget(br *ir.Instr) *ir.Block {
	const maxDistance = 4
	b := br.Block()
	for n := 0; n < maxDistance && b.HasOneUse(); n++ {
		earlier := b.FirstUse().User()
		if earlier.Op() == ir.OpCondBr && earlier != br {
			if value, ok := valuefacts.Implies(earlier.Cond(), earlier.Succ(0) == b, br.Cond()); ok {
				return br.Succ(edgeFor(value))
			}
		}
		b = earlier.Block()
	}
	return nil
}

func edgeFor(cond bool) int {
	if cond {
		return 0
	}
	return 1
}

// dropNegation makes a branch on a negation test the operand instead.
func dropNegation(br *ir.Instr) bool {
	negation := br.Cond()
	operand := match.Not(negation)
	if operand == nil || match.Not(operand) != nil {
		return false
	}
	br.SetOperand(0, operand)
	ifTrue, ifFalse := br.Succ(0), br.Succ(1)
	br.SetSucc(0, ifFalse)
	br.SetSucc(1, ifTrue)
	if w := br.BranchWeights(); w != nil {
		br.SetBranchWeights(w[1], w[0])
	}
	fold.EraseDead(negation)
	return true
}

// isPredictable reports whether the weights of a branch send it one way 99 times in 100.
func isPredictable(br *ir.Instr) bool {
	w := br.BranchWeights()
	return w != nil && min(w[0], w[1])*99 < max(w[0], w[1]) && br.Metadata("unpredictable") == nil
}

// maxSpeculated is the most instructions, free ones included, that leave one block to run more often.
const maxSpeculated = 8

// speculationCost returns the cost of running the instructions of b, which has one predecessor, ahead of
// the branch to it.
func speculationCost(b *ir.Block, branch *ir.Instr) (total int, ok bool) {
	if b.Len() > maxSpeculated+1 || b.HasAddressTaken() {
		return 0, false
	}
	facts := valuefacts.At(branch, nil)
	for in := b.First(); in != b.Last(); in = in.Next() {
		if in.Op() == ir.OpFDiv || !facts.Speculatable(in) {
			return 0, false
		}
		total += cost.Instr(in)
	}
	return total, true
}

// speculate moves the instructions of b ahead of the branch to it. Their debug records stay behind.
func speculate(b *ir.Block, branch *ir.Instr) {
	for in := b.First(); in != b.Last(); in = b.First() {
		in.MoveBefore(branch)
		in.DropUndefinedFacts()
		in.DropLoc()
	}
}

// combineWithPred turns two branches in a row that share a destination into one on a conjunction or disjunction.
func (s *simplifier) combineWithPred(b *ir.Block) bool {
	if !b.HasOneUse() {
		return false
	}
	first, second := b.FirstUse().User(), b.Terminator()
	if first.Op() != ir.OpCondBr || first == second {
		return false
	}
	pred, onward := first.Block(), edgeFor(first.Succ(0) == b)
	common := first.Succ(1 - onward)
	shared := edgeFor(second.Succ(0) == common)
	if second.Succ(shared) != common || b.First().Op() == ir.OpPhi || isPredictable(first) || !canSkip(pred, b, common) {
		return false
	}
	if !s.mayCombine(pred, second.Cond()) {
		return false
	}
	// The second condition itself comes free.
	if total, ok := speculationCost(b, first); !ok || total > s.bonus+1 {
		return false
	}
	passLoopID(first, second)
	combineWeights(first, second, onward, shared)
	speculate(b, first)
	cond, at, ctx := first.Cond(), ir.Before(first), s.f.Context()
	if 1-onward != shared {
		cond = negate(cond, first)
	}
	if shared == 0 {
		second.SetOperand(0, at.Select(cond, ctx.Bool(true), second.Cond()).Named(cfgedit.Suffixed(b, ".or")))
	} else {
		second.SetOperand(0, at.Select(cond, second.Cond(), ctx.Bool(false)).Named(cfgedit.Suffixed(b, ".and")))
	}
	describeBehind(second, second.Succ(1-shared))
	cfgedit.BranchTo(pred, b)
	s.absorb(b)
	return true
}

// mayCombine reports whether the condition that ends a block may be joined to one of some others. That always pays
// where they compare one value, and so may become one compare, and at the head of a loop, which then has one exit.
func (s *simplifier) mayCombine(b *ir.Block, others ...ir.Value) bool {
	x := comparedValue(b.Terminator().Cond())
	comparesSame := func(other ir.Value) bool { return x != nil && x == comparedValue(other) }
	return s.anyPair || s.isHeader(b) || slices.ContainsFunc(others, comparesSame)
}

func comparedValue(cond ir.Value) ir.Value {
	_, x, _, _ := match.ICmp(cond)
	if base, _, ok := match.BinaryInt(x, ir.OpAdd); ok {
		return base
	}
	return x
}

// describeBehind moves the debug records of a branch that will run more often to the successor that it is still
// the only way to, or else drops them.
func describeBehind(br *ir.Instr, next *ir.Block) {
	if next.HasOneUse() {
		next.FirstNonPhi().TakeDebugRecords(br)
	}
	for record := range br.DebugRecords() {
		record.Erase()
	}
}

func combineWeights(first, second *ir.Instr, onward, shared int) {
	a, b := first.BranchWeights(), second.BranchWeights()
	if a == nil && b == nil {
		return
	} else if a == nil {
		a = []uint64{1, 1}
	} else if b == nil {
		b = []uint64{1, 1}
	}
	const scale = 1 << 30
	total := (float64(a[0]) + float64(a[1])) * (float64(b[0]) + float64(b[1]))
	if total == 0 {
		return
	}
	var w [2]uint64
	w[1-shared] = uint64(float64(a[onward]) * float64(b[1-shared]) * min(1, scale/total))
	w[shared] = uint64(min(total, scale)) - w[1-shared]
	second.SetBranchWeights(w[:]...)
}

// negate returns the negation of the condition of a branch that is about to go.
func negate(cond ir.Value, br *ir.Instr) ir.Value {
	if cmp, ok := cond.(*ir.Instr); ok && (cmp.Op() == ir.OpICmp || cmp.Op() == ir.OpFCmp) && cmp.HasOneUse() {
		debugvalue.Forget(cmp)
		cmp.SetPredicate(cmp.Predicate().Inverse())
		return cmp
	}
	return ir.Before(br).Not(cond)
}
