package loopform

import (
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// SimplifyPass is loop-simplify.
var SimplifyPass = passmgr.FunctionPass{
	Name: "loop-simplify",
	Doc:  "give each loop a preheader, one latch and dedicated exits",
	Run:  runSimplify,
}

// Each mark is cached for a function that has not changed since its pass found nothing to do.
var simple, closed = passmgr.NewMark("loops-simplified"), passmgr.NewMark("loops-closed")

// giveForm calls give unless f has no loops or bears the mark, and reports whether that changed the IR.
func giveForm(c *passmgr.Context, f *ir.Function, mark *passmgr.FunctionAnalysis[struct{}], give func(*domtree.Tree, *loopinfo.Info) bool) bool {
	if _, isMarked := mark.Cached(c, f); isMarked || !loopinfo.MayHaveLoops(f) {
		return false
	}
	if give(domtree.Analysis.Get(c, f), loopinfo.Analysis.Get(c, f)) {
		return true
	}
	mark.Get(c, f)
	return false
}

func runSimplify(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
	return passmgr.ChangedIf(giveForm(c, f, simple, SimplifyAll), domtree.Analysis, domtree.FrontierAnalysis, loopinfo.Analysis), nil
}

// LCSSAPass is lcssa.
var LCSSAPass = passmgr.FunctionPass{
	Name: "lcssa",
	Doc:  "pass each value that leaves a loop through a phi in an exit block",
	Run:  runLCSSA,
}

func runLCSSA(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
	return passmgr.ChangedIf(giveForm(c, f, closed, FormAllLCSSA), passmgr.CFG), nil
}
