package driver

import (
	"github.com/loopopt/loopopt/analysis/callgraph"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/globaldce"
	"github.com/loopopt/loopopt/transforms/inline"
)

func clonePasses() passmgr.Plugin {
	return passmgr.Plugin{
		Passes:   []passmgr.Pass{inline.Pass, inline.AlwaysPass, globaldce.Pass, callgraph.PrintPass},
		Analyses: []passmgr.AnyAnalysis{callgraph.Analysis, callgraph.UsersAnalysis},
	}
}
