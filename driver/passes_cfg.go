package driver

import (
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/loopform"
)

func cfgPasses() passmgr.Plugin {
	return passmgr.Plugin{
		Passes:   []passmgr.Pass{loopform.SimplifyPass, loopform.LCSSAPass},
		Analyses: []passmgr.AnyAnalysis{domtree.Analysis, domtree.FrontierAnalysis, loopinfo.Analysis},
	}
}
