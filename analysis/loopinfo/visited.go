package loopinfo

import (
	"sync"

	"github.com/loopopt/loopopt/internal/grow"
	"github.com/loopopt/loopopt/ir"
)

// visited is a set of blocks that is emptied in constant time. Queries borrow one, so that they cost
// what they touch and never write to the nest, which several workers may be reading.
type visited struct {
	stamps []uint32
	now    uint32
}

var visitedPool = sync.Pool{New: func() any { return new(visited) }}

func newVisited(f *ir.Function) *visited {
	v := visitedPool.Get().(*visited)
	if more := f.BlockIDLimit() - len(v.stamps); more > 0 {
		v.stamps = grow.Zeros(v.stamps, more)
	}
	if v.now++; v.now == 0 {
		clear(v.stamps)
		v.now = 1
	}
	return v
}

func (v *visited) release() { visitedPool.Put(v) }

func (v *visited) has(b *ir.Block) bool { return v.stamps[b.ID()] == v.now }

// add reports whether b is new to the set.
func (v *visited) add(b *ir.Block) bool {
	first := !v.has(b)
	v.stamps[b.ID()] = v.now
	return first
}
