package inline

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr/sccpass"
)

// Callees first, a chain of n functions that are each called once would copy n²/2 bodies. So its links keep their
// forced calls, and the other calls of large callees. The function at its head inlines one after the other.

const (
	// shortChain is the height in the call graph up to which callees go first all the same.
	shortChain = 32
	// maxHandedUp is the size of a callee up to which a link inlines it just for being its last caller.
	maxHandedUp = 256
)

// isLink reports whether f is high in a chain, and will be deleted if it is inlined at its only use.
func (in *inliner) isLink(f *ir.Function, scc *sccpass.SCC) bool {
	isAlone := len(scc.Functions()) == 1
	mayGo := f.Linkage.IsLocal() || f.HasAttr(ir.AttrAlwaysInline) && f.Linkage.IsDiscardable()
	return scc.Height() > shortChain && isAlone && mayGo && in.useCounts().Of(f) == 1
}

// isLastCall reports whether a call is to be priced as the one that lets its callee go.
func (in *inliner) isLastCall(call *ir.Instr) bool {
	callee := call.CalledFunc()
	isLeftToHead := in.intoLink && callee.NumInstrs() > maxHandedUp && !isForced(call)
	return callee.Linkage.IsLocal() && in.useCounts().Of(callee) == 1 && !isLeftToHead
}

// finishLater inlines the forced calls of a link that turns out to stay. Those below it stay too, and come first.
func (in *inliner) finishLater(f *ir.Function) {
	options, limit := in.options, growthFactor*f.NumInstrs()+in.maxGrowth
	in.c.Later(func(*ir.Module) {
		if f.InModule() {
			inlineForcedCalls(f, options, limit)
		}
	})
}

// inlineForcedCalls inlines the forced calls of f, but not those that they bring.
func inlineForcedCalls(f *ir.Function, options Options, limit int) {
	var calls []*ir.Instr
	for call := range f.Instrs() {
		if isForced(call) {
			calls = append(calls, call)
		}
	}
	inliner := Inliner{}
	for _, call := range calls {
		if inliner.EstimateCost(Site{Call: call}, Params{}).Pays() && f.NumInstrs() <= limit {
			_ = inliner.Inline(call, options) // a call that cannot be inlined stays
		}
	}
}
