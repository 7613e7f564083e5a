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
	slots atomic.Pointer[slots[T]]
	_     [56]byte // keeps writers off the readers' cache line
	mu    sync.Mutex
	used  int
	_     [48]byte
}

// slots is open-addressed. A hash is written before its entry is published.
type slots[T any] struct {
	hashes  []uint32
	entries []atomic.Pointer[T]
}

// Find returns the entry with this hash that equal accepts, or nil.
func (t *Table[T]) Find(hash Hash, equal func(*T) bool) *T {
	return t.shards[hash>>(64-shardBits)].slots.Load().find(uint32(hash), equal)
}

// Intern returns the entry with this hash that equal accepts, and adds the
// result of create if there is none. create must not use the table.
func (t *Table[T]) Intern(hash Hash, equal func(*T) bool, create func() *T) *T {
	s, short := &t.shards[hash>>(64-shardBits)], uint32(hash)
	if found := s.slots.Load().find(short, equal); found != nil {
		return found
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if found := s.slots.Load().find(short, equal); found != nil {
		return found
	}
	entry := create()
	s.reserve(1).add(short, entry)
	s.used++
	return entry
}

// Reserve makes room for n more entries.
func (t *Table[T]) Reserve(n int) {
	if n>>shardBits == 0 {
		return
	}
	for i := range t.shards {
		s := &t.shards[i]
		s.mu.Lock()
		s.reserve(n >> shardBits)
		s.mu.Unlock()
	}
}

func (s *shard[T]) reserve(n int) *slots[T] {
	old, need := s.slots.Load(), (s.used+n)*4/3+1
	if old != nil && need < len(old.entries) {
		return old
	}
	size := max(8, 1<<bits.Len(uint(need)))
	grown := &slots[T]{make([]uint32, size), make([]atomic.Pointer[T], size)}
	if old != nil {
		for i := range old.entries {
			if entry := old.entries[i].Load(); entry != nil {
				grown.add(old.hashes[i], entry)
			}
		}
	}
	s.slots.Store(grown)
	return grown
}

func (s *slots[T]) find(hash uint32, equal func(*T) bool) *T {
	if s == nil {
		return nil
	}
	mask := uint32(len(s.entries) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		if entry := s.entries[i].Load(); entry == nil || s.hashes[i] == hash && equal(entry) {
			return entry
		}
	}
}

func (s *slots[T]) add(hash uint32, entry *T) {
	mask := uint32(len(s.entries) - 1)
	i := hash & mask
	for s.entries[i].Load() != nil {
		i = (i + 1) & mask
	}
	s.hashes[i] = hash
	s.entries[i].Store(entry)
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
