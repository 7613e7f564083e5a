package lower

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
)

// A round is what is known of one trip of an innermost loop, as it is written.
type round struct {
	depth int
	// fresh holds the loads that the trip always makes, of cells that it has not written yet.
	fresh   []*held
	written []place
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

// A relay is a load of what the trip before has stored, and the values that a phi takes in its place.
type relay struct {
	load        *ir.Instr
	start, next ir.Value
}

// relays ends a round. It finds the loads that need not go through memory, and makes their first ahead of the loop.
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
	x.numbers[l.Counter], x.round = counter, nil
	return relays
}
