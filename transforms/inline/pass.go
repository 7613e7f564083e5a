package inline

import (
	"errors"
	"slices"

	"github.com/loopopt/loopopt/analysis/blockfreq"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/sccpass"
)

// Pass is inline: it inlines the calls that pay, and deletes the callees that are dead afterwards.
var Pass = sccpass.Pass{
	Name: "inline",
	Doc:  "inline the calls that pay, callees first",
	Setup: func(s *passmgr.Setup) sccpass.Func {
		config := readConfig(s)
		config.onlyForced = s.Params.Bool("only-mandatory", false, "inline only alwaysinline calls")
		config.onlyAddressed = s.Params.Bool("only-address-taken", false, "start only from calls that may have been indirect")
		config.params = readParams(s)
		return config.run
	},
}

// AlwaysPass is always-inline: it inlines the alwaysinline calls that can be, also in optnone functions.
var AlwaysPass = sccpass.Pass{
	Name:       "always-inline",
	Doc:        "inline the calls that are marked alwaysinline",
	RemarkName: "inline",
	Required:   true,
	Setup: func(s *passmgr.Setup) sccpass.Func {
		config := readConfig(s)
		config.onlyForced, config.dropUnused = true, true
		config.options.NoLifetimeMarkers = !s.Params.Bool("insert-lifetime", true, "add lifetime markers to the callee's stack slots")
		return config.run
	},
}

type config struct {
	params        Params
	options       Options
	maxGrowth     int
	onlyForced    bool
	onlyAddressed bool
	dropUnused    bool // alwaysinline functions that nothing called in the first place
}

func readConfig(s *passmgr.Setup) *config {
	return &config{
		maxGrowth: s.Options.Uint("inline-max-growth", 250_000, "instructions that a function may gain by inlining, beyond 64 times its size"),
		options:   Options{NoAliasScopes: !s.Options.Bool("enable-noalias-to-md-conversion", true, "restate noalias parameters as alias scopes")},
	}
}

func readParams(s *passmgr.Setup) Params {
	p, o := DefaultParams(), s.Options
	p.Threshold = s.Params.Int("threshold", o.Int("inlinedefault-threshold", p.Threshold, "the threshold where no attribute gives another"), "the threshold, unless -inline-threshold is given")
	p.Threshold = o.Int("inline-threshold", p.Threshold, "the cost below which a call is inlined, also in optsize callers and for cold callees")
	if o.IsSet("inline-threshold") {
		p.ColdThreshold, p.OptSizeThreshold, p.MinSizeThreshold = p.Threshold, p.Threshold, p.Threshold
	}
	p.HintThreshold = o.Int("inlinehint-threshold", p.HintThreshold, "the threshold for inlinehint callees")
	p.HotSiteThreshold = s.Params.Uint("hot-threshold", 0, "the threshold for calls in loops, if that is higher")
	p.ColdThreshold = o.Int("inlinecold-threshold", p.ColdThreshold, "the threshold for cold callees")
	p.ColdSiteThreshold = o.Int("inline-cold-callsite-threshold", p.ColdSiteThreshold, "the threshold for calls that rarely run")
	p.MaxStack = o.Uint("inline-max-stacksize", 0, "the most bytes of stack that a callee may add to its caller")
	if o.IsSet("inline-max-stacksize") {
		p.MaxStack = max(p.MaxStack, 1)
	}
	p.InstrCost = o.Uint("inline-instr-cost", p.InstrCost, "the cost of one instruction")
	p.CallPenalty = o.Uint("inline-call-penalty", p.CallPenalty, "what a call costs beyond its instruction and arguments")
	return p
}

const (
	// coldFrequency is the share of a function's executions below which a call counts as cold.
	coldFrequency = 0.02
	// hotFrequency is the multiple of them from which it counts as hot.
	hotFrequency = 8
	// growthFactor times a function's size comes on top of -inline-max-growth.
	growthFactor = 64
	// maxCycleDepth is how many levels of a cycle of calls may be unfolded into a caller.
	maxCycleDepth = 4
)

var (
	errCycle      = errors.New("recursive call cycle")
	errUnfinished = errors.New("the callee has not been optimised yet")
	errGrowth     = errors.New("the caller has reached the limit of -inline-max-growth")
)

// inliner is a worker's state.
type inliner struct {
	*config
	c          *sccpass.Context
	uses       *sccpass.Uses // nil until it is needed
	explains   bool          // remarks are wanted
	intoLink   bool          // the function is a link of a chain
	postponing bool          // and it keeps its forced calls
	splicer    splicer
	walker     walker
	queue      []candidate
	history    []origin
}

type candidate struct {
	call       *ir.Instr
	frequency  float32
	origin     int32 // the index in history of the inlining that brought it, plus one
	cycleDepth int32 // how often its chain of origins has gone round in a component
}

type origin struct {
	callee *ir.Function
	parent int32
}

func (config *config) run(c *sccpass.Context, scc *sccpass.SCC) (passmgr.Preserved, error) {
	in := passmgr.Scratch[inliner](c.Context)
	in.config, in.c, in.uses = config, c, nil
	in.splicer.Options, in.walker.Params = config.options, config.params
	in.explains, in.walker.checkedCaller = c.Wants(passmgr.RemarkMissed) || c.Wants(passmgr.RemarkPassed), nil
	total := 0
	for _, f := range calleesFirst(scc) {
		if config.dropUnused && f.HasAttr(ir.AttrAlwaysInline) {
			in.useCounts().DeleteWhenUnused(f)
		}
		if in.uses != nil && in.uses.WillDelete(f) {
			continue
		}
		in.intoLink = in.isLink(f, scc)
		in.postponing = in.intoLink && f.HasAttr(ir.AttrAlwaysInline)
		if in.postponing {
			in.finishLater(f)
		}
		count, err := in.inlineInto(f)
		if count > 0 {
			c.Invalidate(f, passmgr.Changed())
		}
		if total += count; err != nil {
			return passmgr.Changed(), err
		}
	}
	c.Count("calls inlined", total)
	return passmgr.ChangedIf(total > 0, passmgr.Simplified), nil
}

func (in *inliner) useCounts() *sccpass.Uses {
	if in.uses == nil {
		in.uses = in.c.Uses()
	}
	return in.uses
}

func (in *inliner) summaryOf(f *ir.Function) *summary { return summaries.Get(in.c.Context, f) }

// isCandidate reports whether a call deserves a decision.
func (in *inliner) isCandidate(call *ir.Instr) bool {
	callee := call.CalledFunc()
	if callee == nil || callee.Intrinsic() != "" || in.c.ComponentOf(callee) == nil {
		return false
	}
	if in.postponing {
		return !in.onlyForced && !isForced(call)
	}
	return !in.onlyForced || isForced(call)
}

// wasIndirect reports whether simplification may have found out the callee of a call. A cycle is not unfolded again.
func (in *inliner) wasIndirect(call *ir.Instr) bool {
	callee := call.CalledFunc()
	return in.c.IsAddressTaken(callee) && in.c.ComponentOf(callee) != in.c.ComponentOf(call.Func())
}

func (in *inliner) inlineInto(f *ir.Function) (count int, err error) {
	clear(in.queue)
	in.queue, in.history = in.queue[:0], in.history[:0]
	weighed := false
	for call := range f.Instrs() {
		if in.isCandidate(call) && (!in.onlyAddressed || in.wasIndirect(call)) {
			in.queue = append(in.queue, candidate{call: call, frequency: 1})
			weighed = weighed || !call.Block().IsEntry() && !call.HasFnAttr(ir.AttrNoInline)
		}
	}
	if weighed && !in.onlyForced {
		estimate := blockfreq.New(f)
		for i := range in.queue {
			in.queue[i].frequency = estimate.Of(in.queue[i].call.Block())
		}
	}
	limit := growthFactor*f.NumInstrs() + in.maxGrowth
	for i := 0; i < len(in.queue); i++ {
		next := in.queue[i]
		cost, body := in.decide(next, limit)
		if !cost.Pays() {
			in.reportMiss(next.call, cost)
			continue
		}
		if err := in.c.Err(); err != nil {
			return count, err
		}
		in.reportSuccess(next.call, cost)
		if err := in.inline(next, body); err != nil {
			return count, err
		}
		count++
	}
	return count, nil
}

func (in *inliner) decide(next candidate, limit int) (Cost, *summary) {
	callee := next.call.CalledFunc()
	if !in.c.CanRead(callee) {
		return Cost{Never: errUnfinished}, nil
	}
	if in.repeats(next) {
		return Cost{Never: errCycle}, nil
	}
	site := Site{Call: next.call, Cold: next.frequency < coldFrequency, Hot: in.isHot(next), Last: in.isLastCall(next.call)}
	in.walker.exact, in.walker.exactIfPays = in.explains, next.cycleDepth > 0
	cost, body := in.walker.judge(site, in.summaryOf)
	switch {
	case !cost.Pays():
	case next.call.Func().NumInstrs()+callee.NumInstrs() > limit && !site.Last:
		cost = Cost{Never: errGrowth}
	case site.Last:
	case next.cycleDepth > maxCycleDepth, cost.Always && next.cycleDepth > 0:
		cost = Cost{Never: errCycle}
	case cost.Value > 0: // each round of a cycle must pay twice as well as the last
		cost.Value <<= next.cycleDepth
	}
	return cost, body
}

// isHot reports whether a call runs often, and takes a notable share of the time. Beside a loop in the callee it
// does not, unless a constant argument cuts that short.
func (in *inliner) isHot(next candidate) bool {
	if in.params.HotSiteThreshold == 0 || next.frequency < hotFrequency || next.call.HasFnAttr(ir.AttrNoInline) {
		return false
	}
	isNumber := func(v ir.Value) bool { return v.Type().IsInt() && ir.IsConstant(v) && !ir.IsZero(v) }
	return slices.ContainsFunc(next.call.Args(), isNumber) || !in.summaryOf(next.call.CalledFunc()).hasHotLoop()
}

// repeats reports whether a call came out of its own callee, which takes a second use of that.
func (in *inliner) repeats(next candidate) bool {
	callee := next.call.CalledFunc()
	if next.origin == 0 || in.useCounts().Of(callee) == 1 {
		return false
	}
	for at := next.origin; at != 0; at = in.history[at-1].parent {
		if in.history[at-1].callee == callee {
			return true
		}
	}
	return false
}

func (in *inliner) inline(next candidate, body *summary) error {
	callee, uses := next.call.CalledFunc(), in.useCounts()
	uses.Remove(next.call)
	if err := in.splicer.inline(next.call, body); err != nil {
		return err
	}
	for _, copied := range in.splicer.copies {
		if !copied.Op().IsCall() {
			uses.Add(copied)
		}
	}
	in.history = append(in.history, origin{callee, next.origin})
	for _, site := range in.splicer.calls {
		if uses.Add(site.Instr); !in.isCandidate(site.Instr) {
			continue
		}
		found := candidate{call: site.Instr, frequency: next.frequency, origin: int32(len(in.history)), cycleDepth: next.cycleDepth}
		if !in.onlyForced && !site.Instr.HasFnAttr(ir.AttrNoInline) {
			found.frequency *= body.frequencyOf(site.Original.Block())
		}
		if in.c.ComponentOf(site.Instr.CalledFunc()) == in.c.ComponentOf(callee) {
			found.cycleDepth++
		}
		in.queue = append(in.queue, found)
	}
	uses.DeleteWhenUnused(callee)
	return nil
}
