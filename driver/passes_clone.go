package driver

import (
	"github.com/loopopt/loopopt/analysis/callgraph"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/globaldce"
)

func clonePasses() passmgr.Plugin {
	return passmgr.Plugin{
		Passes:   []passmgr.Pass{globaldce.Pass, callgraph.PrintPass},
		Analyses: []passmgr.AnyAnalysis{callgraph.Analysis, callgraph.UsersAnalysis},
	}
}
