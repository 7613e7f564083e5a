package scev

import (
	"math/bits"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
)

// Each answer is remembered with the loops that it was read from, directly or through other answers. To
// forget a loop is to note the time; an answer is checked when it is next asked for.

// readSet has two bits for a loop: one for its own instructions, and one for how it runs, which its subloops
// have a part in. Loops take turns at the bits, so a set may stand for more loops than were read.
type readSet uint64

const readSetLoops = 32

// origin says what an answer was read from, and when. The zero value belongs to no answer.
type origin struct {
	reads  readSet
	madeAt uint32
}

// memory is all that an Info remembers.
type memory struct {
	values valueTable
	states map[*loopinfo.Loop]*loopState

	reading     readSet // by the answer that is being worked out
	forgets     uint32
	forgottenAt *[2 * readSetLoops]uint32
}

// loopState is what is remembered about one loop.
type loopState struct {
	instrsBit, runsBit readSet

	isLarge   bool
	counting  bool
	exits     []exitCount
	total     Count
	guards    *guards // on entry
	inside    *guards // those, and what holds in each iteration
	behaviour behaviour

	countsOrigin, guardsOrigin, insideOrigin, behaviourOrigin origin
}

// Forget drops all that is remembered, in constant time. Call it after changing or erasing an
// instruction or an edge, once dominators and loops are up to date. Adding instructions needs no call.
func (s *Info) Forget() { s.memory = memory{values: s.values.emptied()} }

// ForgetLoop is [Info.Forget] for a change within l, its subloops or the phis of its exits. It drops what was
// derived from those, wherever that is, and keeps the rest. Where the change deletes a loop or moves it
// in the nest, call it first, and ask nothing until the change is done.
func (s *Info) ForgetLoop(l *loopinfo.Loop) {
	if s.states == nil {
		return
	}
	if l.Depth() > readSetLoops || l.NestsDeeperThan(readSetLoops) {
		s.Forget()
		return
	}
	var changed readSet
	for _, inner := range l.Preorder() {
		if state := s.states[inner]; state != nil {
			changed |= state.instrsBit | state.runsBit
		}
	}
	for outer := l.Parent(); outer != nil; outer = outer.Parent() {
		if state := s.states[outer]; state != nil {
			changed |= state.runsBit
		}
	}
	if s.forgottenAt == nil {
		s.forgottenAt = new([2 * readSetLoops]uint32)
	}
	s.forgets++
	for ; changed != 0; changed &= changed - 1 {
		s.forgottenAt[bits.TrailingZeros64(uint64(changed))] = s.forgets
	}
}

func (s *Info) state(l *loopinfo.Loop) *loopState {
	state := s.states[l]
	if state == nil {
		if s.states == nil {
			s.states = make(map[*loopinfo.Loop]*loopState)
		}
		bit := readSet(1) << (2 * (len(s.states) % readSetLoops))
		state = &loopState{instrsBit: bit, runsBit: bit << 1}
		s.states[l] = state
	}
	return state
}

// read notes that the current answer depends on the instructions of a block.
func (s *Info) read(b *ir.Block) {
	if l := s.loops.LoopOf(b); l != nil {
		s.reading |= s.state(l).instrsBit
	}
}

// isCurrent reports whether there is an answer, and nothing that it was read from has changed.
func (s *Info) isCurrent(o origin) bool {
	if o.madeAt == 0 || o.madeAt > s.forgets {
		return o.madeAt != 0
	}
	for reads := o.reads; reads != 0; reads &= reads - 1 {
		if s.forgottenAt[bits.TrailingZeros64(uint64(reads))] >= o.madeAt {
			return false
		}
	}
	return true
}

// recall is isCurrent for an answer that the current one is about to use.
func (s *Info) recall(o origin) bool {
	current := s.isCurrent(o)
	if current {
		s.reading |= o.reads
	}
	return current
}

// begin starts an answer. Its result goes to end.
func (s *Info) begin(reads readSet) (outer readSet) {
	outer, s.reading = s.reading, reads
	return outer
}

// soFar returns the origin of the current answer.
func (s *Info) soFar() origin { return origin{s.reading, s.forgets + 1} }

func (s *Info) end(outer readSet) origin {
	o := s.soFar()
	s.reading |= outer
	return o
}

func (s *Info) remember(v ir.Value, e *Expr, o origin) {
	s.values.set(v, knownValue{e, o})
	if s.openPhis > 0 && e.varies {
		s.provisional = append(s.provisional, v)
	}
}
