package constprop

import (
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/internal/grow"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// Facts holds what is true of a function whenever it runs. A fact holds unless the value is poison, and a value that
// is either undef or one constant counts as that constant: whoever relies on constants must also put them in.
//
// The zero value is ready for [Facts.Solve]. Answers are about the function as it was then.
type Facts struct {
	fn     *ir.Function
	module *moduleSolver // nil for a function on its own
	// untouchable marks an optnone function, into which no constant will be put.
	untouchable bool

	nodes     []node // the parameters and instructions by ID, and then the guards
	numValues int32
	blocks    []blockState
	moreEdges map[domtree.Edge]bool // live edges that blockState has no room for
	guards    guards

	newBlocks queue[*ir.Block]
	stale     queue[*ir.Instr]
	deferred  queue[*ir.Instr] // stale too, but likely to be so again soon
	changed   []int32          // nodes whose guards have yet to hear of it
	scheduled bool             // in the module's queue
	operands  []ir.Value
}

// A node is a value, or a value as it is behind a test.
type node struct {
	fact
	changes         uint8
	visited, queued bool
	gainedEdge      bool // a phi, since its last visit
}

type blockState struct {
	firstLive     *ir.Block // the first successor found live
	live          bool
	several, each bool // other successors are live too; all are
}

// Solve finds the facts of a function, and reuses the buffers of an earlier call. With a dominator tree it also
// narrows each value by the branches and assumptions that lead to its use; dom may be nil.
//
// The time is linear: no fact changes more than a fixed number of times.
func (s *Facts) Solve(f *ir.Function, dom *domtree.Tree) {
	s.prepare(f, dom)
	s.enterFromOutside()
	s.run()
}

// IsLive reports whether a block may run.
func (s *Facts) IsLive(b *ir.Block) bool { return s.blocks[b.ID()].live }

// IsLiveEdge reports whether control may go from a block to one of its successors.
func (s *Facts) IsLiveEdge(from, to *ir.Block) bool {
	state := &s.blocks[from.ID()]
	return state.each || state.firstLive == to || state.several && s.moreEdges[domtree.Edge{From: from, To: to}]
}

// Constant returns the constant that may replace v, or nil.
func (s *Facts) Constant(v ir.Value) ir.Constant { return s.factOf(v).constant }

// ConstantAt returns the constant that may replace operand i of an instruction, or nil.
func (s *Facts) ConstantAt(in *ir.Instr, i int) ir.Constant { return s.operand(in, i).constant }

// Range returns a range that holds an integer, or each lane of a vector of them. It is never empty.
func (s *Facts) Range(v ir.Value) apint.Range { return s.factOf(v).asRange(v.Type()) }

// RangeAt is [Facts.Range] for operand i of an instruction.
func (s *Facts) RangeAt(in *ir.Instr, i int) apint.Range {
	return s.operand(in, i).asRange(in.Operand(i).Type())
}

func (s *Facts) factOf(v ir.Value) fact {
	if id := ir.ValueID(v); id >= 0 && id < int(s.numValues) {
		return s.nodes[id].fact
	}
	if c, ok := v.(ir.Constant); ok {
		return constantFact(c)
	}
	return varies
}

func (s *Facts) operand(in *ir.Instr, i int) fact {
	if guard := s.guards.at(in, i); guard != 0 {
		return s.nodes[guard].fact
	}
	return s.factOf(in.Operand(i))
}

// A queue is first in, first out, and keeps its buffer.
type queue[T any] struct {
	items []T
	head  int
}

func (q *queue[T]) push(item T) { q.items = grow.Append(q.items, item) }

func (q *queue[T]) isEmpty() bool { return q.head == len(q.items) }

func (q *queue[T]) pop() T {
	item := q.items[q.head]
	q.head++
	if q.isEmpty() {
		q.items, q.head = q.items[:0], 0
	}
	return item
}

// zeroed returns n zero elements, in the memory of s if that is enough.
func zeroed[T any](s []T, n int) []T { return append(s[:0], make([]T, n)...) }
