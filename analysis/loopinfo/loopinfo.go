// Package loopinfo finds the natural loops of a function, and keeps them up to date.
//
// A loop has one header, which dominates all its blocks, and holds the blocks that can get back to the
// header without passing through it. Two loops are disjoint or one is nested in the other. A cycle that
// can be entered at several blocks is irreducible and is no loop, though it may lie in one. Unreachable
// blocks are in no loop.
//
// A block is stored in its innermost loop alone, so editing an inner loop costs nothing in the loops
// around it. After changing the CFG, pass what the dominator tree found to [Info.Update], or let
// package cfgedit do both.
package loopinfo

import (
	"iter"
	"slices"
	"sync"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/internal/grow"
	"github.com/loopopt/loopopt/ir"
)

// Info is the loop nest of one function.
type Info struct {
	fn      *ir.Function
	top     Loop    // stands for the function, at depth 0
	entries []entry // by block ID
	stamp   uint32
}

// An entry is a block's place in the list of its innermost loop.
type entry struct {
	block      *ir.Block
	loop       *Loop
	prev, next int32
	stamp      uint32
}

const none = -1

// New finds the loops of the function that dom describes.
func New(dom *domtree.Tree) *Info {
	li := &Info{fn: dom.Func()}
	li.top.info, li.top.jump = li, &li.top
	for b := range dom.Preorder(dom.Root()) {
		for s := range b.Succs() {
			if dom.Dominates(s, b) {
				li.Recompute(dom)
				return li
			}
		}
	}
	return li
}

var entryPool sync.Pool // of *[]entry

// Release hands the memory that relates blocks to loops to the next [Info]. Neither li nor its loops may be used
// afterwards. Calling it only saves time.
func (li *Info) Release() {
	if li.entries != nil {
		clear(li.entries)
		entryPool.Put(new(li.entries[:0]))
		li.entries = nil
	}
}

func (li *Info) grow() {
	if li.entries == nil {
		if spare, ok := entryPool.Get().(*[]entry); ok {
			li.entries = *spare
		}
	}
	li.entries = grow.Zeros(li.entries, li.fn.BlockIDLimit()-len(li.entries))
}

func (li *Info) startMarking() {
	li.grow()
	li.stamp++
}

// mark reports whether this is the first call for b since startMarking.
func (li *Info) mark(b *ir.Block) bool {
	first := !li.marked(b)
	li.entries[b.ID()].stamp = li.stamp
	return first
}

func (li *Info) marked(b *ir.Block) bool { return li.entries[b.ID()].stamp == li.stamp }

// Func returns the function that the loops are in.
func (li *Info) Func() *ir.Function { return li.fn }

// IsEmpty reports whether the function has no loop.
func (li *Info) IsEmpty() bool { return li.top.firstChild == nil }

// LoopOf returns the innermost loop that contains b, or nil.
func (li *Info) LoopOf(b *ir.Block) *Loop {
	if b.ID() >= len(li.entries) {
		return nil
	}
	return li.entries[b.ID()].loop
}

// IsHeader reports whether b is the header of a loop.
func (li *Info) IsHeader(b *ir.Block) bool {
	l := li.LoopOf(b)
	return l != nil && l.header == b
}

// Depth returns the number of loops that contain b.
func (li *Info) Depth(b *ir.Block) int { return li.LoopOf(b).Depth() }

// TopLevel returns the outermost loops in a new slice. They are in program order, but for those added
// since the nest was computed, which come last.
func (li *Info) TopLevel() []*Loop { return li.top.SubLoops() }

// Preorder returns all loops in a new slice, each before its subloops.
func (li *Info) Preorder() []*Loop { return li.top.Preorder()[1:] }

// Postorder returns all loops in a new slice, each after its subloops.
func (li *Info) Postorder() []*Loop {
	loops := li.top.Postorder()
	return loops[:len(loops)-1]
}

// A Loop is one natural loop. It keeps its identity through updates for as long as its header heads a
// loop.
type Loop struct {
	info   *Info
	header *ir.Block
	parent *Loop
	jump   *Loop // an ancestor at a skew-binary distance, for searches up the nest in O(log depth)
	depth  int32

	firstChild, lastChild, prev, next *Loop
	firstBlock, lastBlock             int32

	deleted bool
	search  search
}

// Info returns the nest that l belongs to.
func (l *Loop) Info() *Info { return l.info }

// Func returns the function that l is in.
func (l *Loop) Func() *ir.Function { return l.info.fn }

// Header returns the block through which the loop is entered.
func (l *Loop) Header() *ir.Block { return l.header }

// IsDeleted reports whether l has ceased to be a loop. A deleted loop has no blocks and no parent.
func (l *Loop) IsDeleted() bool { return l.deleted }

// Parent returns the loop directly around l, or nil.
func (l *Loop) Parent() *Loop {
	if l.depth <= 1 {
		return nil
	}
	return l.parent
}

// Outermost returns the top-level loop that contains l, which may be l.
func (l *Loop) Outermost() *Loop { return l.ancestor(1) }

// Depth returns 1 for a top-level loop, 2 for its subloops and so on, and 0 for nil.
func (l *Loop) Depth() int {
	if l == nil {
		return 0
	}
	return int(l.depth)
}

// IsInnermost reports whether l has no subloop.
func (l *Loop) IsInnermost() bool { return l.firstChild == nil }

// SubLoops returns the loops directly inside l in a new slice, ordered as by [Info.TopLevel].
func (l *Loop) SubLoops() []*Loop {
	var loops []*Loop
	for c := l.firstChild; c != nil; c = c.next {
		loops = append(loops, c)
	}
	return loops
}

// nest yields l and the loops in it, each before its subloops.
func (l *Loop) nest(yield func(*Loop) bool) {
	for at := l; yield(at); {
		if at.firstChild != nil {
			at = at.firstChild
			continue
		}
		for at != l && at.next == nil {
			at = at.parent
		}
		if at == l {
			return
		}
		at = at.next
	}
}

// Preorder returns l and the loops in it in a new slice, each before its subloops.
func (l *Loop) Preorder() []*Loop { return slices.Collect(l.nest) }

// Postorder returns l and the loops in it in a new slice, each after its subloops.
func (l *Loop) Postorder() []*Loop {
	var loops []*Loop
	for at := l; ; at = at.next {
		for at.firstChild != nil {
			at = at.firstChild
		}
		for loops = append(loops, at); at != l && at.next == nil; loops = append(loops, at) {
			at = at.parent
		}
		if at == l {
			return loops
		}
	}
}

// ancestor returns the loop around l at the given depth, or l if that is no deeper.
func (l *Loop) ancestor(depth int32) *Loop {
	for l.depth > depth {
		if l.jump.depth >= depth {
			l = l.jump
		} else {
			l = l.parent
		}
	}
	return l
}

// ContainsLoop reports whether inner, which may be nil, is l or is nested in l.
func (l *Loop) ContainsLoop(inner *Loop) bool {
	return inner != nil && (inner == l || inner.ancestor(l.depth) == l)
}

// Contains reports whether b is in l or one of its subloops.
func (l *Loop) Contains(b *ir.Block) bool { return l.ContainsLoop(l.info.LoopOf(b)) }

// IsInvariant reports whether v is defined outside l.
func (l *Loop) IsInvariant(v ir.Value) bool {
	in, ok := v.(*ir.Instr)
	return !ok || !l.Contains(in.Block())
}

// IsVisible reports whether LCSSA form lets code in the loop scope, or outside all loops if that is nil, use v:
// whether each loop that holds v holds that code too. It does not ask whether v dominates the code.
func (li *Info) IsVisible(v ir.Value, scope *Loop) bool {
	in, ok := v.(*ir.Instr)
	if !ok {
		return true
	}
	own := li.LoopOf(in.Block())
	return own == nil || own.ContainsLoop(scope)
}

// IsVisibleIn is [Info.IsVisible] for the code of a block.
func (li *Info) IsVisibleIn(v ir.Value, b *ir.Block) bool { return li.IsVisible(v, li.LoopOf(b)) }

// Common returns the innermost loop that contains both a and b, or nil. Either may be nil.
func Common(a, b *Loop) *Loop {
	if a == nil || b == nil {
		return nil
	}
	a, b = a.ancestor(b.depth), b.ancestor(a.depth)
	for a != b {
		if a.jump != b.jump {
			a, b = a.jump, b.jump
		} else {
			a, b = a.parent, b.parent
		}
	}
	if a.depth == 0 {
		return nil
	}
	return a
}

// OwnBlocks yields the blocks of l that are in no subloop, the header first. The nest must not change
// meanwhile.
func (l *Loop) OwnBlocks() iter.Seq[*ir.Block] {
	return func(yield func(*ir.Block) bool) {
		if l.info.LoopOf(l.header) == l && !yield(l.header) {
			return
		}
		for at := l.firstBlock; at != none; at = l.info.entries[at].next {
			if b := l.info.entries[at].block; b != l.header && !yield(b) {
				return
			}
		}
	}
}

// AllBlocks yields what [Loop.Blocks] returns without allocating. The nest must not change meanwhile.
func (l *Loop) AllBlocks() iter.Seq[*ir.Block] {
	return func(yield func(*ir.Block) bool) {
		for inner := range l.nest {
			for b := range inner.OwnBlocks() {
				if !yield(b) {
					return
				}
			}
		}
	}
}

// Blocks returns the blocks of l and its subloops in a new slice. The header is first, and the order of
// the rest is arbitrary but repeatable. It does not look at edges, so it is safe in the midst of an edit.
func (l *Loop) Blocks() []*ir.Block {
	return slices.AppendSeq(make([]*ir.Block, 0, l.NumBlocks()), l.AllBlocks())
}

// NumBlocks counts the blocks of l and its subloops.
func (l *Loop) NumBlocks() int {
	n := 0
	for range l.AllBlocks() {
		n++
	}
	return n
}

// MayHaveLoops is a quick test that needs no analysis. If it fails, f has no cycle.
func MayHaveLoops(f *ir.Function) bool {
	for b := f.LastBlock(); b != nil; b = b.Prev() { // a latch comes last in its loop
		for s := range b.Succs() {
			if s.ID() <= b.ID() { // every cycle has such an edge
				return true
			}
		}
	}
	return false
}
