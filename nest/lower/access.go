package lower

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

func (ev *evaluator) pattern(cell *nest.Access) (pattern nest.Pattern, cells int) {
	if ev.lanes == nil {
		return nest.Uniform, 0
	}
	if pattern, cells = ev.lanes.Pattern(cell); pattern == nest.Interleaved && ev.mask != nil {
		return nest.Scattered, 0
	}
	return pattern, cells
}

// contiguous returns the place of all lanes of a Forward or Backward access, and what puts lanes in its order.
func (ev *evaluator) contiguous(cell *nest.Access, pattern nest.Pattern) (place, func(ir.Value) ir.Value) {
	width := ev.lanes.width
	if pattern == nest.Forward {
		return ev.cellsFrom(ev.placeOf(cell, 0), 0, width), func(v ir.Value) ir.Value { return v }
	}
	return ev.cellsFrom(ev.placeOf(cell, width-1), 0, width), func(v ir.Value) ir.Value {
		if v == nil {
			return nil
		}
		return ev.reversed(v)
	}
}

// scattered returns a vector of the addresses of all lanes, as a place.
func (ev *evaluator) scattered(cell *nest.Access) place {
	p := place{cell: cell, typ: ev.vectorOf(cell.Type, ev.lanes.width), align: cell.Align}
	if cell.Address != nil {
		p.address = ev.wide(cell.Address)
		return p
	}
	first := ev.placeOf(cell, 0).address
	steps := cell.Stride(ev.lanes.Loop.Counter)
	t := ev.f.Module().DataLayout().IndexType(first.Type())
	lanes := ev.series(t, ev.lanes.width, func(lane int) int64 { return int64(lane) })
	p.address = ev.offset(first, ev.binary(ir.OpMul, 0, lanes, ev.spread(steps, t)))
	return p
}

func (ev *evaluator) load(cell *nest.Access) ir.Value {
	if cell.Address != nil {
		ev.value(cell.Address)
	}
	ev.flush(ev.missedBy(cell))
	ev.joinStream(cell, false)
	switch pattern, cells := ev.pattern(cell); {
	case pattern == nest.Uniform:
		return ev.fetch(ev.placeOf(cell, 0), nil)
	case pattern == nest.Forward, pattern == nest.Backward:
		p, ordered := ev.contiguous(cell, pattern)
		ev.noteBits(p.typ)
		return ordered(ev.fetch(p, ordered(ev.mask)))
	case pattern == nest.Interleaved:
		return ev.loadInterleaved(cell, cells)
	case ev.mask == nil && (cell.Address == nil || !Gathers(ev.machine, cell.Type, ev.lanes.width)):
		return ev.gather(cell.Type, func(lane int) ir.Value { return ev.fetch(ev.placeOf(cell, lane), nil) })
	}
	p := ev.scattered(cell)
	ev.reading(p)
	gather := ev.maskedAccess(ir.IntrinsicGather, p, 0, p.address, ev.fullMask(), ir.Poison(p.typ))
	ev.describe(gather, p)
	return gather
}

func (ev *evaluator) fullMask() ir.Value {
	if ev.mask != nil {
		return ev.mask
	}
	return ev.splat(ev.ctx.Bool(true))
}

func (ev *evaluator) store(cell *nest.Access, e *nest.Expr) {
	ev.value(e)
	if cell.Address != nil {
		ev.value(cell.Address)
	}
	ev.flush(ev.missedBy(cell))
	ev.joinStream(cell, true)
	switch pattern, cells := ev.pattern(cell); {
	case pattern == nest.Uniform && !ev.varies(e):
		ev.put(ev.placeOf(cell, 0), ev.value(e), nil)
	case pattern == nest.Uniform && ev.mask == nil:
		ev.put(ev.placeOf(cell, 0), ev.inLane(e, ev.lanes.width-1), nil)
	case pattern == nest.Forward, pattern == nest.Backward:
		p, ordered := ev.contiguous(cell, pattern)
		ev.noteBits(p.typ)
		ev.put(p, ordered(ev.wide(e)), ordered(ev.mask))
	case pattern == nest.Interleaved:
		ev.storeInterleaved(waitingStore{ev, ev.placeOf(cell, 0), ev.wide(e)}, cells)
	case ev.mask == nil:
		// All addresses come first, since a store may change what one is computed from.
		places := make([]place, ev.lanes.width)
		for lane := range places {
			places[lane] = ev.placeOf(cell, lane)
		}
		for lane, p := range places {
			ev.put(p, ev.inLane(e, lane), nil)
		}
	default:
		p := ev.scattered(cell)
		ev.writing(p)
		ev.describe(ev.maskedAccess(ir.IntrinsicScatter, p, 1, ev.wide(e), p.address, ev.mask), p)
	}
}

// groupOf returns how many cells ahead of an interleaved access, and behind it, lie accesses that run whenever it does.
func (ev *evaluator) groupOf(cell *nest.Access, cells int) (ahead, behind int) {
	l := ev.trip.loop
	var gaps []int
	for _, r := range ev.In(l) {
		isAlike := r.Cell != nil && r.Cell.Array == cell.Array && r.Cell.Address == nil && r.Cell.Size == cell.Size
		if !isAlike || !ev.IsUnconditional(r, l) {
			continue
		}
		if gap, ok := r.Cell.Offset.Sub(cell.Offset).Constant(); ok && gap%cell.Size == 0 {
			gaps = append(gaps, int(gap/cell.Size))
		}
	}
	for ahead = cells - 1; ahead > 0 && !slices.Contains(gaps, -ahead); {
		ahead--
	}
	for behind = cells - 1 - ahead; behind > 0 && !slices.Contains(gaps, behind); {
		behind--
	}
	return ahead, behind
}

// loadInterleaved reads whole vectors, from the first cell that the loop touches to the last, and picks the lanes.
func (ev *evaluator) loadInterleaved(cell *nest.Access, cells int) ir.Value {
	width, first := ev.lanes.width, ev.placeOf(cell, 0)
	first.hasGaps, first.rows = true, nil
	ahead, behind := ev.groupOf(cell, cells)
	if ahead+1+behind == cells {
		all := ev.fetch(ev.cellsFrom(first, -int64(ahead)*cell.Size, cells*width), nil)
		picked := ev.shuffle(all, nil, width, func(lane int) int { return ahead + cells*lane })
		ev.picks[picked] = pick{all, ahead}
		return picked
	}
	length := ahead + cells*(width-1) + 1 + behind
	picked := ir.Value(ir.Poison(ev.vectorOf(cell.Type, width)))
	for start := 0; start < length; start += width {
		from := min(start, length-width)
		if next := ahead + (max(start-ahead, 0)+cells-1)/cells*cells; next >= min(start+width, length) {
			continue
		}
		piece := ev.fetch(ev.cellsFrom(first, int64(from-ahead)*cell.Size, width), nil)
		picked = ev.shuffle(picked, piece, width, func(lane int) int {
			if at := ahead + cells*lane - from; 0 <= at && at < width {
				return width + at
			}
			return lane
		})
	}
	return picked
}

// A waitingStore is an interleaved store that has not been made yet.
type waitingStore struct {
	ev *evaluator
	// first is the place of lane 0.
	first place
	value ir.Value
}

// storeInterleaved makes one store of a group that leaves no gap, once all its members are there.
func (x *emitter) storeInterleaved(s waitingStore, cells int) {
	x.waiting = append(x.waiting, s)
	size, width := s.first.cell.Size, x.lanes.width
	for ahead := range cells {
		var group []int
		for member := range cells {
			offset := s.first.offset.Plus(int64(member-ahead) * size)
			isMember := func(w waitingStore) bool { return w.first.isAt(s.first, offset) }
			if i := slices.IndexFunc(x.waiting, isMember); i >= 0 {
				group = append(group, i)
			}
		}
		if len(group) < cells {
			continue
		}
		var members []ir.Value
		for _, i := range group {
			members = append(members, x.waiting[i].value)
			x.waiting[i].ev = nil
		}
		x.waiting = slices.DeleteFunc(x.waiting, func(w waitingStore) bool { return w.ev == nil })
		s.first.hasGaps, s.first.rows = true, nil
		x.put(x.cellsFrom(s.first, -int64(ahead)*size, cells*width), x.weave(members), nil)
		return
	}
}

// missedBy returns the test whether a waiting store is sure to lie elsewhere than an access, in all lanes.
func (ev *evaluator) missedBy(cell *nest.Access) func(waitingStore) bool {
	return func(w waitingStore) bool {
		other := w.first.cell
		if other.Array != cell.Array || cell.Address != nil {
			return !ev.mayShare(other.Array, cell.Array)
		}
		stride, _ := other.Stride(ev.lanes.Loop.Counter).Constant()
		gap, ok := ev.shifted(cell.Offset).Sub(w.first.offset).Constant()
		gap -= affine.FloorDiv(gap, stride) * stride
		return ok && gap >= other.Size && gap+cell.Size <= stride
	}
}

// flush makes the waiting stores lane by lane, but for those that may go on waiting. The test may be nil.
func (x *emitter) flush(mayWait func(waitingStore) bool) {
	x.waiting = slices.DeleteFunc(x.waiting, func(w waitingStore) bool {
		if mayWait != nil && mayWait(w) {
			return false
		}
		for lane := range x.lanes.width {
			x.put(w.ev.placeOf(w.first.cell, lane), x.extract(w.value, lane), nil)
		}
		return true
	})
}
