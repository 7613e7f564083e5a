package unroll

import (
	"fmt"

	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/expand"
)

// peel moves the first trips ahead of the loop.
func (b *body) peel(count int) (Result, error) {
	if count <= 0 {
		return Result{}, fmt.Errorf("the count %d is not positive", count)
	}
	if most := b.evolution.BackedgeCount(b.loop).MaxTrips(); most != 0 && count >= most {
		return b.unrollCompletely(most)
	}
	if err := b.checkGrowth(count); err != nil {
		return Result{}, err
	}
	exits := b.knownExits()
	b.notePeeled(count)
	e := b.startEditing()
	inputs, first := b.inputsFrom(b.preheader), e.newBlock(b.header, "")
	next := first
	for trip := 0; trip < count && next != nil; trip++ {
		next = e.copyTrip(next, inputs, numbered(".peel", trip), func(exiting int) verdict { return exits[exiting].onTrip(trip) })
	}
	b.preheader.Terminator().ReplaceSucc(b.header, first)
	if next != nil {
		next.SetName(cfgedit.Suffixed(b.preheader, ".peel.newph"))
		e.builder(next).Br(b.header)
		b.header.ReplacePhiPred(b.preheader, next)
		for i, phi := range b.phis {
			phi.SetOperand(phi.IncomingIndex(next), inputs[i])
		}
	}
	return e.finish(Result{Count: count}), nil
}

// lastTrip is a plan to move the last trip of a loop behind it.
type lastTrip struct {
	backedges *scev.Expr
	counter   ir.Value   // differs from trip to trip
	stop      *scev.Expr // the counter on the trip before the last
	expander  *expand.Expander
	decided   []decidedCompare // on all trips but the last
}

type decidedCompare struct {
	cmp   *ir.Instr
	value bool
}

// planLastTrip reports whether the loop can cheaply be made to end one trip sooner.
func (b *body) planLastTrip() (lastTrip, bool) {
	s := b.evolution
	branch, _, _ := b.exitBranch(b.latch)
	plan := lastTrip{backedges: s.BackedgeCount(b.loop).Exact, expander: expand.New(s)}
	if branch == nil || plan.backedges == nil || !b.alwaysReachesLatch() || b.isConvergent() {
		return plan, false
	}
	cmp := ir.AsInstr(branch.Cond(), ir.OpICmp)
	if cmp == nil || !cmp.Operand(0).Type().IsInt() {
		return plan, false
	}
	plan.counter = cmp.Operand(0)
	rec := s.Of(plan.counter)
	if rec.Loop() != b.loop || rec.Width() != plan.backedges.Width() || !isUnitStep(rec) {
		return plan, false
	}
	plan.stop = s.AtIteration(rec, s.Sub(plan.backedges, s.Const(apint.One(rec.Width()))))
	plan.expander.Offer(cmp.Operand(1))
	at := b.preheader.Terminator()
	return plan, plan.expander.CanExpand(plan.stop, at) && plan.expander.CanExpand(plan.backedges, at) &&
		plan.expander.Cost(plan.backedges, at) <= cheapTripCount
}

func isUnitStep(rec *scev.Expr) bool {
	step, ok := rec.Step().Const()
	return ok && step.Abs().IsOne()
}

// peelLast builds
//
//	preheader:  if there is only one trip goto last
//	loop:       all trips but one
//	last:       a copy of the body
func (b *body) peelLast(plan lastTrip) (Result, error) {
	if err := b.checkGrowth(1); err != nil {
		return Result{}, err
	}
	at := b.preheader.Terminator()
	backedges, stop := plan.expander.Expand(plan.backedges, at), plan.expander.Expand(plan.stop, at)
	branch, _, exit := b.exitBranch(b.latch)
	b.notePeeled(1)
	e := b.startEditing()
	e.cursor = b.latch
	last, inputs := e.newBlock(b.header, ""), e.newPhis(".last")
	addEntries(inputs, b.inputsFrom(b.preheader), b.preheader)
	addEntries(inputs, b.inputsFrom(b.latch), b.latch)
	e.copyTrip(last, values(inputs), ".peel", func(exiting int) verdict { return e.atLatch(exiting, leaves) })
	prepend(last, inputs)

	e.guardLoop(ir.Before(at).Cmp(ir.EQ, backedges, ir.Zero(backedges.Type())), last)
	goesOn := ir.NE
	if branch.Succ(0) == exit {
		goesOn = ir.EQ
	}
	branch.SetOperand(0, ir.Before(branch).Cmp(goesOn, plan.counter, stop))
	branch.ReplaceSucc(exit, last)
	for phi := range exit.Phis() {
		phi.RemoveIncoming(phi.IncomingIndex(b.latch))
	}
	for _, known := range plan.decided {
		for use := range known.cmp.Uses() {
			if use.User().Op() != ir.OpPhi {
				use.Set(known.cmp.Type().Context().Bool(known.value))
			}
		}
	}
	return e.finish(Result{Count: 1}), nil
}
