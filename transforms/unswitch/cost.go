package unswitch

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/cost"
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
)

// No options let a nest grow by more than this.
const maxBudget = 1 << 20

// budgets leads from each loop to the growth of the nest that it stems from.
type budgets struct {
	spent    map[*loopinfo.Loop]*int
	topLevel int // how many outermost loops there were at the first question
}

// siblingFactor is how many times the growth of l counts, given the loops beside it.
func (b *budgets) siblingFactor(l *loopinfo.Loop, siblingsPerShare int) int {
	if siblingsPerShare == 0 || l.Parent() != nil {
		return 1
	}
	if b.topLevel == 0 {
		b.topLevel = len(l.Info().TopLevel())
	}
	return max(b.topLevel/siblingsPerShare, 1)
}

func (b *budgets) of(l *loopinfo.Loop) *int {
	if b.spent == nil {
		b.spent = map[*loopinfo.Loop]*int{}
	}
	if b.spent[l] == nil {
		// Loops may leave the nest, so each gets an entry of its own.
		nest := l.Outermost()
		spent := b.spent[nest]
		if spent == nil {
			spent = new(int)
		}
		b.charge(nest.Preorder(), spent)
	}
	return b.spent[l]
}

func (b *budgets) charge(loops []*loopinfo.Loop, spent *int) {
	for _, l := range loops {
		b.spent[l] = spent
	}
}

// cheapest returns the candidate that adds the least code, and how much that is.
func cheapest(dom *domtree.Tree, l *loopinfo.Loop, candidates []candidate) (best *candidate, growth int) {
	// The size of each block together with the blocks of the loop that it dominates.
	blocks := l.BlocksRPO()
	sizes := make(map[*ir.Block]int, len(blocks))
	for i, b := range slices.Backward(blocks) {
		sizes[b] += cost.Blocks(blocks[i : i+1]).Size
		if b != l.Header() {
			sizes[dom.IDom(b)] += sizes[b]
		}
	}
	for i := range candidates {
		if added := candidates[i].growth(dom, sizes, sizes[l.Header()]); best == nil || added < growth {
			best, growth = &candidates[i], added
		}
	}
	return best, growth
}

// growth is the size of what all copies share, once for each copy beyond the first. What only one edge of
// the test leads to ends up in one copy.
func (c *candidate) growth(dom *domtree.Tree, sizes map[*ir.Block]int, whole int) int {
	if c.test.Op() == ir.OpSelect {
		return max(whole, 1)
	}
	from, dests := c.test.Block(), distinctSuccs(c.test)
	shared := whole
	for _, dest := range dests {
		inAllCopies := c.kind != onCondition && dest == c.decidedDest()
		if !inAllCopies && onlyEnteredFrom(dom, dest, from) {
			shared -= sizes[dest]
		}
	}
	return max(shared, 1) * (len(dests) - 1)
}

func onlyEnteredFrom(dom *domtree.Tree, b, from *ir.Block) bool {
	for p := range b.Preds() {
		if p != from && !dom.Dominates(b, p) {
			return false
		}
	}
	return dom.IDom(b) == from
}

// distinctSuccs returns the successors of a terminator, each once and in order.
func distinctSuccs(term *ir.Instr) []*ir.Block {
	var succs []*ir.Block
	seen := make(map[*ir.Block]bool)
	for s := range term.Block().Succs() {
		if !seen[s] {
			seen[s], succs = true, append(succs, s)
		}
	}
	return succs
}
