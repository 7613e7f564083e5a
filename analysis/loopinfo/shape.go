package loopinfo

import (
	"iter"

	"github.com/loopopt/loopopt/internal/grow"
	"github.com/loopopt/loopopt/ir"
)

// Entering returns the one block outside l that branches to the header, or nil if there are several.
func (l *Loop) Entering() *ir.Block { return l.onlyPred(false) }

// Latch returns the one block of l that branches back to the header, or nil if there are several.
func (l *Loop) Latch() *ir.Block { return l.onlyPred(true) }

func (l *Loop) onlyPred(inside bool) *ir.Block {
	var only *ir.Block
	for p := range l.header.Preds() {
		if p != only && l.Contains(p) == inside {
			if only != nil {
				return nil
			}
			only = p
		}
	}
	return only
}

// Preheader returns the one entering block if it ends in an unconditional branch, or else nil.
func (l *Loop) Preheader() *ir.Block {
	if p := l.Entering(); p != nil && p.Terminator().Op() == ir.OpBr {
		return p
	}
	return nil
}

// Latches returns the blocks of l that branch back to the header, each once.
func (l *Loop) Latches() []*ir.Block {
	var latches []*ir.Block
	seen := newVisited(l.info.fn)
	defer seen.release()
	for p := range l.header.Preds() {
		if l.Contains(p) && seen.add(p) {
			latches = append(latches, p)
		}
	}
	return latches
}

// PhiInputs returns the values that a phi of the header takes on entry and on the way back,
// or nils if either is not unique.
func (l *Loop) PhiInputs(phi *ir.Instr) (first, next ir.Value) {
	for v, from := range phi.Incoming() {
		slot := &first
		if l.Contains(from) {
			slot = &next
		}
		if *slot != nil && *slot != v {
			return nil, nil
		}
		*slot = v
	}
	return first, next
}

// IsLatch reports whether b is in l and branches back to the header.
func (l *Loop) IsLatch(b *ir.Block) bool {
	for s := range b.Succs() {
		if s == l.header {
			return l.Contains(b)
		}
	}
	return false
}

// IsExiting reports whether b is in l and has a successor outside it.
func (l *Loop) IsExiting(b *ir.Block) bool {
	for s := range b.Succs() {
		if !l.Contains(s) {
			return l.Contains(b)
		}
	}
	return false
}

// ExitEdges yields both ends of each edge that leaves l. The nest must not change meanwhile.
func (l *Loop) ExitEdges() iter.Seq2[*ir.Block, *ir.Block] {
	return func(yield func(from, to *ir.Block) bool) {
		for b := range l.AllBlocks() {
			for s := range b.Succs() {
				if !l.Contains(s) && !yield(b, s) {
					return
				}
			}
		}
	}
}

// ExitingBlocks returns the blocks of l that have a successor outside it, each once.
func (l *Loop) ExitingBlocks() []*ir.Block {
	var blocks []*ir.Block
	for from := range l.ExitEdges() {
		if len(blocks) == 0 || blocks[len(blocks)-1] != from {
			blocks = append(blocks, from)
		}
	}
	return blocks
}

// ExitBlocks returns the blocks outside l that have a predecessor in it, each once.
func (l *Loop) ExitBlocks() []*ir.Block {
	var blocks []*ir.Block
	seen := newVisited(l.info.fn)
	defer seen.release()
	for _, to := range l.ExitEdges() {
		if seen.add(to) {
			blocks = append(blocks, to)
		}
	}
	return blocks
}

// HasDedicatedExits reports whether the exit blocks of l have no predecessors outside it.
func (l *Loop) HasDedicatedExits() bool {
	seen := newVisited(l.info.fn)
	defer seen.release()
	for _, exit := range l.ExitEdges() {
		if !seen.add(exit) {
			continue
		}
		for p := range exit.Preds() {
			if !l.Contains(p) {
				return false
			}
		}
	}
	return true
}

// IsSimplified reports whether l has a preheader, one latch and dedicated exits.
func (l *Loop) IsSimplified() bool {
	return l.Preheader() != nil && l.Latch() != nil && l.HasDedicatedExits()
}

// IsRotated reports whether l has one latch, and can be left from there.
func (l *Loop) IsRotated() bool {
	latch := l.Latch()
	return latch != nil && l.IsExiting(latch)
}

// BlocksRPO returns the blocks of l and its subloops in a new slice, in reverse postorder from the
// header: each block comes after its dominators, and only the edges of cycles lead backwards.
func (l *Loop) BlocksRPO() []*ir.Block { return l.info.reversePostorder(l.header, l) }

func (li *Info) reversePostorder(start *ir.Block, within *Loop) []*ir.Block {
	type frame struct {
		block       *ir.Block
		next, succs int32
	}
	size := li.fn.NumBlocks()
	if within != nil {
		size = within.NumBlocks()
	}
	// Finished blocks fill the slice from its end.
	order, first := make([]*ir.Block, size), size
	seen := newVisited(li.fn)
	defer seen.release()
	seen.add(start)
	for stack := append(make([]frame, 0, 16), frame{start, 0, int32(start.NumSuccs())}); len(stack) > 0; {
		top := &stack[len(stack)-1]
		if top.next == top.succs {
			first--
			order[first], stack = top.block, stack[:len(stack)-1]
			continue
		}
		s := top.block.Succ(int(top.next))
		top.next++
		if (within == nil || within.Contains(s)) && seen.add(s) {
			stack = grow.Append(stack, frame{s, 0, int32(s.NumSuccs())})
		}
	}
	return order[first:]
}

// HasIrreducibleCycle reports whether l or a subloop holds a cycle that is no loop.
func (l *Loop) HasIrreducibleCycle() bool { return l.info.irreducible(l.BlocksRPO()) }

// HasIrreducibleCycle reports whether the function has a reachable cycle that is no loop.
func (li *Info) HasIrreducibleCycle() bool {
	return li.fn.Entry() != nil && li.irreducible(li.reversePostorder(li.fn.Entry(), nil))
}

// irreducible reports whether an edge that leads backwards in a reverse postorder is no loop's back edge.
func (li *Info) irreducible(order []*ir.Block) bool {
	seen := newVisited(li.fn)
	defer seen.release()
	for _, b := range order {
		seen.add(b)
		for s := range b.Succs() {
			if seen.has(s) && (!li.IsHeader(s) || !li.LoopOf(s).Contains(b)) {
				return true
			}
		}
	}
	return false
}
