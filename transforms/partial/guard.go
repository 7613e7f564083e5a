package partial

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// guard is the start of a function: blocks without a cycle, from which control goes either to a
// return or to one block, the start of the rest.
type guard struct {
	tests   []*ir.Block
	returns []*ir.Block
	rest    *ir.Block
}

// maxFurtherTest is the most weight that one more early return may add to a guard.
const maxFurtherTest = 100

// findGuard grows a guard from the entry, one block at a time, and returns the longest whose every
// further test brought another early return.
func findGuard(f *ir.Function, maxBlocks int) (best *guard) {
	bestEdges, added := 0, 0
	var tests []*ir.Block
	for next := f.Entry(); next != nil && len(tests)+2 <= maxBlocks && isBranch(next); {
		if best != nil {
			if added += weightOf(next); added > maxFurtherTest {
				break
			}
		}
		tests = append(tests, next)
		open, returns, edges := frontier(tests)
		switch {
		case len(open) == 1 && edges > bestEdges:
			best, bestEdges, added = &guard{slices.Clone(tests), returns, open[0]}, edges, 0
		case len(open) == 0 && len(returns) > 1 && best == nil:
			rest := slices.MaxFunc(returns, func(a, b *ir.Block) int { return weightOf(a) - weightOf(b) })
			return &guard{tests, slices.DeleteFunc(returns, func(b *ir.Block) bool { return b == rest }), rest}
		}
		next = nextTest(tests, open)
	}
	return best
}

func isBranch(b *ir.Block) bool { return b.Last().Op() == ir.OpBr || b.Last().Op() == ir.OpCondBr }

// frontier sorts the successors of the tests into those that return and the others, and counts the
// edges to the first kind.
func frontier(tests []*ir.Block) (open, returns []*ir.Block, returnEdges int) {
	for _, b := range tests {
		for succ := range b.Succs() {
			list := &open
			if succ.Last().Op() == ir.OpRet {
				list = &returns
				returnEdges++
			}
			if !slices.Contains(tests, succ) && !slices.Contains(*list, succ) {
				*list = append(*list, succ)
			}
		}
	}
	return open, returns, returnEdges
}

// nextTest returns the open block that leaves the fewest others open, or nil if each would leave more
// than two. Of equals it takes the lightest.
func nextTest(tests, open []*ir.Block) (best *ir.Block) {
	fewest := 3
	for _, b := range open {
		if !isBranch(b) || !isEnteredOnlyFrom(b, tests) {
			continue
		}
		left, _, _ := frontier(append(slices.Clip(tests), b))
		if len(left) < fewest || len(left) == fewest && best != nil && weightOf(b) < weightOf(best) {
			best, fewest = b, len(left)
		}
	}
	return best
}

func isEnteredOnlyFrom(b *ir.Block, blocks []*ir.Block) bool {
	for pred := range b.Preds() {
		if !slices.Contains(blocks, pred) {
			return false
		}
	}
	return true
}

// returnsAtOnce reports whether a test branches straight to a return.
func (g *guard) returnsAtOnce() bool {
	return slices.ContainsFunc(g.tests, func(b *ir.Block) bool {
		return b.NumSuccs() == 2 && (slices.Contains(g.returns, b.Succ(0)) || slices.Contains(g.returns, b.Succ(1)))
	})
}

// behind lists the blocks that can run once the guard is passed, but for its own returns: the start of
// the rest, and then the others in the function's order.
func (g *guard) behind() []*ir.Block {
	f := g.rest.Func()
	reached := make([]bool, f.BlockIDLimit())
	for work := []*ir.Block{g.rest}; len(work) > 0; {
		b := work[len(work)-1]
		if work = work[:len(work)-1]; !reached[b.ID()] && !slices.Contains(g.returns, b) {
			reached[b.ID()] = true
			work = slices.AppendSeq(work, b.Succs())
		}
	}
	blocks := append(make([]*ir.Block, 0, f.NumBlocks()), g.rest)
	for b := range f.Blocks() {
		if reached[b.ID()] && b != g.rest {
			blocks = append(blocks, b)
		}
	}
	return blocks
}
