package scev

import (
	"github.com/loopopt/loopopt/internal/grow"
	"github.com/loopopt/loopopt/ir"
)

type knownValue struct {
	expr *Expr
	origin
}

// valueTable holds what is known of values. Neighbours in a function are neighbours in memory, and its size
// follows its entries, not the function. The zero value is empty.
type valueTable struct {
	pages  map[int32]int32 // from an ID, divided by pageSize, to the start of its page in cells
	cells  []knownValue
	shared map[ir.Value]knownValue
}

const pageSize = 8

func (t *valueTable) get(v ir.Value) knownValue {
	id := ir.ValueID(v)
	if id < 0 {
		return t.shared[v]
	}
	if start, ok := t.pages[int32(id/pageSize)]; ok {
		return t.cells[int(start)+id%pageSize]
	}
	return knownValue{}
}

func (t *valueTable) set(v ir.Value, known knownValue) {
	id := ir.ValueID(v)
	if id < 0 {
		if t.shared == nil {
			t.shared = map[ir.Value]knownValue{}
		}
		t.shared[v] = known
		return
	}
	start, ok := t.pages[int32(id/pageSize)]
	if !ok {
		if t.pages == nil {
			t.pages = map[int32]int32{}
		}
		start = int32(len(t.cells))
		t.pages[int32(id/pageSize)], t.cells = start, grow.Zeros(t.cells, pageSize)
	}
	t.cells[int(start)+id%pageSize] = known
}

// emptied returns an empty table, with the memory of t.
func (t *valueTable) emptied() valueTable {
	const mostCleared = 448 // clearing costs the greatest size that a map has had
	if len(t.pages) > mostCleared {
		t.pages = nil
	}
	clear(t.pages)
	clear(t.cells)
	return valueTable{pages: t.pages, cells: t.cells[:0]}
}
