package plan

import (
	"math"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/lower"
)

// A price is the cycles that a nest takes at a typical size, and the instructions that it has.
// waiting is the cycles that the caches are busy, and working those that the core is.
type price struct{ cycles, size, waiting, working float64 }

// value weighs time against size.
func (p price) value() float64 { return p.cycles*(1+p.size/20000) + p.size/8 }

// A stage is a [lower.Stage].
type stage = lower.Stage

// A setting holds the stage that each loop of a path is in.
type setting struct {
	lanes laneChoice
	// copies is by depth.
	copies [maxDepth]float64
}

const maxDepth = 16

// times returns how many copies there are of what changes along some loops.
func (s *setting) times(varies set) float64 {
	times := 1.0
	for depth := 0; varies != 0; depth, varies = depth+1, varies>>1 {
		if varies&1 != 0 {
			times *= s.copies[depth]
		}
	}
	return times
}

// price returns that of the nest under the marks that its loops have now.
func (m *model) price() price {
	var all price
	for _, l := range m.loops {
		if l.slowness = 1; l.isLeaf() {
			l.slowness = m.slowness(l)
			l.evictions = m.evictions(l) * float64(l.marks.Copies())
		}
	}
	for _, l := range m.root.inner {
		p := m.compute(l, setting{})
		waiting := m.memoryCycles(l)
		all.cycles += m.scale * l.share * (max(p.cycles, waiting) + min(p.cycles, waiting)/3)
		all.size += p.size
		all.waiting += m.scale * l.share * waiting
		all.working += m.scale * l.share * p.cycles
	}
	return all
}

// appendStages appends those that a loop has under its marks.
func (m *model) appendStages(stages []stage, l *loop) []stage {
	tail, ok := l.tails[l.marks.Width]
	if !ok {
		written := l.Marks
		l.Marks = nest.Marks{Width: l.marks.Width, Jam: 1, Unroll: 1}
		tail = lower.Stages(m.Survey, l.Loop)
		if l.Loop == lower.Resumed(m.Nest) {
			tail = append(tail, stage{Marks: nest.Plain})
		}
		l.Marks, l.tails[l.marks.Width] = written, tail
	}
	if l.marks.Copies() > 1 {
		stages = append(stages, stage{Marks: l.marks})
	}
	return append(stages, tail...)
}

const (
	// entering is the cycles that it takes to start a loop and to leave it.
	entering = 6
	// shortTrips is the trips by which left-over ones are weighed, since real loops are often shorter than the guess.
	shortTrips = 200
	// longer is the factor on the trips of a lone reduction. Few accumulators save a short run some cycles, but cost a long one a third.
	longer = 4
	// looping is the cycles that a round loses at its branch.
	looping = 0.4
)

// compute prices one run of a loop as if all memory were near.
func (m *model) compute(l *loop, outer setting) (all price) {
	trips := l.trips
	if !l.isExact && len(m.loops) > 1 {
		trips = min(trips, shortTrips)
	} else if !l.isExact && trips > shortTrips && slices.ContainsFunc(l.carries, func(c *nest.Carry) bool { return c.Role == nest.Reduced }) {
		trips *= longer
	}
	left := trips
	for _, s := range m.appendStages(make([]stage, 0, 4), l) {
		step := float64(s.Trips())
		rounds := math.Floor(left / step)
		switch {
		case s.Masked:
			rounds = min(left, 1)
		case step == 1:
			rounds = left
		case !l.isExact && left >= step:
			rounds = (left - (step-1)/2) / step
		case !l.isExact: // the trips are an average, so some runs still have enough
			rounds = left * left / (2 * step * step)
		}
		if left = max(left-rounds*step, 0); rounds == 0 && !l.isStrip {
			continue
		}
		inner := outer
		inner.copies[len(l.path)-1] = float64(s.Copies())
		if s.Width > 1 {
			inner.lanes = laneChoice{l.bit(), s.Width}
		}
		body := m.body(l, s, inner)
		all.cycles += (rounds*body.cycles + min(rounds, 1)*m.overhead(l, s, &outer)) * l.trips / trips
		all.size += body.size + entering
	}
	return all
}

// overhead returns the cycles of a stage outside its trips.
func (m *model) overhead(l *loop, s stage, outer *setting) float64 {
	cycles := float64(entering)
	if s.Width == 1 {
		return cycles
	}
	for _, c := range l.carries {
		if c.Role == nest.Reduced || c.Role == nest.Chosen {
			reduce := m.machine.ReduceCost(ir.OpAdd, m.Nest.Func.Context().Int(32), s.Width)
			jammed := outer.times(l.bit() - 1) // their reductions overlap
			cycles += reduce.Latency + (jammed-1)*reduce.Uops + jammed*float64(s.Copies())
		}
	}
	return cycles
}

// body prices one round of a stage.
func (m *model) body(l *loop, s stage, own setting) (all price) {
	var w work
	in := &own
	tallies := m.talliesOf(l, in.lanes)
	for i := range tallies {
		w.add(&tallies[i].work, in.times(tallies[i].varies))
	}
	w.spend(m.addCost, 2)
	if l.isLeaf() {
		m.spill(l, tallies, in, &w)
		w.stalls += l.evictions * in.times(l.bit()<<1-1) / l.copies()
	}
	all = price{cycles: max(w.cycles(m.machine), 1) + looping, size: w.size}
	// Rounds overlap only as far as the processor looks ahead for instructions that are ready.
	for _, c := range l.updates {
		all.cycles = max(all.cycles, c.latency*in.times(c.shared)*min(3*w.uops/float64(m.machine.Window), 1))
	}
	if waiting := m.latency(l, s, in); waiting > 0 {
		all.cycles = max(all.cycles, waiting) + min(all.cycles, waiting)/8
	}
	for _, inner := range l.inner {
		p := m.compute(inner, own)
		all.cycles, all.size = all.cycles+inner.share*p.cycles, all.size+p.size
		if ragged := m.ragged(inner, in); ragged > 0 {
			alone := setting{lanes: in.lanes}
			for depth := range alone.copies {
				alone.copies[depth] = 1
			}
			trip := m.body(inner, stage{Marks: nest.Plain}, alone)
			copies := in.times(inner.bit() - 1)
			all.cycles, all.size = all.cycles+copies*(entering+ragged*trip.cycles), all.size+copies*(trip.size+entering)
		}
	}
	return all
}

// ragged returns how many trips of a loop each copy runs alone, as its bounds differ from the others'.
func (m *model) ragged(l *loop, in *setting) (trips float64) {
	for depth, outer := range l.parent.path {
		together := in.copies[depth]
		if outer.bit() == in.lanes.along {
			together *= float64(in.lanes.width)
		}
		for _, bound := range l.Bounds {
			trips += math.Abs(float64(bound.Slope(outer.Counter))) * (together - 1) / 2
		}
	}
	return min(trips, l.trips)
}

// latency returns the cycles that a round takes for its longest chain.
func (m *model) latency(l *loop, s stage, in *setting) (longest float64) {
	for _, c := range l.chains {
		links := float64(s.Trips()) * in.times(c.shared)
		if c.scalar == nil {
			longest = max(longest, c.throughMemory(s)*links)
			continue
		}
		if carry := nest.CarryOf(l.carries, c.scalar); carry != nil && s.Width > 1 {
			if carry.Role != nest.Serial {
				links = 1.5
			}
		} else if c.shared&in.lanes.along != 0 {
			links = float64(s.Trips())
		}
		longest = max(longest, c.latency*links)
	}
	return longest
}

// copies returns how many of its body there are in the widest stages.
func (l *loop) copies() float64 {
	copies := 1
	for _, outer := range l.path {
		copies *= outer.marks.Copies()
	}
	return float64(copies)
}

func temporaries(ops []op) float64 {
	operations := 0
	for _, o := range ops {
		if o.expr != nil && o.expr.Kind == nest.Apply && !o.expr.Is(ir.OpFNeg) {
			operations++
		}
	}
	return float64(min(operations, 2))
}

// spill adds the loads and stores of the values that find no register.
func (m *model) spill(l *loop, tallies []tally, in *setting, w *work) {
	var kept, invariants, pointers float64
	for _, c := range l.chains {
		if c.scalar == nil {
			continue
		}
		varies, lanes := c.varies, 1
		if (varies|c.shared)&in.lanes.along != 0 {
			lanes = in.lanes.width
		}
		if in.lanes.along != l.bit() {
			varies &^= l.bit()
		}
		if registers := m.registers(c.scalar.Type, lanes); registers > 0 {
			kept += registers * in.times(varies|c.shared&in.lanes.along)
		} else {
			pointers += in.times(varies)
		}
	}
	// What the copies share is held while the loop with most copies passes by.
	longest := set(1) << slices.Index(in.copies[:], slices.Max(in.copies[:len(l.path)]))
	for i := range tallies {
		t := &tallies[i]
		if t.varies&longest == 0 && in.times(longest) > 1 {
			kept += t.loads * in.times(t.varies)
		}
		invariants += t.invariants * in.times(t.varies)
		pointers += t.pointers * in.times(t.apart)
	}
	free := float64(m.machine.VectorRegisters) - l.temporaries
	spilled := max(kept-free, 0)
	homeless := max(invariants-max(free-kept, 0), 0)
	reloaded := 3*spilled + homeless + max(pointers-float64(m.machine.ScalarRegisters-3), 0)
	w.spend(m.loadCost, reloaded)
	w.spend(m.storeCost, 3*spilled)
	w.stalls += spilled + homeless/4
	// Each is spread over a vector ahead of the loop, and some are stored.
	w.stalls += (invariants + homeless) * in.copies[len(l.path)-1] * float64(max(in.lanes.width, 1)) / max(l.trips, 32) / 2
}
