package indvars

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/induction"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/fold"
	"github.com/loopopt/loopopt/utils/loopedit"
)

// maxCompared is the number of exits whose counts are compared with each other.
const maxCompared = 16

// An exit is a conditional branch out of the loop that is met in each trip.
type exit struct {
	branch *ir.Instr
	scev.Count
}

// exits returns the exits in the order of a trip.
func (x *simplifier) exits() (exits []exit) {
	for b := x.loop.Latch(); ; b = x.edit.Dom.IDom(b) {
		if x.edit.Loops.LoopOf(b) == x.loop && b.Terminator().Op() == ir.OpCondBr && x.loop.IsExiting(b) {
			exits = append(exits, exit{b.Terminator(), x.s.ExitCount(x.loop, b)})
		}
		if b == x.loop.Header() {
			slices.Reverse(exits)
			return exits
		}
	}
}

// exitOf returns where a conditional branch leaves the loop to.
func (x *simplifier) exitOf(exiting *ir.Block) *ir.Block {
	if x.loop.Contains(exiting.Succ(0)) {
		return exiting.Succ(1)
	}
	return exiting.Succ(0)
}

// setTest makes a branch stay in the loop while "a stays b" holds. The compare goes ahead of at.
func (x *simplifier) setTest(branch, at *ir.Instr, stays ir.Predicate, a, b ir.Value) {
	if !x.loop.Contains(branch.Succ(0)) {
		stays = stays.Inverse()
	}
	old := branch.Cond()
	build := fold.Before(at)
	build.Made = func(in *ir.Instr) { in.SetName("exitcond") }
	branch.SetOperand(0, build.Cmp(stays, a, b))
	x.did("exit tests rewritten", old)
}

// decideExits finds the exits that are taken in the first trip, and those that another always comes before.
func (x *simplifier) decideExits() {
	exits := x.exits()
	for i, e := range exits {
		leaves := false
		switch most, bounded := e.Max.Const(); {
		case ir.IsConstant(e.branch.Cond()):
			continue
		case bounded && most.IsZero():
			leaves = true
			x.c.Passed(passmgr.At(e.branch), "ExitAtOnce", "the loop leaves here in its first trip")
		case i < maxCompared && x.isPreceded(exits[:min(len(exits), maxCompared)], i):
			x.c.Passed(passmgr.At(e.branch), "ExitNeverTaken", "the loop never leaves here: another exit comes first")
		default:
			continue
		}
		x.did("exits decided", e.branch.Cond())
		e.branch.SetOperand(0, x.loop.Func().Context().Bool(leaves != x.loop.Contains(e.branch.Succ(0))))
	}
}

// isPreceded reports whether the loop is sure to have left by another exit before exits[i] would be taken.
func (x *simplifier) isPreceded(exits []exit, i int) bool {
	own := exits[i].Exact
	if own == nil || len(exits) < 2 {
		return false
	}
	place := x.s.At(x.loop.Preheader())
	// A later exit says nothing of the first trip, in which it has not been tested yet.
	if !place.Proves(ir.NE, own, x.s.Const(apint.Zero(own.Width()))) {
		exits = exits[:i]
	}
	for j, other := range exits {
		if j == i || other.SymbolicMax == nil {
			continue
		}
		sooner := ir.ULT
		if j < i {
			sooner = ir.ULE
		}
		width := max(own.Width(), other.SymbolicMax.Width())
		if place.Proves(sooner, x.s.ZExt(other.SymbolicMax, width), x.s.ZExt(own, width)) {
			return true
		}
	}
	return false
}

// hoistExitTests gives invariant conditions to the exits that can be decided ahead of the loop.
func (x *simplifier) hoistExitTests() {
	if !x.exitTests {
		return
	}
	exits := x.exits()
	x.hoistFromReadOnly(exits)
	for _, e := range exits {
		x.hoistFirstTest(e.branch)
	}
}

// hoistFirstTest handles a counter that moves away from its bound: if the first test passes, all do.
func (x *simplifier) hoistFirstTest(branch *ir.Instr) {
	test, ok := induction.ExitTestOf(x.loop, branch.Block())
	if !ok || test.While.IsEquality() {
		return
	}
	rec := x.s.RecurrenceOf(test.Varying, x.loop)
	if rec == nil || !x.s.NeverWraps(rec, test.While.IsSigned()) {
		return
	}
	step := x.s.Range(rec.Step())
	movesAway := !step.SMin().IsNegative()
	if match.Strict(test.While).Unsigned() == ir.ULT {
		movesAway = !step.SMax().IsPositive() && (test.While.IsSigned() || rec.Flags()&scev.NUW == 0)
	}
	if !movesAway {
		return
	}
	if start := x.expandCheaply(x.budget, rec.Start()); start != nil {
		x.c.Passed(passmgr.At(branch), "InvariantExit", "only the first trip can leave here")
		x.setTest(branch, x.entry(), test.While, start[0], test.Limit)
	}
}

// hoistFromReadOnly lets a loop without effects leave at once by the exit that it would take in the end, if
// nothing there needs a value from it.
func (x *simplifier) hoistFromReadOnly(exits []exit) {
	l := x.loop
	if len(exits) < 2 || len(exits) > maxCompared || !l.IsInnermost() {
		return
	}
	total := x.s.BackedgeCount(l).Exact
	isCounted := total != nil && len(exits) == len(l.ExitingBlocks()) && !l.HasIrreducibleCycle()
	if !isCounted || loopedit.HasEffects(l) || x.definesToken() {
		return
	}
	// Of two exits with one count the first is taken, so an exit can only change if those before it have.
	for _, e := range exits[:len(exits)-1] {
		if e.Exact == nil || !x.handsOnOnlyInvariants(e.branch.Block()) {
			return
		}
		width := max(total.Width(), e.Exact.Width())
		counts := x.expandCheaply(len(exits)*2*x.budget, x.s.ZExt(e.Exact, width), x.s.ZExt(total, width))
		if counts == nil {
			return
		}
		x.c.Passed(passmgr.At(e.branch), "InvariantExit", "whether the loop leaves here is known ahead of it")
		x.setTest(e.branch, x.entry(), ir.NE, counts[0], counts[1])
	}
}

// definesToken reports whether the loop may hand on a value through no phi.
func (x *simplifier) definesToken() bool {
	for b := range x.loop.AllBlocks() {
		for in := range b.Instrs() {
			if in.Type().IsTokenLike() {
				return true
			}
		}
	}
	return false
}

// testForEquality turns i < n into i != n. A code generator can then count down, or by an address alone.
func (x *simplifier) testForEquality() {
	if !x.exitTests {
		return
	}
	for _, e := range x.exits() {
		test, ok := induction.ExitTestOf(x.loop, e.branch.Block())
		if !ok || test.While == ir.NE || e.Exact == nil {
			continue
		}
		rec := x.s.RecurrenceOf(test.Varying, x.loop)
		if rec == nil || e.Exact.Width() > rec.Width() {
			continue
		}
		// With steps of one, no value comes twice before the count is reached.
		if step, ok := rec.Step().Const(); !ok || !step.Abs().IsOne() {
			continue
		}
		if last := x.expandCheaply(x.budget, x.s.AtIteration(rec, e.Exact)); last != nil {
			x.setTest(e.branch, e.branch, ir.NE, test.Varying, last[0])
		}
	}
}

// handsOnOnlyInvariants reports whether the exit that a block leads to needs nothing from the loop.
func (x *simplifier) handsOnOnlyInvariants(exiting *ir.Block) bool {
	for phi := range x.exitOf(exiting).Phis() {
		if !x.loop.IsInvariant(phi.IncomingFor(exiting)) {
			return false
		}
	}
	return true
}
