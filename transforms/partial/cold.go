package partial

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/blockfreq"
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/ir"
)

// findColdRegions returns the outermost regions that lie behind a rarely taken edge, and are large
// enough to matter. Each is all that its first block dominates.
func (config *config) findColdRegions(f *ir.Function) (regions [][]*ir.Block) {
	starts := config.coldBlocks(f)
	if len(starts) == 0 {
		return nil
	}
	total := 0
	for b := range f.Blocks() {
		total += weightOf(b)
	}
	dom := domtree.New(f)
	defer dom.Release()
	starts = slices.DeleteFunc(starts, func(b *ir.Block) bool { return !dom.Reachable(b) })
	slices.SortFunc(starts, dom.Compare)
	var outer *ir.Block
	for _, start := range starts {
		if outer != nil && dom.Dominates(outer, start) {
			continue
		}
		outer = start
		blocks := slices.Collect(dom.Preorder(start))
		large := float64(weightOf(blocks...)) >= config.minRegionRatio*float64(total)
		if (large || config.skipCost) && (config.allowOutputs || !handsBackValues(dom, blocks)) {
			regions = append(regions, blocks)
		}
	}
	return regions
}

// coldBlocks returns the blocks whose only edge in has a low weight, at a branch that ran often enough.
func (config *config) coldBlocks(f *ir.Function) (cold []*ir.Block) {
	var counts blockfreq.Frequencies
	calls, counted := f.Metadata("prof").Ref(1).Uint()
	if counted {
		counts = blockfreq.New(f)
	}
	for b := range f.Blocks() {
		if b.NumSuccs() < 2 || !b.Last().HasAttachments() {
			continue
		}
		weights := b.Last().BranchWeights()
		var sum float64
		for _, weight := range weights {
			sum += float64(weight)
		}
		runs := sum
		if counted {
			runs = float64(calls) * float64(counts.Of(b))
		}
		for i, weight := range weights {
			succ := b.Succ(i)
			if sum > 0 && runs >= config.minBlockRun && float64(weight) <= config.coldRatio*sum && succ.SinglePred() != nil && !succ.IsPad() {
				cold = append(cold, succ)
			}
		}
	}
	return cold
}

// handsBackValues reports whether code that the first of the blocks does not dominate uses their values.
func handsBackValues(dom *domtree.Tree, blocks []*ir.Block) bool {
	for _, b := range blocks {
		for in := range b.Instrs() {
			for use := range in.Uses() {
				if !dom.Dominates(blocks[0], use.User().Block()) {
					return true
				}
			}
		}
	}
	return false
}
