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
	"github.com/loopopt/loopopt/internal/parallel"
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
	Setup:      func(s *passmgr.Setup) passmgr.ModuleFunc { return readConfig(s.Options).run },
}

type config struct {
	params                                 inline.Params
	disabled, skipCost, coldConvention     bool
	maxBlocks, maxSites, maxGrowth         int
	extraPenalty, assumedPercent           int
	noColdRegions, allowOutputs            bool
	coldRatio, minRegionRatio, minBlockRun float64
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
	c       *passmgr.Context
	callees map[*ir.Function]*callee // of this wave
	callers []*ir.Function           // to visit; outlined functions join once they are used
	budget  int                      // instructions that the module may still gain
	inlined int
}

func (config *config) run(c *passmgr.Context, m *ir.Module) (passmgr.Preserved, error) {
	if config.disabled {
		return passmgr.Unchanged(), nil
	}
	p := inliner{config: config, c: c, callers: slices.Collect(m.Functions())}
	size, wrappers := 0, map[*ir.Function]bool{}
	for _, f := range p.callers {
		if size += f.NumInstrs(); f.NumBlocks() == 1 && f.NumInstrs() <= maxWrapper {
			wrappers[f] = true
		}
	}
	p.budget = max(size, smallModule) * config.maxGrowth / 100

	graph, fresh := callgraph.Analysis.Get(c, m), slices.Clone(p.callers)
	for range maxWaves {
		p.splitCallees(graph, fresh)
		changed, err := p.inlineSplits()
		if err != nil {
			return passmgr.Changed(), err
		}
		fresh = slices.DeleteFunc(changed, func(f *ir.Function) bool { return !wrappers[f] })
	}
	c.Count("calls partially inlined", p.inlined)
	return passmgr.ChangedIf(p.inlined > 0), nil
}

// inlineSplits visits the calls of the split functions, and returns the callers that changed. Calls are
// weighed in parallel. Inlining is serial: it changes attributes of the caller that its own callers read.
func (p *inliner) inlineSplits() (changed []*ir.Function, err error) {
	for done := 0; done < len(p.callers) && len(p.callees) > 0; {
		batch := p.callers[done:]
		done = len(p.callers)
		offers := make([][]offer, len(batch))
		parallel.For(p.c.Jobs(), len(batch), func(_, i int) { offers[i] = p.offersIn(batch[i]) })
		for i, caller := range batch {
			before := p.inlined
			for _, o := range offers[i] {
				if err := p.c.Err(); err != nil {
					return nil, err
				}
				if o.call.Block() != nil && p.inlined != p.maxSites {
					p.take(o)
				}
			}
			if p.inlined > before {
				changed = append(changed, caller)
			}
		}
	}
	return changed, nil
}

// splitCallees splits a copy of each of the functions that is called, before any is changed.
func (p *inliner) splitCallees(graph *callgraph.Graph, functions []*ir.Function) {
	found := make([]*callee, len(functions))
	scratch := make([]cloning.Map, parallel.Workers(p.c.Jobs()))
	parallel.For(p.c.Jobs(), len(functions), func(worker, i int) {
		f := functions[i]
		node := graph.Node(f)
		if node == nil || f.NumBlocks() < 2 {
			return
		}
		// A function that other modules can see has one caller more.
		if local := f.Linkage.IsLocal(); node.NumCallers() > 1 || local && node.NumCallers() == 1 {
			found[i] = p.study(f, node.NumCallers() == 1, &scratch[worker])
		}
	})
	p.callees = map[*ir.Function]*callee{}
	for _, callee := range found {
		if callee == nil {
			continue
		}
		for _, r := range callee.refusals {
			p.c.Missed(passmgr.In(callee.fn), r.name, r.message, r.args...)
		}
		if len(callee.splits) > 0 {
			p.callees[callee.fn] = callee
		}
	}
}

// offer is one way to inline a call, with its price.
type offer struct {
	call    *ir.Instr
	callee  *callee
	split   *split
	verdict inline.Cost
}

func (p *inliner) offersIn(caller *ir.Function) (offers []offer) {
	for b := range caller.Blocks() {
		for in := b.First(); in != nil; in = in.Next() {
			f := in.CalledFunc()
			if f == nil || f == caller || f.NumBlocks() < 2 || p.callees[f] == nil {
				continue
			}
			for _, s := range p.callees[f].splits {
				o := offer{call: in, callee: p.callees[f], split: s}
				o.verdict = p.judge(o)
				offers = append(offers, o)
			}
		}
	}
	return offers
}

// take inlines the head of a split if that pays.
func (p *inliner) take(o offer) {
	if !p.pays(o) {
		return
	}
	s, at, caller := o.split, passmgr.At(o.call), o.call.Func()
	o.call.SetCallee(s.head)
	if _, err := inline.InlineFunction(o.call, inline.Options{ForwardVarArgsTo: s.variadic()}); err != nil {
		o.call.SetCallee(o.callee.fn) // an earlier inlining has given the caller another personality or GC
		p.missed(o, "NeverInline", neverInline, err)
		return
	}
	p.c.Note(at, "CanBePartiallyInlined", "{Callee} can be partially inlined into {Caller} with cost={Cost} (threshold={Threshold})",
		o.callee.fn, caller, o.verdict.Value, o.verdict.Threshold)
	p.c.Passed(at, "PartiallyInlined", "{Callee} partially inlined into {Caller}", o.callee.fn, caller)
	p.budget -= s.growth()
	p.inlined++
	if !s.used {
		s.used = true
		for _, f := range s.outlined {
			p.c.Module().Add(f)
		}
		p.callers = append(p.callers, s.outlined...)
		p.c.Count("regions outlined", len(s.outlined))
	}
}
