package simplifycfg

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/utils/cfgedit"
)

func (s *simplifier) simplifySwitch(sw *ir.Instr) bool {
	return s.switchOnSelect(sw) || s.pruneCases(sw) || s.switchToBranch(sw) || s.switchOnOrder(sw)
}

// removeCases removes the cases of a switch that drop selects, and reports whether there were any. Their
// weight goes to the default.
func (s *simplifier) removeCases(sw *ir.Instr, drop func(*ir.Const, *ir.Block) bool) (changed bool) {
	weights := sw.BranchWeights()
	for i := sw.NumCases() - 1; i >= 0; i-- {
		value, dest := sw.Case(i)
		if !drop(value, dest) || !s.afford(phiWidth(dest)) {
			continue
		}
		s.dropEdge(sw.Block(), dest)
		sw.RemoveCase(i)
		if changed = true; weights != nil {
			if dest == sw.Succ(0) {
				weights[0] += weights[i+1]
			}
			weights[i+1], weights = weights[len(weights)-1], weights[:len(weights)-1]
		}
	}
	if changed {
		sw.SetBranchWeights(weights...)
	}
	return changed
}

// pruneCases removes the cases that go to the default or cannot be taken, and the default if the cases
// cover all that the value can be.
func (s *simplifier) pruneCases(sw *ir.Instr) bool {
	otherwise := sw.Succ(0)
	possible := valuefacts.In(s.f).Range(sw.Cond())
	if s.removeCases(sw, func(value *ir.Const, dest *ir.Block) bool {
		return dest == otherwise || isDeadEnd(dest) || !possible.Contains(value.Bits())
	}) {
		return true
	}
	first, last := possible.Bounds()
	cases := uint64(sw.NumCases())
	if isDeadEnd(otherwise) || cases == 0 || last.Sub(first).Limited(cases) != cases-1 || s.allowance <= 0 {
		return false
	}
	cfgedit.CutEdge(sw, 0, ".never")
	s.cut = true
	return true
}

// switchOnSelect turns a switch on a choice between two constants into a branch on the choice's condition.
func (s *simplifier) switchOnSelect(sw *ir.Instr) bool {
	choice := ir.AsInstr(sw.Cond(), ir.OpSelect)
	if choice == nil {
		return false
	}
	var dests [2]*ir.Block
	for i := range dests {
		dests[i] = sw.SuccFor(choice.Operand(1 + i))
		if dests[i] == nil {
			return false
		}
	}
	if dests[0] == dests[1] {
		s.branchTo(sw.Block(), dests[0])
	} else {
		s.replaceByBranch(sw, choice.Cond(), dests[0], dests[1])
	}
	return true
}

// replaceByBranch replaces a switch by a branch to two of its successors.
func (s *simplifier) replaceByBranch(sw *ir.Instr, cond ir.Value, ifTrue, ifFalse *ir.Block) {
	br, weights := ir.Before(sw).CondBr(cond, ifTrue, ifFalse), sw.BranchWeights()
	var kept [2]bool
	var sums [2]uint64
	for i := range sw.NumSuccs() {
		dest := sw.Succ(i)
		edge := edgeFor(dest == ifTrue)
		if dest != br.Succ(edge) || kept[edge] {
			s.dropEdge(sw.Block(), dest)
		}
		if dest == br.Succ(edge) {
			if kept[edge] = true; weights != nil {
				sums[edge] += weights[i]
			}
		}
	}
	br.SetBranchWeights(sums[:]...)
	br.SetMetadata("unpredictable", sw.Metadata("unpredictable"))
	replaceTerminator(sw, br)
}

// switchToBranch turns a switch with two destinations, of which one has a single range of values, into a compare.
func (s *simplifier) switchToBranch(sw *ir.Instr) bool {
	if sw.NumCases() == 0 || sw.NumCases() > wide {
		return false
	}
	var dests [2]*ir.Block
	var values [2][]apint.Int
	if !isDeadEnd(sw.Succ(0)) {
		dests[1] = sw.Succ(0)
	}
	for i := range sw.NumCases() {
		value, dest := sw.Case(i)
		side := edgeFor(dests[0] == nil || dests[0] == dest)
		if dests[side] != nil && dests[side] != dest || dest == sw.Succ(0) {
			return false
		}
		dests[side], values[side] = dest, append(values[side], value.Bits())
	}
	if dests[1] == nil {
		s.branchTo(sw.Block(), dests[0])
		return true
	}
	for side, list := range values {
		if cond := s.testRange(sw, list); cond != nil {
			s.replaceByBranch(sw, cond, dests[side], dests[1-side])
			return true
		}
	}
	return false
}

// testRange returns a test of whether the value of a switch is one of some, or nil unless they are a range.
func (s *simplifier) testRange(sw *ir.Instr, values []apint.Int) ir.Value {
	if len(values) == 0 || len(values) > 1 && !s.rangeToCompare {
		return nil
	}
	slices.SortFunc(values, apint.Int.Cmp)
	at, v, first := ir.Before(sw), sw.Cond(), values[0]
	span := values[len(values)-1].Sub(first)
	switch {
	case span.IsZero():
		return at.Cmp(ir.EQ, v, ir.NewBits(v.Type(), first))
	case span.Limited(wide) != uint64(len(values)-1):
		return nil
	case !first.IsZero():
		v = at.Add(v, ir.NewBits(v.Type(), first.Neg()))
	}
	return at.Cmp(ir.ULE, v, ir.NewBits(v.Type(), span))
}

// switchOnOrder turns a switch on a three-way comparison into two branches, which need no number for the outcome.
func (s *simplifier) switchOnOrder(sw *ir.Instr) bool {
	order := ir.AsInstr(match.OneUse(sw.Cond()), ir.OpCall)
	if order == nil || isAnnotated(sw) ||
		order.Intrinsic() != ir.IntrinsicUCmp && order.Intrinsic() != ir.IntrinsicSCmp {
		return false
	}
	below := ir.ULT
	if order.Intrinsic() == ir.IntrinsicSCmp {
		below = ir.SLT
	}
	b, x, y := sw.Block(), order.Operand(0), order.Operand(1)
	destOf := func(outcome int64) *ir.Block { return sw.SuccFor(ir.NewInt(order.Type(), outcome)) }
	less, equal, greater := destOf(-1), destOf(0), destOf(1)
	if less == equal || less == greater || equal == greater {
		return false
	}
	rest := s.f.AddBlock(cfgedit.Suffixed(b, ".rest"))
	rest.MoveAfter(b)
	test := ir.AtEnd(rest).Cmp(ir.EQ, x, y)
	test.SetLoc(sw.Loc())
	ir.AtEnd(rest).CondBr(test, equal, greater).SetLoc(sw.Loc())
	copyEdge(rest, b, equal)
	copyEdge(rest, b, greater)
	sw.AddCase(ir.NewInt(order.Type(), -2), rest) // an edge for the branch to take over
	s.replaceByBranch(sw, ir.Before(sw).Cmp(below, x, y), less, rest)
	return true
}
