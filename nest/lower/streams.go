package lower

import (
	"cmp"
	"slices"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/affine"
)

// This file puts a round of vector code in order. Its copies are written one after the other, but a core
// runs up to half as fast again if the accesses to a line follow each other.

// A stream is the copies of a load or a store along the vector loop.
type stream struct {
	cell    *nest.Access
	isStore bool
	// offset is that of the first copy.
	offset affine.Poly
}

// A touch is the place of a load or a store, and how many trips of the vector loop its copy lies beyond the first.
type touch struct {
	place
	shift int64
}

// streams is what a round notes of its accesses.
type streams struct {
	all []stream
	// starts gives the index of the stream that comes after an instruction.
	starts  map[*ir.Instr]int
	touches map[*ir.Instr]touch
	// shift is that of the copy at hand.
	shift int64
}

// joinStream says that an access comes next. The instructions up to the next access belong to its stream.
func (ev *evaluator) joinStream(cell *nest.Access, isStore bool) {
	r := ev.round
	if r == nil || ev.lanes == nil {
		return
	}
	r.shift = ev.in(ev.lanes.Loop).shift
	offset := advanced(ev.shifted(cell.Offset), ev.lanes.Loop, -r.shift)
	i := slices.IndexFunc(r.all, func(s stream) bool { return s.cell == cell && s.isStore == isStore && s.offset.Equal(offset) })
	if i < 0 {
		i, r.all = len(r.all), append(r.all, stream{cell, isStore, offset})
	}
	r.starts[ev.block().Last()] = i
}

func (x *emitter) noteTouch(in *ir.Instr, p place) {
	if x.round != nil {
		x.round.touches[in] = touch{p, x.round.shift}
	}
}

// streamsMatter reports whether the round of a loop has vectors that move along it, or stores some.
// A machine whose usual vector fills a line is better off with the copies as written.
func (x *emitter) streamsMatter(l *nest.Loop) bool {
	if x.lanes == nil || x.machine.VectorBits/8 >= x.machine.Caches.Line {
		return false
	}
	return x.lanes.Loop == l || slices.ContainsFunc(x.round.all, func(s stream) bool { return s.isStore })
}

// orderByStream reorders the block at hand, which is a whole round without its branch, as far as the
// dependences and the registers allow.
func (x *emitter) orderByStream() {
	written := slices.Collect(x.block().Instrs())
	ranks, due := map[*ir.Instr]int{}, 0
	var accesses []*ir.Instr
	for _, in := range written {
		rank := due
		for _, operand := range in.Operands() {
			if source, ok := operand.(*ir.Instr); ok {
				rank = max(rank, ranks[source])
			}
		}
		if in.MayReadMemory() || in.HasSideEffects() {
			for _, earlier := range accesses {
				if ranks[earlier] > rank && !x.mayPass(in, earlier) {
					rank = ranks[earlier]
				}
			}
			accesses = append(accesses, in)
		}
		ranks[in] = rank
		if next, ok := x.round.starts[in]; ok {
			due = (next + 1) * len(written)
		} else if in.Type().IsVector() {
			due++ // the back end moves a load to the operation that takes it
		}
	}
	ordered := slices.SortedStableFunc(slices.Values(written), func(a, b *ir.Instr) int { return cmp.Compare(ranks[a], ranks[b]) })
	if x.registersFor(ordered) < max(x.machine.VectorRegisters, x.registersFor(written)+1) {
		for _, in := range ordered {
			x.block().Append(in)
		}
	}
}

// mayPass reports whether an access may be made ahead of an earlier one.
func (x *emitter) mayPass(in, earlier *ir.Instr) bool {
	if !in.HasSideEffects() && !earlier.HasSideEffects() {
		return true
	}
	a, isKnown := x.round.touches[earlier]
	b, isKnownToo := x.round.touches[in]
	return isKnown && isKnownToo &&
		(!x.mayOverlap(a.place, b.place) || a.shift < b.shift && slices.Contains(x.distant, [2]*nest.Access{b.cell, a.cell}))
}

// registersFor returns the most vector registers that are in use at once, if a round's instructions have an order.
func (x *emitter) registersFor(instrs []*ir.Instr) (most int) {
	size := func(v ir.Value) int {
		if !v.Type().IsVector() && !v.Type().IsFloat() {
			return 0
		}
		return (int(x.f.Module().DataLayout().SizeInBits(v.Type()))-1)/max(x.machine.MaxVectorBits, 64) + 1
	}
	isLive, used := map[ir.Value]bool{}, 0
	use := func(v ir.Value) {
		if !isLive[v] {
			isLive[v], used = true, used+size(v)
		}
	}
	for _, value := range x.variables {
		if in, ok := value.(*ir.Instr); ok && in.Block() == x.block() {
			use(in)
		}
	}
	for _, in := range slices.Backward(instrs) {
		if isLive[in] {
			used -= size(in)
		}
		for _, operand := range in.Operands() {
			use(operand)
		}
		most = max(most, used)
	}
	return most
}
