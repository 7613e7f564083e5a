package ir

import (
	"sync"
	"sync/atomic"

	"github.com/loopopt/loopopt/internal/grow"
)

// Arena is memory that a reader or the pass manager lends to the functions that one goroutine works on,
// so that small functions share large allocations. Passes have no need of it. The zero value is ready.
type Arena struct {
	slabs
	made      int
	borrowers []*Function
	erased    []*Instr
	spare     [spareKinds]*Instr // linked by next
}

// Lend lets f allocate from the arena. Until Release, no other goroutine may change f.
func (a *Arena) Lend(f *Function) {
	size := min(a.made, 1536)
	a.instrs.refill(size)
	a.uses.refill(2 * size)
	a.blocks.refill(size / 3)
	a.notes.refill(size / 2)
	a.attachments.refill(size / 2)
	f.arena, a.borrowers = a, append(a.borrowers, f)
}

// Release ends the loans. With reuse, the caller vouches that nothing points any more to the instructions
// erased meanwhile; if the module has been told to [Module.ReuseErased], they become new ones.
func (a *Arena) Release(reuse bool) {
	if reuse && len(a.erased) > 0 {
		a.borrowers[0].module.spares.add(a.erased)
	}
	for _, f := range a.borrowers {
		f.arena = nil
	}
	a.borrowers, a.erased = a.borrowers[:0], a.erased[:0]
}

// ReuseErased lowers the module's need for memory, at a price: once the pass manager is done with a function,
// a pointer to an instruction erased from it may come to point to a new one.
func (m *Module) ReuseErased() { m.spares = new(spares) }

// ReusesErased reports whether [Module.ReuseErased] has been called.
func (m *Module) ReusesErased() bool { return m.spares != nil }

// spareKinds is the number of lists of spare instructions. The index is their room for operands.
const spareKinds = 8

// spares holds lists of erased instructions, which any arena may take.
type spares struct {
	mu    sync.Mutex
	lists [spareKinds][]*Instr
	kinds atomic.Uint32 // a bit for each kind that has a list
}

func (s *spares) add(erased []*Instr) {
	const longest = 256 // so that all workers get some
	for len(erased) > 0 {
		var lists [spareKinds]*Instr
		from := max(0, len(erased)-longest)
		for i := len(erased) - 1; i >= from; i-- {
			// It may have been erased twice or put back, or still be in use, which the verifier will report.
			if in := erased[i]; in.fn != nil && in.block == nil && in.uses == nil && in.size == 0 {
				kind := min(in.room.slots(), spareKinds-1)
				if in.notes != nil {
					*in.notes = notes{}
				}
				*in = Instr{local: local{notes: in.notes}, slots: in.slots, room: in.room, next: lists[kind]}
				lists[kind] = in
			}
		}
		erased = erased[:from]
		s.mu.Lock()
		for kind, list := range lists {
			if list != nil {
				s.lists[kind] = append(s.lists[kind], list)
				s.kinds.Or(1 << kind)
			}
		}
		s.mu.Unlock()
	}
}

func (s *spares) take(kind int) (list *Instr) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if last := len(s.lists[kind]) - 1; last >= 0 {
		if list, s.lists[kind] = s.lists[kind][last], s.lists[kind][:last]; last == 0 {
			s.kinds.And(^uint32(1 << kind))
		}
	}
	return list
}

// reuse returns a spare instruction, with room for the operands if there is one, or nil.
func (a *Arena) reuse(s *spares, operands int) *Instr {
	const mask = spareKinds - 1
	for step := range spareKinds {
		kind := (min(operands, mask) + step) & mask
		if a.spare[kind] == nil && s.kinds.Load()&(1<<kind) != 0 {
			a.spare[kind] = s.take(kind)
		}
		if in := a.spare[kind]; in != nil {
			a.spare[kind], in.next = in.next, nil
			return in
		}
	}
	return nil
}

// memory returns the slabs that f allocates from.
func (f *Function) memory() *slabs {
	if f.arena != nil {
		return &f.arena.slabs
	}
	if f.slabs == nil {
		f.slabs = new(slabs)
	}
	return f.slabs
}

// blankInstr returns a zeroed instruction with that many empty operands.
func (f *Function) blankInstr(operands int) (in *Instr) {
	if a := f.arena; a != nil {
		if s := f.module.spares; s != nil {
			in = a.reuse(s, operands)
		}
		a.made++
	}
	memory := f.memory()
	if in == nil {
		in = &memory.instrs.take(1, int(f.valueCount))[0]
	}
	if operands > in.room.slots() {
		in.holdOperands(memory.uses.take(operands, 2*int(f.valueCount)))
	}
	in.size = uint32(operands)
	return in
}

func (f *Function) newNotes() *notes { return &f.memory().notes.take(1, int(f.valueCount))[0] }

// discard notes an instruction that has been erased.
func (f *Function) discard(in *Instr) {
	if f.arena != nil && f.module.spares != nil {
		f.arena.erased = grow.Append(f.arena.erased, in)
	}
}

// Reserve makes room for that many more blocks, instructions and operands. It only saves time.
func (f *Function) Reserve(blocks, instrs, operands int) {
	if f.arena == nil {
		memory := f.memory()
		memory.blocks.reserve(blocks)
		memory.instrs.reserve(instrs)
		memory.uses.reserve(operands)
	}
}

// Reserve makes room in an empty module for about that many globals, comdats and pieces of metadata.
// It only saves time.
func (m *Module) Reserve(globals, comdats, metadata int) {
	if len(m.comdats) == 0 {
		m.comdats = make(map[string]*Comdat, comdats)
	}
	m.symbols.Reserve(globals)
	m.metadata.Reserve(metadata)
}
