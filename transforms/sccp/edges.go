package sccp

import (
	"math"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/cfgedit"
)

// pruneEdges removes the dead edges of a conditional branch, a switch or an indirectbr.
func (r *rewriter) pruneEdges(term *ir.Instr) {
	b, site, cond := term.Block(), passmgr.At(term), term.Operand(0)
	var only *ir.Block
	several := false
	for succ := range b.Succs() {
		if r.facts.IsLiveEdge(b, succ) {
			several, only = several || only != nil && only != succ, succ
		}
	}
	switch {
	case only == nil: // the condition comes from a call that never returns
		cfgedit.MakeUnreachable(b)
	case !several:
		cfgedit.BranchTo(b, only)
	case term.Op() != ir.OpSwitch || !r.pruneCases(term):
		return
	}
	r.unused, r.branches = append(r.unused, cond), append(r.branches, site)
}

func (r *rewriter) pruneCases(sw *ir.Instr) bool {
	b, possible := sw.Block(), r.facts.RangeAt(sw, 0)
	weights, before := sw.BranchWeights(), sw.NumCases()
	for i := before - 1; i >= 0; i-- {
		value, dest := sw.Case(i)
		if possible.Contains(value.Bits()) && r.facts.IsLiveEdge(b, dest) {
			continue
		}
		cfgedit.DropPhiEntry(b, dest)
		sw.RemoveCase(i)
		if last := len(weights) - 1; last > 0 {
			weights[i+1], weights = weights[last], weights[:last]
		}
	}
	changed := sw.NumCases() < before
	if changed {
		sw.SetBranchWeights(weights...)
	}
	otherwise := sw.Succ(0)
	first, last := possible.Bounds()
	casesCover := last.Sub(first).Limited(math.MaxUint64) < uint64(sw.NumCases())
	needsDefault := r.facts.IsLiveEdge(b, otherwise) && !casesCover
	if needsDefault || otherwise.First().Op() == ir.OpUnreachable {
		return changed
	}
	cfgedit.CutEdge(sw, 0, ".never")
	return true
}
