package inline

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr/sccpass"
)

// Callees first, a chain of n alwaysinline functions would copy n²/2 bodies. So its links keep their forced calls,
// and the function at its head inlines one after the other.

// shortChain is the height in the call graph up to which callees go first all the same.
const shortChain = 32

// isLink reports whether f is high in a chain, and will be inlined at its only use and deleted.
func (in *inliner) isLink(f *ir.Function, scc *sccpass.SCC) bool {
	isAlone := len(scc.Functions()) == 1
	return scc.Height() > shortChain && isAlone && f.HasAttr(ir.AttrAlwaysInline) && f.Linkage.IsDiscardable() &&
		in.useCounts().Of(f) == 1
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
