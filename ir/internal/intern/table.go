// Package intern keeps one copy of each immutable value, for all goroutines.
package intern

import (
	"hash/maphash"
	"math/bits"
	"sync"
	"sync/atomic"
)

const shardBits = 5

// Table is a hash set of pointers. Finding an entry takes no lock. The zero
// value is empty and ready.
type Table[T any] struct {
	shards [1 << shardBits]shard[T]
}

type shard[T any] struct {
	store atomic.Pointer[store[T]]
	_     [56]byte // keeps writers off the readers' cache line
	mu    sync.Mutex
	used  int
	_     [48]byte
}

// store lists entries in the order of arrival, so that only its small slots are touched at random.
// They are open-addressed. A slot holds an entry's position plus one in the bits that index slots,
// and the entry's hash in the others. An entry is written before its slot.
type store[T any] struct {
	slots   []atomic.Uint32
	hashes  []uint32
	entries []*T
}

// Find returns the entry with this hash that equal accepts, or nil.
func (t *Table[T]) Find(hash Hash, equal func(*T) bool) *T {
	return t.shards[hash>>(64-shardBits)].store.Load().find(uint32(hash), equal)
}

// Intern returns the entry with this hash that equal accepts, and adds the
// result of create if there is none. create must not use the table.
func (t *Table[T]) Intern(hash Hash, equal func(*T) bool, create func() *T) *T {
	s, short := &t.shards[hash>>(64-shardBits)], uint32(hash)
	if found := s.store.Load().find(short, equal); found != nil {
		return found
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	room := s.store.Load()
	if found := room.find(short, equal); found != nil {
		return found
	}
	if room == nil || s.used == len(room.entries) {
		room = s.resize(max(4, 2*s.used))
	}
	entry := create()
	room.add(s.used, short, entry)
	s.used++
	return entry
}

// Reserve makes room for about n entries in all.
func (t *Table[T]) Reserve(n int) {
	share := n >> shardBits
	if share == 0 {
		return
	}
	for i := range t.shards {
		s := &t.shards[i]
		s.mu.Lock()
		if old := s.store.Load(); old == nil || share > len(old.entries) {
			s.resize(max(share+share/8, 2*s.used))
		}
		s.mu.Unlock()
	}
}

func (s *shard[T]) resize(entries int) *store[T] {
	old := s.store.Load()
	grown := &store[T]{make([]atomic.Uint32, 1<<bits.Len(uint(entries+entries/2))), make([]uint32, entries), make([]*T, entries)}
	for i := range s.used {
		grown.add(i, old.hashes[i], old.entries[i])
	}
	s.store.Store(grown)
	return grown
}

func (s *store[T]) find(hash uint32, equal func(*T) bool) *T {
	if s == nil {
		return nil
	}
	mask := uint32(len(s.slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		slot := s.slots[i].Load()
		if slot == 0 {
			return nil
		}
		if (slot^hash)&^mask == 0 && equal(s.entries[slot&mask-1]) {
			return s.entries[slot&mask-1]
		}
	}
}

func (s *store[T]) add(position int, hash uint32, entry *T) {
	mask := uint32(len(s.slots) - 1)
	i := hash & mask
	for s.slots[i].Load() != 0 {
		i = (i + 1) & mask
	}
	s.hashes[position], s.entries[position] = hash, entry
	s.slots[i].Store(hash&^mask | uint32(position+1))
}

// Hash accumulates the parts of a key. It differs from run to run.
type Hash uint64

var seed = maphash.MakeSeed()

// Word returns the hash with a number mixed in.
func (h Hash) Word(w uint64) Hash {
	hi, lo := bits.Mul64(uint64(h)^w^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
	return Hash((hi ^ lo) * 0xd6e8feb86659fd93)
}

// Text returns the hash with a string mixed in.
func (h Hash) Text(s string) Hash {
	if s == "" {
		return h
	}
	return h.Word(maphash.String(seed, s))
}
