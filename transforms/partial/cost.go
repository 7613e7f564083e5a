package partial

import (
	"errors"

	"github.com/loopopt/loopopt/analysis/blockfreq"
	"github.com/loopopt/loopopt/analysis/cost"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/inline"
	"github.com/loopopt/loopopt/utils/extract"
)

// Weights are sizes in the inliner's units.
const (
	instrWeight = 5
	callPenalty = 25
	// foldFactor times the threshold is the most that a head may weigh and still hope to fold below it.
	foldFactor = 3
	// An estimate without branch weights is believed if it is below this.
	unlikely = 0.45
)

func instrWeightOf(in *ir.Instr) int {
	if cost.IsCall(in) {
		return instrWeight*cost.Instr(in) + callPenalty
	}
	return instrWeight * cost.Instr(in)
}

func weightOf(blocks ...*ir.Block) (weight int) {
	for _, b := range blocks {
		for in := b.First(); in != nil; in = in.Next() {
			weight += instrWeightOf(in)
		}
	}
	return weight
}

// worthCopying spares the copy of a function whose head would be too large for any call.
func (config *config) worthCopying(c *callee, regions [][]*ir.Block) bool {
	if config.skipCost || c.onlyCall {
		return true
	}
	outlined := make([]bool, c.fn.BlockIDLimit())
	for _, blocks := range regions {
		for _, b := range blocks {
			outlined[b.ID()] = true
		}
	}
	weight, limit := 0, foldFactor*max(config.params.Threshold, config.params.HintThreshold)
	for b := range c.fn.Blocks() {
		if !outlined[b.ID()] {
			weight += weightOf(b)
		}
	}
	if weight > limit {
		c.refuse("TooCostly", "{Function} not partially inlined into callers because the part to inline is too large (size={Size}, limit={Limit})",
			c.fn, weight, limit)
	}
	return weight <= limit
}

// piece is an outlined region, with the weight that it had.
type piece struct {
	extract.Result
	weight int
}

// price works out the overhead of a split, and reports whether outlining made the head any smaller.
func (config *config) price(c *callee, s *split, pieces []piece) bool {
	frequencies, weighted := blockfreq.New(s.head), hasBranchWeights(s.head)
	removed, added, overhead := 0, 0, 0.0
	for _, p := range pieces {
		sequence := weightOf(p.Call.Block()) - instrWeight // the last branch was there before
		// Each output but one is stored, as well as loaded.
		extra := sequence + instrWeight*max(p.Outputs-1, 0) + config.extraPenalty
		frequency := float64(frequencies.Of(p.Call.Block()))
		if !weighted && frequency >= unlikely {
			frequency = max(frequency, float64(config.assumedPercent)/100)
		}
		removed, added, overhead = removed+p.weight, added+sequence, overhead+float64(frequency*float64(extra))
	}
	s.overhead = int(min(overhead, 1<<30))
	if removed < added && !config.skipCost {
		c.refuse("OutlineRegionTooSmall", "{Function} not partially inlined into callers "+
			"(Original Size = {OutlinedRegionOriginalSize}, Size of call sequence to outlined function = {NewSize})", c.fn, removed, added)
		return false
	}
	return true
}

func hasBranchWeights(f *ir.Function) bool {
	for b := range f.Blocks() {
		if b.NumSuccs() > 1 && b.Last().BranchWeights() != nil {
			return true
		}
	}
	return false
}

var errMustTail = errors.New("musttail call site")

// pays judges a call that has been pointed at the head of a split, and says why in a remark.
func (p *inliner) pays(call *ir.Instr, c *callee, s *split) bool {
	missed := func(name, reason string, args ...any) bool {
		p.c.Missed(passmgr.At(call), name, "{Callee} not partially inlined into {Caller} "+reason, append([]any{c.fn, call.Func()}, args...)...)
		return false
	}
	if s.growth() > p.budget {
		return missed("OverBudget", "because the module has reached the limit of -partial-inlining-max-growth (growth={Growth}, left={Left})",
			s.growth(), p.budget)
	}
	if savings := instrWeightOf(call); savings < s.overhead && !p.skipCost {
		return missed("OutliningCallcostTooHigh", "runtime overhead (overhead={Overhead}, savings={Savings}) of making the outlined call is too high",
			s.overhead, savings)
	}
	verdict := inline.Cost{Never: errMustTail}
	if !call.Has(ir.MustTail) {
		verdict = inline.EstimateCost(inline.Site{Call: call, Last: c.onlyCall}, p.params)
	}
	switch {
	case verdict.Never != nil:
		return missed("NeverInline", "because it should never be inlined (cost=never): {Reason}", verdict.Never)
	case !verdict.Pays() && !p.skipCost:
		return missed("TooCostly", "because too costly to inline (cost={Cost}, threshold={Threshold})", verdict.Value, verdict.Threshold)
	}
	p.c.Note(passmgr.At(call), "CanBePartiallyInlined", "{Callee} can be partially inlined into {Caller} with cost={Cost} (threshold={Threshold})",
		c.fn, call.Func(), verdict.Value, verdict.Threshold)
	return true
}
