package unroll

import (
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

// trial runs a loop on constants, without changing it.
type trial struct {
	*body
	constants map[trialInstr]ir.Value
	needed    map[trialInstr]bool
	estimate
}

// estimateUnrolling tries out the given number of trips. It gives up once the size exceeds limit.
func (b *body) estimateUnrolling(trips, limit int) (estimate, bool) {
	t := trial{body: b, constants: map[trialInstr]ir.Value{}, needed: map[trialInstr]bool{}}
	var last int
	for last = range trips {
		reached := map[*ir.Block]bool{b.header: true}
		for _, block := range b.blocks {
			if !reached[block] {
				continue
			}
			for in := range block.Instrs() {
				t.run(trialInstr{in, last})
			}
			if t.unrolled > limit {
				return estimate{}, false
			}
			t.follow(trialInstr{block.Terminator(), last}, reached)
		}
		if t.unrolled == t.rolled {
			return estimate{}, false // nothing folds, and later trips will be no different
		}
	}
	for _, exit := range b.loop.ExitBlocks() {
		for phi := range exit.Phis() {
			for v := range phi.Incoming() {
				t.need(v, last)
			}
		}
	}
	return t.estimate, true
}

// valueOf returns the constant that v is in a trip, or else v.
func (t *trial) valueOf(v ir.Value, trip int) ir.Value {
	if in, ok := v.(*ir.Instr); ok {
		if c := t.constants[trialInstr{in, trip}]; c != nil {
			return c
		}
	}
	return v
}

func (t *trial) run(at trialInstr) {
	in := at.in
	t.rolled += cost.Instr(in)
	var result ir.Value
	switch {
	case in.Op().IsTerminator():
	case in.HasSideEffects():
		t.need(in, at.trip)
	case in.Op() != ir.OpPhi:
		operands := make([]ir.Value, in.NumOperands())
		for i, v := range in.Operands() {
			operands[i] = t.valueOf(v, at.trip)
		}
		result = fold.SimplifyWith(in, operands)
	case in.Block() != t.header:
	case at.trip == 0:
		result = in.IncomingFor(t.preheader)
	default:
		result = t.valueOf(in.IncomingFor(t.latch), at.trip-1)
	}
	if _, isConst := result.(ir.Constant); isConst {
		t.constants[at] = result
	}
}

// follow marks the blocks that a terminator can go to.
func (t *trial) follow(at trialInstr, reached map[*ir.Block]bool) {
	cond := t.valueOf(at.in.Cond(), at.trip)
	if constant, ok := ir.IntValue(cond); ok {
		edge := 0
		if at.in.Op() == ir.OpCondBr && constant.IsZero() {
			edge = 1
		}
		for i := 0; at.in.Op() == ir.OpSwitch && i < at.in.NumCases(); i++ {
			if label, _ := at.in.Case(i); ir.Value(label) == cond {
				edge = i + 1
			}
		}
		reached[at.in.Succ(edge)] = true
		return
	}
	t.need(at.in, at.trip)
	for succ := range at.in.Block().Succs() {
		reached[succ] = true
	}
}

// need charges for a value and for what it is computed from.
func (t *trial) need(v ir.Value, trip int) {
	var work []trialInstr
	push := func(v ir.Value, trip int) {
		in, ok := v.(*ir.Instr)
		if at := (trialInstr{in, trip}); ok && trip >= 0 && t.loop.Contains(in.Block()) && t.constants[at] == nil && !t.needed[at] {
			t.needed[at], work = true, append(work, at)
		}
	}
	for push(v, trip); len(work) > 0; {
		at := work[len(work)-1]
		work = work[:len(work)-1]
		if at.in.Op() == ir.OpPhi && at.in.Block() == t.header {
			push(at.in.IncomingFor(t.latch), at.trip-1)
			continue
		}
		t.unrolled += cost.Instr(at.in)
		for _, operand := range at.in.Operands() {
			push(operand, at.trip)
		}
	}
}
