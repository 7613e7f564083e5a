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
	// The threshold over guardDivisor is the most instructions of a guard. A longer one takes so long that
	// saving a call is not worth a copy at each site.
	guardDivisor = 10
	// maxOverhead is the percentage of the saved call that calling the outlined functions may cost.
	maxOverhead = 90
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

// worthGuarding reports whether a guard is quick beside the call that it saves.
func (config *config) worthGuarding(c *callee, g *guard) bool {
	if config.skipCost || c.onlyCall {
		return true
	}
	size, calls, limit := 0, false, config.params.Threshold/guardDivisor
	for _, blocks := range [...][]*ir.Block{g.tests, g.returns} {
		for _, b := range blocks {
			size += b.Len()
			for in := b.First(); in != nil && !calls; in = in.Next() {
				calls = cost.IsCall(in)
			}
		}
	}
	switch {
	case size > limit:
		c.refuse("TooCostly", tooLarge, c.fn, size, limit)
	case calls && !g.returnsAtOnce():
		c.refuse("TooCostly", "{Function} not partially inlined into callers because its short path has work of its own, and makes a call", c.fn)
	default:
		return true
	}
	return false
}

const tooLarge = "{Function} not partially inlined into callers because the part to inline is too large (size={Size}, limit={Limit})"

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
		c.refuse("TooCostly", tooLarge, c.fn, weight, limit)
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

const neverInline = "because it should never be inlined (cost=never): {Reason}"

// judge asks the inliner about an offer, unless [inliner.pays] will refuse that anyway.
func (p *inliner) judge(o offer, w *worker) inline.Cost {
	switch {
	case o.call.Has(ir.MustTail):
		return inline.Cost{Never: errMustTail}
	case p.outweighed(o), o.split.head.NumInstrs() > p.budget:
		return inline.Cost{}
	}
	o.call.SetCallee(o.split.head)
	defer o.call.SetCallee(o.callee.fn)
	b := o.call.Block()
	unwinding := b.IsPad() || b.Last().Op() == ir.OpResume
	return w.EstimateCost(inline.Site{Call: o.call, Last: o.callee.onlyCall, Cold: unwinding}, p.params)
}

// outweighed reports whether calling the outlined functions costs nearly as much as the call that is saved.
func (config *config) outweighed(o offer) bool {
	return !config.skipCost && maxOverhead*int64(instrWeightOf(o.call)) < 100*int64(o.split.overhead)
}

// pays reports whether to take an offer, and else says why not in a remark.
func (p *inliner) pays(o offer) bool {
	switch growth := o.split.growth(); {
	case growth > p.budget:
		p.missed(o, "OverBudget", "because the module has reached the limit of -partial-inlining-max-growth (growth={Growth}, left={Left})",
			growth, p.budget)
	case p.outweighed(o):
		p.missed(o, "OutliningCallcostTooHigh", "runtime overhead (overhead={Overhead}, savings={Savings}) of making the outlined call is too high",
			o.split.overhead, instrWeightOf(o.call))
	case o.verdict.Never != nil:
		p.missed(o, "NeverInline", neverInline, o.verdict.Never)
	case !o.verdict.Pays() && !p.skipCost:
		p.missed(o, "TooCostly", "because too costly to inline (cost={Cost}, threshold={Threshold})", o.verdict.Value, o.verdict.Threshold)
	default:
		return true
	}
	return false
}

func (p *inliner) missed(o offer, name, reason string, args ...any) {
	if p.c.Wants(passmgr.RemarkMissed) {
		p.c.Missed(o.site, name, "{Callee} not partially inlined into {Caller} "+reason, append([]any{o.callee.fn, o.site.Function}, args...)...)
	}
}
