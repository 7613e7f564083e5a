// Package partial inlines the short, common paths of a function that is too large to inline whole:
//
//	define void @log(i1 %on) {                 define void @f(i1 %on) {
//	  br i1 %on, label %slow, label %done        br i1 %on, label %codeRepl.i, label %log.1.exit
//	slow:                                      codeRepl.i:
//	  ...                               =>       call void @log.1.slow()
//	}                                            br label %log.1.exit
//	define void @f(i1 %on) {                   log.1.exit:
//	  call void @log(i1 %on)                     ...
//
// The function is copied, and package extract takes out of the copy either all that lies behind an
// early-return guard, or the regions that branch weights show to be cold. What is left is inlined by
// package inline. The original stays for the other callers.
package partial

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/callgraph"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/inline"
	"github.com/loopopt/loopopt/utils/cloning"
)

// Pass is partial-inliner.
var Pass = passmgr.ModulePass{
	Name:       "partial-inliner",
	Doc:        "inline early-return guards and hot paths, and outline the rest",
	RemarkName: "partial-inlining",
	Setup: func(s *passmgr.Setup) passmgr.ModuleFunc {
		config := readConfig(s.Options)
		config.maxSize = s.Params.Uint("max-size", 0, "the most instructions of a function to split; 0 for any number")
		return config.run
	},
}

type config struct {
	params                                  inline.Params
	disabled, skipCost, coldConvention      bool
	maxBlocks, maxSites, maxGrowth, maxSize int
	extraPenalty, assumedPercent            int
	noColdRegions, allowOutputs             bool
	coldRatio, minRegionRatio, minBlockRun  float64
}

func readConfig(o *passmgr.Settings) *config {
	params := inline.DefaultParams()
	params.Threshold = o.Int("inline-threshold", params.Threshold, "the cost below which a call is inlined, also in optsize callers and for cold callees")
	if o.IsSet("inline-threshold") {
		params.OptSizeThreshold, params.MinSizeThreshold = params.Threshold, params.Threshold
	}
	return &config{
		params:         params,
		disabled:       o.Bool("disable-partial-inlining", false, "make partial-inliner do nothing"),
		skipCost:       o.Bool("skip-partial-inlining-cost-analysis", false, "partially inline wherever that is legal and within the budget"),
		coldConvention: o.Bool("pi-mark-coldcc", false, "give outlined functions the coldcc convention"),
		maxBlocks:      o.Uint("max-num-inline-blocks", 5, "the most blocks of a guard, with its return block"),
		maxSites:       o.Int("max-partial-inlining", -1, "the most calls to inline partially; -1 for any number"),
		maxGrowth:      o.Uint("partial-inlining-max-growth", 100, "how much partial inlining may grow a module, in percent"),
		extraPenalty:   o.Uint("partial-inlining-extra-penalty", 0, "added to the cost of calling an outlined function"),
		assumedPercent: o.Uint("outline-region-freq-percent", 75, "how often a guard without weights is taken to be passed, in percent"),
		noColdRegions:  o.Bool("disable-mr-partial-inlining", false, "outline behind guards only, never cold regions"),
		allowOutputs:   o.Bool("pi-force-live-exit-outline", false, "also outline cold regions that hand back values"),
		coldRatio:      o.Float("cold-branch-ratio", 0.1, "the greatest probability of a branch to a cold region"),
		minRegionRatio: o.Float("min-region-size-ratio", 0.1, "the least share of its function that a cold region must have"),
		minBlockRun:    float64(o.Uint("min-block-execution", 100, "how often a branch must have run for its weights to count")),
	}
}

const (
	// smallModule is the least size, in instructions, that the growth budget is reckoned from.
	smallModule = 10_000
	// maxWaves is how many levels of callers a guard may rise: a wrapper that got one is split in turn.
	maxWaves = 2
	// maxWrapper is the most instructions of a wrapper, which is one block.
	maxWrapper = 4
)

// inliner is the state of one run.
type inliner struct {
	*config
	c               *passmgr.Context
	graph           *callgraph.Graph // of the module as it came
	callers         []*callgraph.Node
	callees         []*callee // of this wave, by the ID of their nodes
	workers         []worker
	budget          int // instructions that the module may still gain
	chosen, inlined int // calls
}

// worker is the memory that one goroutine reuses.
type worker struct {
	inline.Inliner
	values cloning.Map
}

func (config *config) run(c *passmgr.Context, m *ir.Module) (passmgr.Preserved, error) {
	if config.disabled {
		return passmgr.Unchanged(), nil
	}
	p := inliner{config: config, c: c, graph: callgraph.Analysis.Get(c, m), workers: make([]worker, c.Jobs())}
	for i := range p.workers {
		p.workers[i].Exact = c.Wants(passmgr.RemarkMissed) || c.Wants(passmgr.RemarkAnalysis)
	}
	size, wrappers := 0, map[*callgraph.Node]bool{}
	for node := range p.graph.Nodes() {
		if f := node.Func(); !f.IsDeclaration() {
			p.callers, size = append(p.callers, node), size+f.NumInstrs()
			if f.NumBlocks() == 1 && f.NumInstrs() <= maxWrapper {
				wrappers[node] = true
			}
		}
	}
	p.budget = max(size, smallModule) * config.maxGrowth / 100

	for wave, fresh := 0, p.callers; wave < maxWaves && p.splitCallees(fresh); wave++ {
		changed, err := p.inlineSplits()
		if err != nil {
			return passmgr.Changed(), err
		}
		fresh = slices.DeleteFunc(changed, func(node *callgraph.Node) bool { return !wrappers[node] })
	}
	c.Count("calls partially inlined", p.inlined)
	return passmgr.ChangedIf(p.inlined > 0), nil
}

// chunk is how many functions a worker takes at once. Most need next to no work.
const chunk = 16

// each calls work for the indices below n on all workers, until the run is cancelled.
func (p *inliner) each(n int, work func(w *worker, i int)) {
	passmgr.ForChunks(p.c.Jobs(), n, chunk, func(worker, start, end int) {
		for i := start; i < end && p.c.Err() == nil; i++ {
			work(&p.workers[worker], i)
		}
	})
}

// splitCallees splits a copy of each of the functions that is called, before any is changed. It
// reports whether that led to anything.
func (p *inliner) splitCallees(nodes []*callgraph.Node) (found bool) {
	if len(nodes) == 0 {
		return false
	}
	p.callees = make([]*callee, p.callers[len(p.callers)-1].ID()+1)
	p.each(len(nodes), func(w *worker, i int) {
		node, f := nodes[i], nodes[i].Func()
		// A function that other modules can see has one caller more.
		if f.NumBlocks() > 1 && (node.NumCallers() > 1 || f.Linkage.IsLocal() && node.NumCallers() == 1) {
			p.callees[node.ID()] = p.study(f, node.NumCallers() == 1, &w.values)
		}
	})
	for _, callee := range p.callees {
		if callee == nil {
			continue
		}
		for _, r := range callee.refusals {
			p.c.Missed(passmgr.In(callee.fn), r.name, r.message, r.args...)
		}
		found = found || len(callee.splits) > 0
	}
	return found
}
