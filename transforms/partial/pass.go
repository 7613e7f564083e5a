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
)

// inliner is the state of one run.
type inliner struct {
	*config
	c       *passmgr.Context
	studied map[*ir.Function]bool
	callees map[*ir.Function]*callee // of this wave
	callers []*ir.Function           // to visit; outlined functions join once they are used
	budget  int                      // instructions that the module may still gain
	inlined int
}

func (config *config) run(c *passmgr.Context, m *ir.Module) (passmgr.Preserved, error) {
	if config.disabled {
		return passmgr.Unchanged(), nil
	}
	p := inliner{config: config, c: c, studied: map[*ir.Function]bool{}, callers: slices.Collect(m.Functions())}
	size := 0
	for _, f := range p.callers {
		size += f.NumInstrs()
	}
	p.budget = max(size, smallModule) * config.maxGrowth / 100

	graph, fresh := callgraph.Analysis.Get(c, m), slices.Clone(p.callers)
	for range maxWaves {
		p.splitCallees(graph, fresh)
		changed, err := p.inlineSplits()
		if err != nil {
			return passmgr.Changed(), err
		}
		fresh = slices.DeleteFunc(changed, func(f *ir.Function) bool { return p.studied[f] })
	}
	c.Count("calls partially inlined", p.inlined)
	return passmgr.ChangedIf(p.inlined > 0), nil
}

// inlineSplits visits the calls of the split functions, and returns the callers that changed. Inlining
// changes a caller's attributes, which its own callers read; so this part is serial.
func (p *inliner) inlineSplits() (changed []*ir.Function, err error) {
	var calls []*ir.Instr
	for i := 0; i < len(p.callers) && len(p.callees) > 0; i++ {
		before := p.inlined
		calls = p.appendCalls(calls[:0], p.callers[i])
		for _, call := range calls {
			if err := p.visit(call); err != nil {
				return nil, err
			}
		}
		if p.inlined > before {
			changed = append(changed, p.callers[i])
		}
	}
	return changed, nil
}

// splitCallees splits a copy of each of the functions that is called, before any is changed.
func (p *inliner) splitCallees(graph *callgraph.Graph, functions []*ir.Function) {
	found := make([]*callee, len(functions))
	parallel.For(p.c.Jobs(), len(functions), func(_, i int) {
		f := functions[i]
		node := graph.Node(f)
		if node == nil || f.NumBlocks() < 2 {
			return
		}
		// A function that other modules can see has one caller more.
		if local := f.Linkage.IsLocal(); node.NumCallers() > 1 || local && node.NumCallers() == 1 {
			found[i] = p.study(f, node.NumCallers() == 1)
		}
	})
	p.callees = map[*ir.Function]*callee{}
	for _, callee := range found {
		if callee == nil {
			continue
		}
		p.studied[callee.fn] = true
		for _, r := range callee.refusals {
			p.c.Missed(passmgr.In(callee.fn), r.name, r.message, r.args...)
		}
		if len(callee.splits) > 0 {
			p.callees[callee.fn] = callee
		}
	}
}

func (p *inliner) appendCalls(calls []*ir.Instr, caller *ir.Function) []*ir.Instr {
	for in := range caller.Instrs() {
		if f := in.CalledFunc(); f != nil && f != caller && f.NumBlocks() > 1 && p.callees[f] != nil {
			calls = append(calls, in)
		}
	}
	return calls
}

// visit inlines the first split of a call's callee that pays there.
func (p *inliner) visit(call *ir.Instr) error {
	callee := p.callees[call.CalledFunc()]
	for _, s := range callee.splits {
		if p.inlined == p.maxSites {
			break
		}
		if call.SetCallee(s.head); p.pays(call, callee, s) {
			return p.inline(call, callee, s)
		}
		call.SetCallee(callee.fn)
	}
	return p.c.Err()
}

func (p *inliner) inline(call *ir.Instr, callee *callee, s *split) error {
	at, caller := passmgr.At(call), call.Func()
	if _, err := inline.InlineFunction(call, inline.Options{ForwardVarArgsTo: s.variadic()}); err != nil {
		return err
	}
	p.c.Passed(at, "PartiallyInlined", "{Callee} partially inlined into {Caller}", callee.fn, caller)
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
	return p.c.Err()
}
