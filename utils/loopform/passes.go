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

func runSimplify(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
	changed := loopinfo.MayHaveLoops(f) && SimplifyAll(domtree.Analysis.Get(c, f), loopinfo.Analysis.Get(c, f))
	return passmgr.ChangedIf(changed, domtree.Analysis, domtree.FrontierAnalysis, loopinfo.Analysis), nil
}

// LCSSAPass is lcssa.
var LCSSAPass = passmgr.FunctionPass{
	Name: "lcssa",
	Doc:  "pass each value that leaves a loop through a phi in an exit block",
	Run:  runLCSSA,
}

func runLCSSA(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
	changed := loopinfo.MayHaveLoops(f) && FormAllLCSSA(domtree.Analysis.Get(c, f), loopinfo.Analysis.Get(c, f))
	return passmgr.ChangedIf(changed, passmgr.CFG), nil
}
