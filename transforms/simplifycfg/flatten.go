package simplifycfg

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/fold"
)

// A budget limits what may run in the place of a branch.
type budget struct{ cost, selects int }

var (
	// wholeJoin applies where the branch's two sides are the only ways into the join, which then goes away too.
	wholeJoin = budget{cost: 4, selects: 3}
	// partOfJoin applies where other edges lead there as well.
	partOfJoin = budget{cost: 1, selects: 2}
)

// sideOf follows an edge from b. If that passes through a block of its own, it returns that and its successor,
// and otherwise b and the edge's target.
func sideOf(b *ir.Block, edge int) (last, join *ir.Block) {
	next := b.Succ(edge)
	if br := next.Terminator(); next.HasOneUse() && br.Op() == ir.OpBr {
		return next, br.Succ(0)
	}
	return b, next
}

// flatten runs both sides of the branch that ends b, where they are short and meet again, and selects the results.
func (s *simplifier) flatten(b *ir.Block) bool {
	ifTrue, join := sideOf(b, 0)
	ifFalse, other := sideOf(b, 1)
	if join != other || !s.afford(phiWidth(join)) || !worthFlattening(b, ifTrue, ifFalse, join) {
		return false
	}
	br := b.Terminator()
	if test := decidingPhi(join); test != nil && !s.mayCombine(b, test.IncomingFor(ifTrue), test.IncomingFor(ifFalse)) {
		return false
	}
	sides := [...]*ir.Block{ifTrue, ifFalse}
	for _, side := range sides {
		if side != b {
			speculate(side, br)
		}
	}
	for phi := range join.Phis() {
		v := choose(br, phi.IncomingFor(ifTrue), phi.IncomingFor(ifFalse), phi.Name())
		phi.RemoveIncomingIf(func(_ ir.Value, from *ir.Block) bool { return from == ifTrue || from == ifFalse })
		phi.AddIncoming(v, b)
	}
	jump := ir.Before(br).Br(join)
	replaceTerminator(br, jump)
	for _, side := range sides {
		if side == b {
			continue
		}
		passLoopID(side.Terminator(), jump)
		side.Erase()
	}
	return true
}

// decidingPhi returns the phi that is all of a block but for the branch on it, or nil.
func decidingPhi(b *ir.Block) *ir.Instr {
	phi, br := b.First(), b.Last()
	if b.Len() == 2 && phi.Op() == ir.OpPhi && phi.HasOneUse() && br.Op() == ir.OpCondBr && br.Cond() == ir.Value(phi) {
		return phi
	}
	return nil
}

func worthFlattening(b, ifTrue, ifFalse, join *ir.Block) bool {
	br, left := b.Terminator(), partOfJoin
	if phiWidth(join) <= 2 {
		left = wholeJoin
	}
	for _, side := range [...]*ir.Block{ifTrue, ifFalse} {
		if side == b {
			continue
		}
		total, ok := speculationCost(side, br)
		if left.cost -= total; !ok || left.cost < 0 {
			return false
		}
	}
	for phi := range join.Phis() {
		if phi.IncomingFor(ifTrue) != phi.IncomingFor(ifFalse) {
			left.selects--
		}
	}
	return left.selects >= 0 && !isPredictable(br)
}

// choose returns the value that the condition of a branch selects.
func choose(br *ir.Instr, ifTrue, ifFalse ir.Value, name string) ir.Value {
	if ifTrue == ifFalse {
		return ifTrue
	}
	choice := ir.Before(br).Select(br.Cond(), ifTrue, ifFalse).Named(name)
	if v := fold.Simplify(choice); v != nil {
		choice.Erase()
		return v
	}
	choice.SetMetadata("prof", br.Metadata("prof"))
	choice.SetMetadata("unpredictable", br.Metadata("unpredictable"))
	return choice
}

// hoistCommon moves the instructions that both sides of the branch that ends b start with ahead of it.
func hoistCommon(b *ir.Block) (changed bool) {
	br := b.Terminator()
	left, right := br.Succ(0), br.Succ(1)
	if !left.HasOneUse() || !right.HasOneUse() || left == b || right == b {
		return false
	}
	for x, y := left.First(), right.First(); x.CanMerge() && isSame(x, y); x, y = left.First(), right.First() {
		x.MoveBefore(br)
		x.MergeWith(y)
		y.ReplaceWith(x)
		changed = true
	}
	return changed
}

func isSame(x, y *ir.Instr) bool {
	same := x.SameOperation(y)
	for i := 0; same && i < x.NumOperands(); i++ {
		same = x.Operand(i) == y.Operand(i)
	}
	return same
}
