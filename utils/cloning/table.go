package cloning

import "github.com/loopopt/loopopt/internal/grow"

// table is a hash table that is emptied at the cost of what it
// holds rather than of its greatest size so far.
type table[K, V comparable] struct {
	entries []tableEntry[K, V]
	slots   []uint32 // indices into entries, plus one; a power of two of them
}

type tableEntry[K, V comparable] struct {
	key        K
	value      V
	hash, slot uint32
}

func spread(key uint64) uint32 { return uint32(key * 0x9e3779b97f4a7c15 >> 32) }

func (t *table[K, V]) get(key K, hash uint32) (value V, ok bool) {
	if len(t.entries) == 0 {
		return value, false
	}
	if at := t.slots[t.find(key, hash)]; at != 0 {
		return t.entries[at-1].value, true
	}
	return value, false
}

// find returns the slot that holds key, or else the empty one where it belongs.
func (t *table[K, V]) find(key K, hash uint32) uint32 {
	mask := uint32(len(t.slots) - 1)
	for slot := hash & mask; ; slot = (slot + 1) & mask {
		at := t.slots[slot]
		if at == 0 || t.entries[at-1].hash == hash && t.entries[at-1].key == key {
			return slot
		}
	}
}

func (t *table[K, V]) set(key K, hash uint32, value V) {
	if 2*len(t.entries) >= len(t.slots) {
		t.grow()
	}
	slot := t.find(key, hash)
	if at := t.slots[slot]; at != 0 {
		t.entries[at-1].value = value
		return
	}
	t.entries = grow.Append(t.entries, tableEntry[K, V]{key, value, hash, slot})
	t.slots[slot] = uint32(len(t.entries))
}

func (t *table[K, V]) grow() {
	t.slots = make([]uint32, max(32, 2*len(t.slots)))
	for i := range t.entries {
		e := &t.entries[i]
		e.slot = t.find(e.key, e.hash)
		t.slots[e.slot] = uint32(i + 1)
	}
}

func (t *table[K, V]) reset() {
	for i := range t.entries {
		t.slots[t.entries[i].slot] = 0
	}
	clear(t.entries)
	t.entries = t.entries[:0]
}
