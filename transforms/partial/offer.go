package partial

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/callgraph"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/inline"
)

// offer is one way to inline a call, with its price.
type offer struct {
	call    *ir.Instr
	site    passmgr.Site // outlasts the call
	callee  *callee
	split   *split
	verdict inline.Cost
	failure error // of the inlining
}

// inlineSplits rewrites the calls of the split functions, and returns the callers that changed. Calls are
// weighed and inlined in parallel. The short steps between, which touch what all share, go in the module's order.
func (p *inliner) inlineSplits() (changed []*callgraph.Node, err error) {
	offers := make([][]offer, len(p.callers))
	p.each(len(offers), func(w *worker, i int) { offers[i] = p.offersIn(p.callers[i], w) })
	for i := range offers {
		offers[i] = p.choose(offers[i])
	}
	p.each(len(offers), func(w *worker, i int) {
		reserve(offers[i])
		for k := 0; k < len(offers[i]) && p.c.Err() == nil; k++ {
			offers[i][k].take(w)
		}
	})
	for i, taken := range offers {
		before := p.inlined
		for _, o := range taken {
			p.record(o)
		}
		if p.inlined > before {
			changed = append(changed, p.callers[i])
		}
	}
	return changed, p.c.Err()
}

func (p *inliner) offersIn(caller *callgraph.Node, w *worker) (offers []offer) {
	for call := range caller.Calls() {
		id := int(call.Callee.ID())
		if id >= len(p.callees) || p.callees[id] == nil || call.Callee == caller || call.Site.Block() == nil {
			continue
		}
		for _, s := range p.callees[id].splits {
			o := offer{call: call.Site, site: passmgr.At(call.Site), callee: p.callees[id], split: s}
			o.verdict = p.judge(o, w)
			offers = append(offers, o)
		}
	}
	return offers
}

// choose keeps, for each call, the first offer that pays, and charges it to the budget.
func (p *inliner) choose(offers []offer) []offer {
	var last *ir.Instr
	return slices.DeleteFunc(offers, func(o offer) bool {
		if o.call == last || p.chosen == p.maxSites || !p.pays(o) {
			return true
		}
		p.workers[0].MergeAttributes(o.site.Function, o.split.head)
		p.budget -= o.split.growth()
		p.chosen++
		last, o.split.charged = o.call, true
		return false
	})
}

// reserve makes room in a caller for all the heads that it takes.
func reserve(offers []offer) {
	blocks, instrs := 0, 0
	for _, o := range offers {
		blocks, instrs = blocks+o.split.head.NumBlocks(), instrs+o.split.head.NumInstrs()
	}
	if len(offers) > 0 {
		offers[0].site.Function.Reserve(blocks, instrs, 2*instrs)
	}
}

// take inlines the head of the split. That fails if an earlier inlining has given the caller another
// personality or collector.
func (o *offer) take(w *worker) {
	o.call.SetCallee(o.split.head)
	if o.failure = w.Inline(o.call, inline.Options{ForwardVarArgsTo: o.split.variadic()}); o.failure != nil {
		o.call.SetCallee(o.callee.fn)
	}
}

// record reports what became of a chosen offer, and lists the functions that it has put to use.
func (p *inliner) record(o offer) {
	if o.failure != nil {
		p.missed(o, "NeverInline", neverInline, o.failure)
	}
	if o.call.Block() != nil { // it failed, or the run was cancelled
		return
	}
	if p.c.Wants(passmgr.RemarkAnalysis) {
		p.c.Note(o.site, "CanBePartiallyInlined", "{Callee} can be partially inlined into {Caller} with cost={Cost} (threshold={Threshold})",
			o.callee.fn, o.site.Function, o.verdict.Value, o.verdict.Threshold)
	}
	p.c.Passed(o.site, "PartiallyInlined", "{Callee} partially inlined into {Caller}", o.callee.fn, o.site.Function)
	p.inlined++
	if s := o.split; !s.listed {
		s.listed = true
		for _, f := range s.outlined {
			p.c.Module().Add(f)
		}
		p.c.Count("regions outlined", len(s.outlined))
	}
}
