package lower

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// A round is what is known of one trip of an innermost loop, as it is written.
type round struct {
	depth int
	// fresh holds the loads that the trip always makes, of cells that it has not written yet.
	fresh   []*held
	written []place
	// counts holds the vectors that have a value of the counter in all lanes.
	counts []count
	streams
}

func newRound(depth int) *round {
	return &round{depth: depth, streams: streams{starts: map[*ir.Instr]int{}, touches: map[*ir.Instr]touch{}}}
}

func (x *emitter) noteLoad(h *held) {
	r := x.round
	if r == nil || r.depth != x.top() || h.mask != nil || h.size == 0 || len(r.fresh) == maxHeld {
		return
	}
	if !slices.ContainsFunc(r.written, func(p place) bool { return x.mayOverlap(p, h.place) }) {
		r.fresh = append(r.fresh, h)
	}
}

// A count is a vector, and the polynomial that is in its lanes.
type count struct {
	vector *ir.Instr
	poly   affine.Poly
}

func (x *emitter) noteCount(vector ir.Value, p affine.Poly) {
	in, isInstr := vector.(*ir.Instr)
	r := x.round
	if isInstr && r != nil && r.depth == x.depth[in] && r.depth == x.top() && x.lanes.Loop.IsInnermost() &&
		!slices.ContainsFunc(r.counts, func(c count) bool { return c.vector == in }) {
		r.counts = append(r.counts, count{in, p})
	}
}

// A relay is a load of what the trip before has stored, or a count, and the values that a phi takes in its place.
type relay struct {
	old         *ir.Instr
	start, next ir.Value
}

// relays ends a round. It finds the values that can be handed on in a register, and makes their first ahead of the loop.
func (x *emitter) relays(l *nest.Loop, trips int, first ir.Value) (relays []relay) {
	if x.round == nil {
		return nil
	}
	counter := x.numbers[l.Counter]
	x.numbers[l.Counter] = first
	for _, fresh := range x.round.fresh {
		later := advanced(fresh.offset, l, int64(trips))
		i := slices.IndexFunc(x.held, func(h *held) bool { return h.isStored && h.mask == nil && h.isAt(fresh.place, later) })
		if i < 0 {
			continue
		}
		address := x.addressOf(fresh.cell.Array, fresh.offset)
		start := x.builder(x.top()-1).Plain.Load(fresh.typ, address)
		start.SetAlign(uint64(fresh.align))
		x.describe(start, fresh.place)
		relays = append(relays, relay{fresh.value.(*ir.Instr), start, x.held[i].value})
	}
	for _, c := range x.round.counts {
		t := c.vector.Type().Scalar()
		step := x.splat(ir.NewInt(t, c.poly.Slope(l.Counter)*int64(trips)))
		relays = append(relays, relay{c.vector, x.spread(c.poly, t), x.binary(ir.OpAdd, 0, c.vector, step)})
	}
	x.numbers[l.Counter], x.round = counter, nil
	return relays
}
