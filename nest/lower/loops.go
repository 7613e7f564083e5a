package lower

import (
	"math"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// A span is the trips of a loop that are still to run.
type span struct {
	first, last ir.Value
	// most limits their number, and isExact says that there are just so many.
	most    int64
	isExact bool
}

// loop writes a loop for the copies. Where their bounds differ, they share the trips that all have,
// and each runs its others alone, before and after.
func (x *emitter) loop(l *nest.Loop, copies []copyOf) {
	outerLoc := x.loc
	if l.Loc != nil {
		x.loc = l.Loc
	}
	tightest := func(bound affine.Poly) affine.Poly {
		least := int64(math.MaxInt64)
		for _, c := range copies {
			least = min(least, c.shifted(bound).Offset()+min(x.acrossLanes(bound), 0))
		}
		return bound.Plus(least - bound.Offset())
	}
	loosest := func(bound affine.Poly) affine.Poly { return bound.Plus(max(x.acrossLanes(bound), 0)) }
	sticksOut := func(c copyOf, sign int64) bool {
		isLooser := func(b affine.Poly) bool { return !loosest(c.shifted(b)).Equal(tightest(b)) }
		return slices.ContainsFunc(l.Side(sign), isLooser)
	}
	shared := span{first: x.limit(l, 1, nil, tightest), last: x.limit(l, -1, nil, tightest)}
	shared.most, shared.isExact = l.MostTrips()
	for _, c := range copies {
		shared.isExact = shared.isExact && !sticksOut(c, 1) && !sticksOut(c, -1)
		if sticksOut(c, 1) {
			first, last := x.limit(l, 1, c.trip, loosest), x.limit(l, -1, c.trip, loosest)
			x.alone(l, c, first, x.extreme(-1, last, x.plus(shared.first, -1)))
		}
	}
	x.together(l, copies, shared)
	for _, c := range copies {
		if sticksOut(c, -1) {
			x.alone(l, c, x.extreme(1, shared.first, x.plus(shared.last, 1)), x.limit(l, -1, c.trip, loosest))
		}
	}
	x.loc = outerLoc
}

// acrossLanes returns by how much a bound differs between the last lane and the first.
func (x *emitter) acrossLanes(bound affine.Poly) int64 {
	if x.lanes == nil {
		return 0
	}
	return bound.Slope(x.lanes.Loop.Counter) * int64(x.lanes.width-1)
}

// alone writes some trips of a loop for one copy, one at a time, and for the lanes that have them.
func (x *emitter) alone(l *nest.Loop, c copyOf, first, last ir.Value) {
	inner := []copyOf{{&trip{outer: c.trip, loop: l}, c.mask}}
	vars := x.written(l, []copyOf{c})
	body := func() {
		for _, bound := range l.Bounds {
			if x.acrossLanes(bound) != 0 {
				inner[0].mask = x.and(inner[0].mask, x.laneTest(c.shifted(bound)))
			}
		}
		if inner[0].mask == c.mask {
			x.list(l.Body, inner)
			return
		}
		x.branch(x.some(inner[0].mask), vars, [2]func(){func() { x.list(l.Body, inner) }})
	}
	x.branch(x.compare(ir.SLE, first, last), vars, [2]func(){func() {
		x.repeat(l, Stage{Marks: nest.Plain}, first, last, vars, body)
	}})
}

func (x *emitter) together(l *nest.Loop, copies []copyOf, left span) {
	if l == x.resumed && x.isSearch {
		// The old loop runs the last trip, and so gives all results.
		left.last, left.most = x.plus(left.last, -1), left.most-1
	}
	left = x.align(l, copies, left)
	for _, stage := range Stages(x.Survey, l) {
		if trips := int64(stage.Trips()); left.most >= trips || stage.Masked && left.most > 0 {
			left = x.stage(l, stage, copies, left)
		}
	}
	if l == x.resumed {
		x.stoppedAt = left.first
	}
}

// stage writes a stage if there are trips enough for it, and returns those that it leaves.
func (x *emitter) stage(l *nest.Loop, stage Stage, copies []copyOf, all span) span {
	trips := int64(stage.Trips())
	latest := x.plus(all.last, 1-trips)
	if stage.Masked {
		latest = all.last
	}
	next := variable{scalar: &nest.Scalar{Type: x.i64}}
	x.variables[next] = all.first
	run := func() { x.variables[next] = x.run(l, stage, copies, all, latest) }
	isCapped := x.isCapped(l, stage, all)
	if all.isExact && !isCapped {
		run()
		return span{x.plus(all.first, all.most-all.most%trips), all.last, all.most % trips, true}
	}
	x.branch(x.compare(ir.SLE, all.first, latest), append(x.written(l, copies), next), [2]func(){run})
	if isCapped {
		return span{x.read(next), all.last, all.most, false}
	}
	return span{x.read(next), all.last, min(all.most, trips-1), false}
}

// run writes a stage that has at least one trip. It returns the counter's value after it.
func (x *emitter) run(l *nest.Loop, stage Stage, copies []copyOf, all span, latest ir.Value) ir.Value {
	if x.isCapped(l, stage, all) {
		latest = x.extreme(-1, latest, x.plus(all.first, maxNumbered))
	}
	turns := x.turns(l, stage, copies)
	inner := slices.Concat(turns...)
	if stage.Width > 1 {
		x.openLanes(l, stage, inner, all)
		defer x.closeLanes(inner)
	}
	body := func() {
		for _, turn := range turns {
			for i := range turn {
				if stage.Masked {
					turn[i].mask = x.lanes.mask
				}
			}
			x.list(l.Body, turn)
		}
	}
	if trips := int64(stage.Trips()); stage.Masked || all.most < 2*trips {
		x.numbers[l.Counter] = all.first
		body()
		x.forgetPlacesAlong(l)
		return x.plus(all.first, trips)
	}
	return x.repeat(l, stage, all.first, latest, x.written(l, inner), body)
}

// turns returns the copies of a stage's body: those that run together, for each that is unrolled.
func (x *emitter) turns(l *nest.Loop, stage Stage, outer []copyOf) [][]copyOf {
	turns := make([][]copyOf, stage.Unroll)
	for u := range turns {
		for i := range len(outer) * stage.Jam {
			// What the shorter side of a tile loads stays in registers while the longer side passes by.
			c, j := outer[i/stage.Jam], i%stage.Jam
			if stage.Jam > len(outer) {
				c, j = outer[i%len(outer)], i/len(outer)
			}
			turns[u] = append(turns[u], copyOf{&trip{c.trip, l, int64((u + j) * stage.Width)}, c.mask})
		}
	}
	return turns
}

// repeat writes a loop that runs at least once. It returns the counter's value after it.
func (x *emitter) repeat(l *nest.Loop, stage Stage, first, latest ir.Value, vars []variable, body func()) ir.Value {
	x.flush(nil)
	x.held = nil
	starts, preheader, header := x.readAll(vars), x.block(), x.newBlock("nest."+l.Label)
	x.here().Plain.Br(header)
	x.push(header, true)
	counter, phis := x.phi(x.i64), make([]*ir.Instr, len(vars))
	for i, v := range vars {
		phis[i] = x.phi(starts[i].Type())
		x.variables[v] = phis[i]
	}
	x.numbers[l.Counter] = counter
	if l.IsInnermost() {
		x.round = newRound(x.top())
	}
	body()
	if x.round != nil && x.block() == header && x.streamsMatter(l) {
		x.orderByStream()
	}
	relays := x.relays(l, stage.Trips(), first)
	next, exit := x.plus(counter, int64(stage.Trips())), x.newBlock("nest.done")
	x.here().Plain.CondBr(x.compare(ir.SLE, next, latest), header, exit).SetMetadata(ir.LoopIDKind, x.loopID(l, stage))
	ends, latch := append(x.readAll(vars), next), x.pop()
	starts = append(starts, first)
	for i, phi := range append(phis, counter) {
		phi.AddIncoming(starts[i], preheader)
		phi.AddIncoming(ends[i], latch)
	}
	x.held = nil
	x.enter(exit)
	for i, end := range ends {
		closed := x.phi(end.Type())
		closed.AddIncoming(end, latch)
		ends[i] = closed
	}
	relayed := make([]*ir.Instr, len(relays))
	for i, r := range relays {
		relayed[i] = ir.Before(header.First()).Phi(r.old.Type())
		relayed[i].AddIncoming(r.start, preheader)
		relayed[i].AddIncoming(r.next, latch)
	}
	for i, r := range relays {
		r.old.ReplaceAllUses(relayed[i])
	}
	x.setAll(vars, ends)
	return ends[len(vars)]
}
