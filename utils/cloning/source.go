package cloning

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/constprop"
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/ir"
)

// A Source is what pruning needs to know of a function's blocks. With one in its [Options], a pruned copy costs
// only what it copies. It is good until the function changes, and goroutines may share it.
type Source struct {
	cases        constprop.Cases
	blocks       []sourceBlock // those that the entry leads to, in reverse postorder
	ranks        []int32       // by block ID: the index into blocks, plus one. Nil if there is one block
	hasAddresses bool
	irreducible  bool
}

type sourceBlock struct {
	*ir.Block
	position int32 // in the function's list
	isHeader bool  // an edge leads here from a block that is not earlier
}

// Study returns the [Source] for f, which has a body.
func Study(f *ir.Function) *Source {
	s := &Source{cases: constprop.IndexCases(f)}
	if f.NumBlocks() == 1 {
		s.blocks = []sourceBlock{{Block: f.Entry()}}
		return s
	}
	backEdges := s.sort(f)
	position := int32(0)
	for b := range f.Blocks() {
		s.hasAddresses = s.hasAddresses || b.HasAddressTaken()
		if rank := s.rank(b); rank >= 0 {
			s.blocks[rank].position = position
			position++
		}
	}
	var dom *domtree.Tree
	for _, edge := range backEdges {
		s.blocks[s.rank(edge.To)].isHeader = true
		if edge.From == edge.To || edge.From.SinglePred() == edge.To {
			continue
		}
		if dom == nil {
			dom = domtree.New(f)
			defer dom.Release()
		}
		s.irreducible = s.irreducible || !dom.Dominates(edge.To, edge.From)
	}
	return s
}

// rank returns the place of a block in reverse postorder, or -1 if the entry does not lead to it.
func (s *Source) rank(b *ir.Block) int32 {
	if s.ranks == nil {
		return 0
	}
	return s.ranks[b.ID()] - 1
}

// sort ranks the blocks, and returns the edges that do not lead to a later one.
func (s *Source) sort(f *ir.Function) (backEdges []domtree.Edge) {
	type frame struct {
		block *ir.Block
		left  int // successors still to visit
	}
	const onStack, done = -1, 1
	s.ranks, s.blocks = make([]int32, f.BlockIDLimit()), make([]sourceBlock, 0, f.NumBlocks())
	s.ranks[f.Entry().ID()] = onStack
	for stack := append(make([]frame, 0, 32), frame{f.Entry(), f.Entry().NumSuccs()}); len(stack) > 0; {
		top := &stack[len(stack)-1]
		if top.left == 0 {
			s.ranks[top.block.ID()], s.blocks = done, append(s.blocks, sourceBlock{Block: top.block})
			stack = stack[:len(stack)-1]
			continue
		}
		top.left--
		switch succ := top.block.Succ(top.left); s.ranks[succ.ID()] {
		case 0:
			s.ranks[succ.ID()], stack = onStack, append(stack, frame{succ, succ.NumSuccs()})
		case onStack:
			backEdges = append(backEdges, domtree.Edge{From: top.block, To: succ})
		}
	}
	slices.Reverse(s.blocks)
	for i, b := range s.blocks {
		s.ranks[b.ID()] = int32(i + 1)
	}
	return backEdges
}

// rankQueue hands out ranks, the lowest first. It is a binary heap.
type rankQueue []int32

func (q *rankQueue) push(rank int32) {
	heap := append(*q, rank)
	for i := len(heap) - 1; i > 0 && heap[i] < heap[(i-1)/2]; i = (i - 1) / 2 {
		heap[i], heap[(i-1)/2] = heap[(i-1)/2], heap[i]
	}
	*q = heap
}

func (q *rankQueue) pop() int32 {
	heap, last := *q, len(*q)-1
	lowest := heap[0]
	heap[0], heap = heap[last], heap[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && heap[child+1] < heap[child] {
			child++
		}
		if heap[i] < heap[child] {
			break
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
	*q = heap
	return lowest
}
