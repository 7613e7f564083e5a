package induction

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
)

// Bounds describe a loop that goes on while "Tested While Limit" holds.
type Bounds struct {
	Counter
	// Tested is the counter's phi or its next value.
	Tested ir.Value
	While  ir.Predicate
	// Limit is defined outside the loop.
	Limit ir.Value
	// Branch ends the latch, or the header of a loop that is not rotated. The loop may have other exits.
	Branch *ir.Instr
}

// BoundsOf returns the bounds of l, if its latch or else its header leaves by a compare of a counter with an invariant.
func BoundsOf(s *scev.Info, l *loopinfo.Loop) (Bounds, bool) {
	counters := Counters(s, l)
	if len(counters) == 0 {
		return Bounds{}, false
	}
	for _, b := range [...]*ir.Block{l.Latch(), l.Header()} {
		test, ok := ExitTestOf(l, b)
		if !ok {
			continue
		}
		at := slices.IndexFunc(counters, func(c Counter) bool { return test.Varying == c.Next || test.Varying == c.Phi })
		if at >= 0 {
			return Bounds{counters[at], test.Varying, test.While, test.Limit, b.Terminator()}, true
		}
	}
	return Bounds{}, false
}

// An ExitTest is a compare by which a loop goes on while "Varying While Limit" holds.
type ExitTest struct {
	Compare        *ir.Instr
	Varying, Limit ir.Value
	While          ir.Predicate
}

// ExitTestOf returns the test of a block of l that leaves it by an icmp of a value with an invariant.
func ExitTestOf(l *loopinfo.Loop, b *ir.Block) (ExitTest, bool) {
	branch := b.Terminator()
	if branch.Op() != ir.OpCondBr || !l.IsExiting(b) {
		return ExitTest{}, false
	}
	cmp := ir.AsInstr(branch.Cond(), ir.OpICmp)
	if cmp == nil {
		return ExitTest{}, false
	}
	test := ExitTest{cmp, cmp.Operand(0), cmp.Operand(1), cmp.Predicate()}
	if !l.Contains(branch.Succ(0)) {
		test.While = test.While.Inverse()
	}
	if l.IsInvariant(test.Varying) {
		test.Varying, test.Limit, test.While = test.Limit, test.Varying, test.While.Swapped()
	}
	return test, !l.IsInvariant(test.Varying) && l.IsInvariant(test.Limit)
}

// GuardOf returns the conditional branch that either enters a rotated loop or skips it, to where its latch leaves to.
// It returns nil if there is none.
func GuardOf(l *loopinfo.Loop) *ir.Instr {
	const maxEmptyBlocks = 4
	preheader := l.Preheader()
	if preheader == nil || preheader.SinglePred() == nil || !l.IsRotated() {
		return nil
	}
	guard, back := preheader.SinglePred().Terminator(), l.Latch().Terminator()
	if guard.Op() != ir.OpCondBr || back.Op() != ir.OpCondBr {
		return nil
	}
	skipsTo, after := otherSucc(guard, preheader), otherSucc(back, l.Header())
	for n := 0; after != nil && n < maxEmptyBlocks; n++ {
		if after == skipsTo {
			return guard
		}
		if n > 0 && after.FirstNonPhi() != after.Terminator() { // the exit block may hold what was sunk out of the loop
			break
		}
		after = after.SingleSucc()
	}
	return nil
}

func otherSucc(branch *ir.Instr, one *ir.Block) *ir.Block {
	if branch.Succ(0) == one {
		return branch.Succ(1)
	}
	return branch.Succ(0)
}
