package unroll

import (
	"github.com/loopopt/loopopt/analysis/constprop"
	"github.com/loopopt/loopopt/analysis/cost"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/fold"
)

// estimate compares a loop with its complete unrolling.
type estimate struct {
	unrolled int // the size of the copies, less what folds away or is then unused
	rolled   int // the work that the loop does over all its trips
}

// trialInstr is an instruction in one trip.
type trialInstr struct {
	in   *ir.Instr
	trip int
}

// rehearsal runs a loop on constants, without changing it.
type rehearsal struct {
	*body
	trial  *constprop.Trial
	folded map[trialInstr]bool
	needed map[trialInstr]bool
	estimate
}

// estimateUnrolling tries out the given number of trips. It gives up once the size exceeds limit.
func (b *body) estimateUnrolling(trial *constprop.Trial, trips, limit int) (estimate, bool) {
	r := rehearsal{body: b, trial: trial, folded: map[trialInstr]bool{}, needed: map[trialInstr]bool{}}
	trial.Fold = fold.SimplifyWith
	for trip := range trips {
		r.startTrip(trip)
		reached := map[*ir.Block]bool{b.header: true}
		for _, block := range b.blocks {
			if !reached[block] {
				continue
			}
			for in := range block.Instrs() {
				r.run(trialInstr{in, trip})
			}
			if r.unrolled > limit {
				return estimate{}, false
			}
			for succ := range block.Succs() {
				reached[succ] = reached[succ] || !trial.IsDeadEdge(block, succ)
			}
		}
		if r.unrolled == r.rolled {
			return estimate{}, false // nothing folds, and later trips will be no different
		}
	}
	for _, exit := range b.loop.ExitBlocks() {
		for phi := range exit.Phis() {
			for v := range phi.Incoming() {
				r.need(v, trips-1)
			}
		}
	}
	return r.estimate, true
}

// startTrip forgets all but the constants that enter the header's phis.
func (r *rehearsal) startTrip(trip int) {
	from := r.latch
	if trip == 0 {
		from = r.preheader
		r.trial.Start(from.Func())
	}
	inputs := make([]ir.Constant, len(r.phis))
	for i, phi := range r.phis {
		inputs[i] = r.trial.Constant(phi.IncomingFor(from))
	}
	r.trial.Start(from.Func())
	for i, input := range inputs {
		if input != nil {
			r.trial.Assume(r.phis[i], input)
		}
	}
}

func (r *rehearsal) run(at trialInstr) {
	in := at.in
	r.rolled += cost.Instr(in)
	switch {
	case in.Op().IsTerminator():
		if r.trial.Step(in) == nil {
			r.need(in, at.trip)
		}
	case in.HasSideEffects():
		r.need(in, at.trip)
	case in.Op() != ir.OpPhi || in.Block() != r.header:
		r.trial.Step(in)
	}
	if r.trial.Constant(in) != nil {
		r.folded[at] = true
	}
}

// need charges for a value and for what it is computed from.
func (r *rehearsal) need(v ir.Value, trip int) {
	var work []trialInstr
	push := func(v ir.Value, trip int) {
		in, ok := v.(*ir.Instr)
		at := trialInstr{in, trip}
		if ok && trip >= 0 && r.loop.Contains(in.Block()) && !r.folded[at] && !r.needed[at] {
			r.needed[at], work = true, append(work, at)
		}
	}
	for push(v, trip); len(work) > 0; {
		at := work[len(work)-1]
		work = work[:len(work)-1]
		if at.in.Op() == ir.OpPhi && at.in.Block() == r.header {
			push(at.in.IncomingFor(r.latch), at.trip-1)
			continue
		}
		r.unrolled += cost.Instr(at.in)
		for _, operand := range at.in.Operands() {
			push(operand, at.trip)
		}
	}
}
