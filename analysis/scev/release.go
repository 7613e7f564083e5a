package scev

import "sync"

// Formulas are allocated in slabs, of which a few megabytes are used again.
const slabSize, maxSpareSlabs = 32, 1024

// storage is the memory that an [Info] hands on to the next.
type storage struct {
	slabs     []*[slabSize]Expr
	usedSlabs int
	recent    *recentRanges
	places    uint32 // the last number that recent has seen
}

var spareInfos = sync.Pool{New: func() any { return new(Info) }}

// release lets the next analysis take over the memory of s. Neither s nor its formulas may be used afterwards.
func (s *Info) release() {
	for _, slab := range s.slabs[:s.usedSlabs] {
		clear(slab[:])
	}
	s.usedSlabs = 0
	*s = Info{storage: s.storage, memory: memory{values: s.values.emptied()}}
	spareInfos.Put(s)
}

// nextSlab returns zeroed formulas.
func (s *storage) nextSlab() []Expr {
	if s.usedSlabs == maxSpareSlabs {
		return make([]Expr, slabSize)
	}
	if s.usedSlabs == len(s.slabs) {
		s.slabs = append(s.slabs, new([slabSize]Expr))
	}
	s.usedSlabs++
	return s.slabs[s.usedSlabs-1][:]
}
