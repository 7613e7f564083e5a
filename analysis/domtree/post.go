package domtree

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/loopopt/loopopt/internal/idom"
	"github.com/loopopt/loopopt/ir"
)

// A PostTree is the post-dominator tree of a function: a post-dominates b if every path from b to an end of the
// function goes through a. The ends are the blocks without successors, and one block of each cycle that has no way
// out. A call that does not return is no end, so ask [ir.Instr.TransfersExecution] too.
//
// It is not updated: compute a new one after the CFG has changed.
type PostTree struct {
	fn     *ir.Function
	blocks []*ir.Block // by ID; the last node, which has none, stands for the end
	parent []int32
	// A node's descendants have the numbers from its own up to, but without, its limit.
	number, limit []int32
}

// NewPost computes the post-dominator tree of f, for all its blocks.
func NewPost(f *ir.Function) *PostTree {
	n := f.BlockIDLimit() + 1
	t := &PostTree{fn: f, blocks: make([]*ir.Block, n), number: make([]int32, n), limit: make([]int32, n)}
	var solver idom.Solver
	solver.Reset(n)
	for b := range f.Blocks() {
		t.blocks[id(b)] = b
		for s := range b.Succs() {
			solver.AddEdge(id(s), id(b))
		}
	}
	for _, b := range endsOf(f) {
		solver.AddEdge(t.end(), id(b))
	}
	t.parent = solver.Solve(t.end())

	order := solver.Postorder() // a node comes before its parent
	size := make([]int32, n)
	for _, v := range order {
		if size[v]++; v != t.end() {
			size[t.parent[v]] += size[v]
		}
	}
	for _, v := range slices.Backward(order) {
		if v != t.end() {
			t.number[v] = t.limit[t.parent[v]]
			t.limit[t.parent[v]] += size[v]
		}
		t.limit[v] = t.number[v] + 1
	}
	return t
}

// endsOf returns blocks of which each block of f reaches one.
func endsOf(f *ir.Function) (ends []*ir.Block) {
	// Of a search against the edges, the block that is finished last lies in a component with no way out.
	var finished []*ir.Block
	seen := make([]bool, f.BlockIDLimit())
	for b := f.LastBlock(); b != nil; b = b.Prev() {
		finished = appendReaching(finished, b, seen)
	}
	clear(seen)
	var scratch []*ir.Block
	for _, b := range slices.Backward(finished) {
		if !seen[b.ID()] {
			ends, scratch = append(ends, b), appendReaching(scratch[:0], b, seen)
		}
	}
	return ends
}

// appendReaching appends, in postorder, the blocks not yet seen that reach start.
func appendReaching(order []*ir.Block, start *ir.Block, seen []bool) []*ir.Block {
	type step struct {
		block    *ir.Block
		finished bool
	}
	for stack := []step{{block: start}}; len(stack) > 0; {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if top.finished {
			order = append(order, top.block)
		} else if !seen[top.block.ID()] {
			seen[top.block.ID()] = true
			stack = append(stack, step{top.block, true})
			for p := range top.block.Preds() {
				stack = append(stack, step{block: p})
			}
		}
	}
	return order
}

func (t *PostTree) end() int32 { return int32(len(t.blocks) - 1) }

// IPostDom returns the immediate post-dominator of b, or nil if the paths from b meet only at the end.
func (t *PostTree) IPostDom(b *ir.Block) *ir.Block { return t.blocks[t.parent[id(b)]] }

// PostDominates reports whether a post-dominates b. A block post-dominates itself.
func (t *PostTree) PostDominates(a, b *ir.Block) bool {
	return t.number[id(a)] <= t.number[id(b)] && t.number[id(b)] < t.limit[id(a)]
}

// Verify compares the tree with one computed afresh.
func (t *PostTree) Verify() error {
	fresh := NewPost(t.fn)
	for b := range t.fn.Blocks() {
		// Which block of an endless cycle counts as its end follows their order, which a pass may change.
		if id(b) >= t.end() || t.IPostDom(b) != fresh.IPostDom(b) && !fresh.hasEndlessCycle() {
			return fmt.Errorf("the immediate post-dominator of %s has changed", ir.NewLocalNames(t.fn).Of(b))
		}
	}
	return nil
}

func (t *PostTree) hasEndlessCycle() bool {
	return slices.ContainsFunc(endsOf(t.fn), func(b *ir.Block) bool { return b.NumSuccs() > 0 })
}

// Print writes the tree as LLVM's print<postdomtree> does, a line for each block: its level counted from 1, its
// name, and its level counted from 0.
func (t *PostTree) Print(w io.Writer) error {
	out, names := bufio.NewWriter(w), ir.NewLocalNames(t.fn)
	printf := func(format string, args ...any) { _, _ = fmt.Fprintf(out, format, args...) } // Flush reports errors
	printf("PostDominatorTree for function: %s\n", t.fn.Name())
	printf("=============================--------------------------------\nInorder PostDominator Tree: \n")
	printf("  [1]  <<exit node>> [0]\n")
	levels := make([]int, len(t.blocks))
	byNumber := func(a, b *ir.Block) int { return int(t.number[id(a)] - t.number[id(b)]) }
	for _, b := range slices.SortedFunc(t.fn.Blocks(), byNumber) {
		level := levels[t.parent[id(b)]] + 1
		levels[id(b)] = level
		printf("%*s[%d] %s [%d]\n", 2*min(level+1, maxIndentedLevel), "", level+1, names.Of(b), level)
	}
	return out.Flush()
}
