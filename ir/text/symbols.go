package text

import (
	"hash/maphash"
	"strconv"

	"github.com/loopopt/loopopt/internal/grow"
)

// symbol is a name, or a number if the name is empty.
type symbol struct {
	name string
	id   uint32
}

// nextNumber is the id of a symbol written without a name or a number.
const nextNumber = 1<<32 - 1

func (s symbol) String() string {
	if s.name != "" {
		return clip(s.name)
	}
	return strconv.FormatUint(uint64(s.id), 10)
}

// symbol returns what the current local, global or label token spells.
func (l *lexer) symbol() symbol {
	switch {
	case l.tok == tokLocalID || l.tok == tokGlobalID || l.tok == tokLabelID:
		return symbol{id: uint32(l.num)}
	case l.text == "":
		return symbol{id: nextNumber}
	}
	return symbol{name: l.text}
}

// number gives an unnamed symbol its number. Numbers may be skipped but must ascend.
func (l *lexer) number(s symbol, next *uint32, pos int, sigil string) symbol {
	switch {
	case s.name != "":
		return s
	case s.id == nextNumber:
		s.id = *next
	case s.id < *next:
		l.failAt(pos, "value expected to be numbered '%s%d' or greater", sigil, *next)
	}
	if *next = s.id + 1; *next == 0 {
		l.failAt(pos, "invalid value number (too large)")
	}
	return s
}

// numbered maps numbers to values. Those below denseLimit index a slice, so that a
// few huge numbers cost nothing.
type numbered[T any] struct {
	dense      []T
	sparse     map[uint32]T
	denseLimit int
}

func (n *numbered[T]) get(id uint32) T {
	if uint(id) < uint(len(n.dense)) {
		return n.dense[id]
	}
	return n.sparse[id]
}

func (n *numbered[T]) set(id uint32, value T) {
	if uint(id) >= uint(n.denseLimit) {
		if n.sparse == nil {
			n.sparse = map[uint32]T{}
		}
		n.sparse[id] = value
		return
	}
	for int(id) >= len(n.dense) {
		var zero T
		n.dense = append(n.dense, zero)
	}
	n.dense[id] = value
}

func (n *numbered[T]) reset(denseLimit int) {
	n.dense, n.sparse, n.denseLimit = n.dense[:0], nil, denseLimit
}

var hashSeed = maphash.MakeSeed()

// nameTable maps names to values. Unlike a map it is emptied in constant time and keeps its memory.
type nameTable[T any] struct {
	slots   []uint64 // the upper half of a hash, and an index into entries plus one
	entries []nameEntry[T]
}

type nameEntry[T any] struct {
	name  string
	value T
}

const minNameSlots = 64

// entry returns the value for a name, which is zero if new. The pointer is good until the next call.
func (t *nameTable[T]) entry(name string) *T {
	if 2*len(t.entries) >= len(t.slots) {
		t.grow()
	}
	hash, mask := maphash.String(hashSeed, name)>>32, uint64(len(t.slots)-1)
	for i := hash & mask; ; i = (i + 1) & mask {
		slot := t.slots[i]
		if slot == 0 {
			t.entries = grow.Append(t.entries, nameEntry[T]{name: name})
			t.slots[i] = hash<<32 | uint64(len(t.entries))
			return &t.entries[len(t.entries)-1].value
		}
		if slot>>32 == hash {
			if e := &t.entries[uint32(slot)-1]; e.name == name {
				return &e.value
			}
		}
	}
}

func (t *nameTable[T]) grow() {
	old := t.slots
	t.slots = make([]uint64, max(minNameSlots, 4*len(old)))
	mask := uint64(len(t.slots) - 1)
	for _, slot := range old {
		if slot != 0 {
			i := slot >> 32 & mask
			for t.slots[i] != 0 {
				i = (i + 1) & mask
			}
			t.slots[i] = slot
		}
	}
}

func (t *nameTable[T]) reset() {
	if len(t.entries) > 0 {
		t.slots = t.slots[:min(len(t.slots), 4*minNameSlots)]
		clear(t.slots)
		t.entries = t.entries[:0]
	}
}
