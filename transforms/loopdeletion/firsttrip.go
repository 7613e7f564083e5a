package loopdeletion

import (
	"github.com/loopopt/loopopt/analysis/constprop"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/fold"
)

// maxFollowedBlocks bounds the loops whose first trip is followed.
const maxFollowedBlocks = 64

// neverRepeats reports whether l is sure to leave in its first trip.
func neverRepeats(s *scev.Info, l *loopinfo.Loop) bool {
	count := s.BackedgeCount(l)
	if count.MaxTrips() == 1 || count.Exact != nil {
		return count.MaxTrips() == 1
	}
	if l.NumBlocks() > maxFollowedBlocks {
		return false
	}
	t := firstTrip{s: s, loop: l, values: map[ir.Value]ir.Value{}, ways: map[*ir.Block]way{}}
	return !t.reachesBackEdge() && !l.HasIrreducibleCycle()
}

// A firstTrip follows a loop without a count through the trip in which its variables have their first values.
type firstTrip struct {
	s      *scev.Info
	loop   *loopinfo.Loop
	values map[ir.Value]ir.Value
	ways   map[*ir.Block]way
}

// A way tells how the first trip goes through a block.
type way struct {
	isLeft bool
	only   *ir.Block // the one successor that it takes, or nil
}

func (t firstTrip) takes(from, to *ir.Block) bool {
	w := t.ways[from]
	return w.isLeft && (w.only == nil || w.only == to)
}

func (t firstTrip) reachesBackEdge() bool {
	l := t.loop
	t.ways[l.Preheader()], t.ways[l.Header()] = way{isLeft: true}, way{}
	for _, b := range l.BlocksRPO() {
		if _, isReached := t.ways[b]; !isReached {
			continue
		}
		var only *ir.Block
		if l.Info().LoopOf(b) == l {
			only = t.run(b)
		}
		t.ways[b] = way{true, only}
		for s := range b.Succs() {
			if only == nil || s == only {
				if s == l.Header() {
					return true
				}
				if _, isReached := t.ways[s]; !isReached {
					t.ways[s] = way{}
				}
			}
		}
	}
	return false
}

func (t firstTrip) note(in *ir.Instr, value ir.Value) {
	if value != nil {
		t.values[in] = value
	}
}

func (t firstTrip) valueOf(v ir.Value) ir.Value {
	if known := t.values[v]; known != nil {
		return known
	}
	return v
}

// run evaluates a block, and returns the successor that it takes, or nil.
func (t firstTrip) run(b *ir.Block) *ir.Block {
	operands := make([]ir.Value, 0, 4)
	for in := range b.Instrs() {
		if in.Op() == ir.OpPhi {
			t.note(in, t.merged(in))
			continue
		}
		if !in.IsPure() {
			continue
		}
		operands = operands[:0]
		differs := false
		for _, operand := range in.Operands() {
			if known := t.values[operand]; known != nil {
				operand, differs = known, true
			}
			operands = append(operands, operand)
		}
		if differs {
			t.note(in, t.simplified(in, operands))
		}
	}
	if term := b.Terminator(); term.Op() == ir.OpCondBr || term.Op() == ir.OpSwitch {
		return term.SuccFor(t.valueOf(term.Cond()))
	}
	return nil
}

// merged returns the value that a phi has on all the edges that are taken, or nil.
func (t firstTrip) merged(phi *ir.Instr) (only ir.Value) {
	for v, from := range phi.Incoming() {
		if !t.takes(from, phi.Block()) {
			continue
		}
		v = t.valueOf(v)
		if only != nil && only != v || ir.IsUndefined(v) {
			return nil
		}
		only = v
	}
	return only
}

func (t firstTrip) simplified(in *ir.Instr, operands []ir.Value) ir.Value {
	if v := fold.SimplifyWith(in, operands); v != nil && constprop.IsSure(in, v) {
		return v
	}
	if in.Op() != ir.OpICmp {
		return nil
	}
	a, b := operands[0], operands[1]
	if !t.s.Describes(a.Type()) || !t.loop.IsInvariant(a) || !t.loop.IsInvariant(b) {
		return nil
	}
	outside := t.loop.Parent()
	if value, ok := t.s.At(t.loop.Preheader()).Decide(in.Predicate(), t.s.OfIn(a, outside), t.s.OfIn(b, outside)); ok {
		return in.Type().Context().Bool(value)
	}
	return nil
}
