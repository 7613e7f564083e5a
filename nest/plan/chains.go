package plan

import (
	"math"
	"slices"

	"github.com/loopopt/loopopt/nest"
)

// A chain is a way from a value of one trip to the same value of a later one.
type chain struct {
	// scalar carries it, unless memory does.
	scalar *nest.Scalar
	// latency is in cycles per trip.
	latency float64
	// distance is after how many trips the value comes back from memory.
	distance int
	// shared holds the outer loops whose trips all go through the one chain.
	shared set
	// varies holds the other loops along which the scalar changes.
	varies set
}

const (
	// forwarding is the cycles from a store to a load of the same cell, and misforwarding those to a load of a part.
	forwarding    = 5
	misforwarding = 20
)

// throughMemory returns the cycles per trip. Within a round and from one to the next, the value stays in a register.
func (c chain) throughMemory(s stage) float64 {
	switch {
	case c.distance%s.Width != 0 && math.IsInf(c.latency, -1): // no store waits for the load, but each vector's load stalls
		return misforwarding / float64(max(c.distance, s.Width))
	case c.distance%s.Width != 0:
		return c.latency + misforwarding/float64(c.distance)
	case c.distance > s.Trips():
		return c.latency + forwarding/float64(c.distance)
	}
	return c.latency
}

func (m *model) findChains(l *loop) {
	if !l.IsInnermost() {
		return
	}
	for _, scalar := range m.Outliving(l.Loop) {
		t := m.follow(l, func(e *nest.Expr) bool { return e.Reads(scalar) })
		c := chain{scalar: scalar, latency: max(t.at(scalar), 0)}
		for _, outer := range l.parent.path[min(len(m.Scope(scalar)), len(l.parent.path)):] {
			c.shared |= outer.bit()
		}
		c.varies = l.varying(func(v *nest.Variation) bool { return v.ScalarVaries(scalar) }) &^ c.shared
		l.chains = append(l.chains, c)
	}
	for _, load := range m.In(l.Loop) {
		if load.Write || load.Cell == nil {
			continue
		}
		for _, store := range m.In(l.Loop) {
			if !store.Write || store.Cell == nil {
				continue
			}
			if store.Cell.SameCell(load.Cell) && store.Cell.Has(l.Counter) {
				t := m.follow(l, func(e *nest.Expr) bool { return e.Cell == load.Cell })
				fixed := l.varying(func(v *nest.Variation) bool { return !v.CellVaries(store.Cell) })
				l.updates = append(l.updates, chain{latency: max(t.stored[store.Cell], 0), shared: fixed})
			}
			if trips := distance(store.Cell, load.Cell, l.Loop); trips > 0 {
				t := m.follow(l, func(e *nest.Expr) bool { return e.Cell == load.Cell })
				l.chains = append(l.chains, chain{latency: t.stored[store.Cell] / trips, distance: int(trips)})
			}
		}
	}
}

// distance returns after how many trips a load reads what a store wrote, or 0 if it is not seen to.
func distance(store, load *nest.Access, l *nest.Loop) float64 {
	if store.Array != load.Array || store.Address != nil || load.Address != nil {
		return 0
	}
	stride, gap := store.Stride(l.Counter), store.Offset.Sub(load.Offset)
	if stride.Is(0) {
		if gap.Is(0) {
			return 1
		}
		return 0
	}
	quotient, rest := gap.Divide(stride)
	if trips, ok := quotient.Constant(); ok && rest.Is(0) && trips > 0 {
		return float64(trips)
	}
	return 0
}

// A timing holds how long after a source the values of a trip are ready. It is -Inf for those that do not need it.
type timing struct {
	scalars map[*nest.Scalar]float64
	stored  map[*nest.Access]float64
}

func (t *timing) at(s *nest.Scalar) float64 {
	if ready, ok := t.scalars[s]; ok {
		return ready
	}
	return math.Inf(-1)
}

func (m *model) follow(l *loop, isSource func(*nest.Expr) bool) *timing {
	t := &timing{map[*nest.Scalar]float64{}, map[*nest.Access]float64{}}
	var stores []*nest.Access
	for stmt := range nest.Stmts(l.Body) {
		ready := map[*nest.Expr]float64{}
		nest.Walk(func(e *nest.Expr) {
			at := math.Inf(-1)
			for _, operand := range e.Operands() {
				at = max(at, ready[operand]+m.costOf(e, 1).Latency)
			}
			switch e.Kind {
			case nest.Read:
				at = t.at(e.Scalar)
			case nest.Load:
				if i := slices.IndexFunc(stores, e.Cell.SameCell); i >= 0 {
					at = t.stored[stores[i]]
				}
			}
			if isSource(e) {
				at = max(at, 0)
			}
			ready[e] = at
		}, stmt.Value)
		if stmt.Cell != nil {
			t.stored[stmt.Cell], stores = ready[stmt.Value], append(stores, stmt.Cell)
		} else if stmt.Scalar != nil {
			t.scalars[stmt.Scalar] = max(t.at(stmt.Scalar), ready[stmt.Value])
		}
	}
	return t
}
