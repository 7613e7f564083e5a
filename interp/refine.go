package interp

import (
	"fmt"
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// The methods here are those of an execution that follows the reference. It may
// give any value to what is poison or undefined there. Local objects lie at other
// addresses, so pointers to them count as equal, and their contents are compared.

func (m *machine) differ(format string, args ...any) {
	panic(stop{difference: fmt.Sprintf(format, args...)})
}

// isLocalAddress reports whether a number may point into a stack or heap object, alive or not.
func (m *machine) isLocalAddress(address uint64) bool {
	o := m.slotOf(address)
	return o != nil && !o.isShared()
}

func (m *machine) refines(t *ir.Type, old, now value) bool {
	switch {
	case hasElems(t):
		for i, elem := range old.elems() {
			if !m.refines(t.At(uint64(i)), elem, now.elems()[i]) {
				return false
			}
		}
		return true
	case old.poison:
		return true
	}
	width := m.width(t)
	fixed := old.mask(width).Not()
	switch {
	case fixed.IsZero():
		return true
	case now.poison || !now.mask(width).And(fixed).IsZero():
		return false
	case width == m.pointerWidth && m.follows.isLocalAddress(old.bits) && m.slotOf(now.bits) != nil:
		return true
	}
	return old.int(width).Xor(now.int(width)).And(fixed).IsZero()
}

func refinesCell(old, now cell) bool {
	switch {
	case old.state == poisoned || old.undef == 0xff:
		return true
	case old.state != now.state:
		return false
	}
	return (old.data^now.data|now.undef)&^old.undef == 0
}

// contents returns a copy of an object's bytes, with what has been chosen of an input filled in.
func (m *machine) contents(o *object, offset, size uint64) []cell {
	return o.settled(offset, slices.Clone(m.span(o, offset, size)))
}

func (o *object) settled(offset uint64, cells []cell) []cell {
	for i, c := range cells {
		if at := offset + uint64(i); isUnread(c) && at < uint64(len(o.initial)) {
			cells[i] = o.initial[at]
		}
	}
	return cells
}

// firstDifference returns the index of the first byte that does not refine the old one, or -1.
func (m *machine) firstDifference(old, now []cell) int {
	word, ptr := m.pointerWidth/8, m.module.Context().Ptr()
	size := min(len(old), len(now))
	for i := 0; i < size; i++ {
		if refinesCell(old[i], now[i]) {
			continue
		}
		start := max(0, i-word+1)
		for ; start <= i && start+word <= size; start++ {
			if was := m.decode(ptr, old[start:start+word]); was.defined() && m.follows.isLocalAddress(was.bits) {
				break
			}
		}
		if start > i || start+word > size {
			return i
		}
		i = start + word - 1
	}
	return -1
}

func (m *machine) compareCells(when string, address uint64, old, now []cell) {
	if i := m.firstDifference(old, now); i >= 0 {
		end := min(i+8, len(old), len(now))
		m.differ("%s, the bytes at %s were %s and are now %s",
			when, m.describeAddress(address+uint64(i)), describeCells(old[i:end]), describeCells(now[i:end]))
	}
}

// endlessEvents is how many effects are compared of a function that has no way to end.
const endlessEvents = 64

// addEvent adds an event to those of the reference.
func (m *machine) addEvent(e *event) {
	if m.isEndless && len(m.events) == endlessEvents {
		m.wasCutShort = true
		panic(stop{exited: true})
	}
	m.events = append(m.events, e)
}

// skipOptionalEvents passes the calls of the reference that may go, up to one that is like now, which may be nil.
func (m *machine) skipOptionalEvents(now *event) {
	refines := func(was, is observed) bool { return was.typ == is.typ && m.refines(was.typ, was.value, is.value) }
	for _, old := range m.follows.events[m.nextEvent:] {
		isLikeNow := old.isOptional && now != nil && old.name == now.name && slices.EqualFunc(old.args, now.args, refines)
		if !old.isOptional || isLikeNow {
			return
		}
		m.nextEvent++
	}
}

// follow checks an event against the reference's next, and returns that.
func (m *machine) follow(now *event) *event {
	m.skipOptionalEvents(now)
	if m.follows.wasCutShort && m.nextEvent == len(m.follows.events) {
		panic(stop{exited: true})
	}
	m.nextEvent++
	if m.nextEvent > len(m.follows.events) {
		m.differ("effect %d, %s, is new", m.nextEvent, now.name)
	}
	old := m.follows.events[m.nextEvent-1]
	if old.name != now.name || !slices.EqualFunc(old.args, now.args, func(a, b observed) bool { return a.typ == b.typ }) {
		m.differ("effect %d was %s and is now %s", m.nextEvent, old.name, now.name)
	}
	when := func() string { return fmt.Sprintf("at effect %d, %s", m.nextEvent, old.name) }
	for i, was := range old.args {
		is := now.args[i]
		if !m.refines(was.typ, was.value, is.value) {
			m.differ("%s, argument %d was %s and is now %s", when(), i+1, m.follows.describe(was.typ, was.value), m.describe(was.typ, is.value))
		}
		if m.firstDifference(was.pointee, is.pointee) >= 0 {
			m.compareCells(when(), is.value.bits, was.pointee, is.pointee)
		}
	}
	for _, s := range old.memory {
		was, is := s.object.settled(s.offset, s.cells), m.contents(s.object, s.offset, uint64(len(s.cells)))
		if m.firstDifference(was, is) >= 0 {
			m.compareCells(when(), s.object.base+s.offset, was, is)
		}
	}
	return old
}

// outcome is how an execution ended.
type outcome struct {
	how    string
	result value
	memory map[*object][]cell // of the shared objects written and not freed
}

const (
	returned = "returns"
	unwound  = "unwinds"
	exited   = "ends in a call that does not return"
)

// matchOutcome checks how the execution ended against the reference.
func (m *machine) matchOutcome(t *ir.Type, old, now outcome) {
	m.skipOptionalEvents(nil)
	if m.nextEvent < len(m.follows.events) {
		m.differ("effect %d, %s, is missing", m.nextEvent+1, m.follows.events[m.nextEvent].name)
	}
	if old.how != now.how {
		m.differ("the old function %s, and the new one %s", old.how, now.how)
	}
	if old.how == exited {
		return
	}
	heap := heapPairs{seen: map[*object]bool{}}
	if old.how == returned && !t.IsVoid() {
		if !m.refines(t, old.result, now.result) {
			m.differ("the result was %s and is now %s", m.follows.describe(t, old.result), m.describe(t, now.result))
		}
		m.pairHeap(&heap, old.result, now.result)
	}
	for _, o := range slices.Concat(m.follows.written, m.written) {
		was, kept := old.memory[o]
		isDead := o.isUnpublished || o.deadOnUnwind && old.how == unwound || o.deadOnReturn && old.how == returned
		if isDead || o.freed || kept && was == nil {
			continue
		}
		is := m.contents(o, 0, uint64(max(len(was), len(o.cells))))
		was = o.settled(0, append(slices.Clip(was), m.pristine(o, len(is))[len(was):]...))
		m.compareCells("at the end", o.base, was, is)
		m.pairHeapIn(&heap, was, is)
	}
	for i := 0; i < len(heap.pairs); i++ {
		a, b := heap.pairs[i][0], heap.pairs[i][1]
		size := min(a.size, b.size, uint64(max(len(a.cells), len(b.cells))))
		was, is := m.follows.span(a, 0, size), m.span(b, 0, size)
		m.compareCells("at the end", b.base, was, is)
		m.pairHeapIn(&heap, was, is)
	}
}

// pristine returns the first bytes of a shared object as they are before any execution.
func (m *machine) pristine(o *object, size int) []cell {
	fresh := *o
	m.reset(&fresh)
	return m.span(&fresh, 0, uint64(size))
}

// heapPairs are the heap objects that outlive both executions, old and new.
type heapPairs struct {
	pairs [][2]*object
	seen  map[*object]bool
}

func (m *machine) pairHeap(heap *heapPairs, old, now value) {
	a, b := m.follows.objectAt(old.bits), m.objectAt(now.bits)
	if a != nil && b != nil && a.kind == onHeap && b.kind == onHeap && !a.freed && !b.freed && !heap.seen[a] {
		heap.seen[a], heap.pairs = true, append(heap.pairs, [2]*object{a, b})
	}
}

func (m *machine) pairHeapIn(heap *heapPairs, old, now []cell) {
	word, ptr := m.pointerWidth/8, m.module.Context().Ptr()
	for at := 0; len(m.locals) > 0 && at+word <= len(old); at += word {
		if old[at+word/2].data != 0 || old[at+word/2-1].data != 0 {
			m.pairHeap(heap, m.decode(ptr, old[at:at+word]), m.decode(ptr, now[at:at+word]))
		}
	}
}
