package nestopt

import (
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/nest/plan"
	"github.com/loopopt/loopopt/nest/schedule"
	"github.com/loopopt/loopopt/nest/summary"
	"github.com/loopopt/loopopt/passmgr"
)

// describe tells the report of a nest, before it is lowered. raised is nil if it could not be raised.
func (w *walker) describe(r run, raised *schedule.Schedule, p plan.Plan) {
	if !w.c.Wants(passmgr.RemarkAnalysis) {
		return
	}
	var facts *summary.Nest
	if raised == nil {
		// Lowering has made any cached formulas stale.
		facts = summary.OfLoops(r, scev.New(w.dom, w.loops), w.raiser.Name)
	} else {
		facts = summary.OfTree(r, raised.Nest())
	}
	if p.Schedule != nil {
		facts.SetSchedule(p.Schedule, p.Gain)
	}
	w.c.Describe(r[0].Site(), "Facts", facts)
}

// passOver tells the report of an outermost loop that the planner does not look at.
func (w *walker) passOver(l *loopinfo.Loop) {
	if !w.isPlanner || l.Parent() != nil || !w.c.Wants(passmgr.RemarkAnalysis) {
		return
	}
	var message string
	switch {
	case w.nestsOnly && l.IsInnermost():
		message = "loop {Loop} holds no other, and is left to LLVM's passes"
	case w.innermostOnly && !l.IsInnermost():
		message = "only the innermost loops of nest {Loop} are planned"
	case w.cold[l]:
		message = "loop {Loop} is left as it is: it hardly ever runs"
	default:
		return
	}
	raised, _ := w.raise(run{l}) // without a tree, less is told
	w.describe(run{l}, raised, plan.Plan{})
	w.c.Note(l.Site(), "PassedOver", message, w.raiser.Name(l))
}
