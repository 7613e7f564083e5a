package cfgedit

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// blockSet is an ordered set that makes a map only when it grows large.
type blockSet struct {
	list  []*ir.Block
	index map[*ir.Block]int
}

const smallSet = 12

// find returns the position of b in the list, or -1.
func (s *blockSet) find(b *ir.Block) int {
	if s.index == nil {
		return slices.Index(s.list, b)
	}
	return s.index[b] - 1
}

// add reports whether b is new to the set.
func (s *blockSet) add(b *ir.Block) bool {
	if s.find(b) >= 0 {
		return false
	}
	s.list = append(s.list, b)
	if s.index == nil && len(s.list) > smallSet {
		s.index = make(map[*ir.Block]int)
	}
	for s.index != nil && len(s.index) < len(s.list) {
		at := len(s.index)
		s.index[s.list[at]] = at + 1
	}
	return true
}
