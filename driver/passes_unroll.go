package driver

import "github.com/loopopt/loopopt/passmgr"

func unrollPasses() passmgr.Plugin {
	return passmgr.Plugin{
		Passes:   []passmgr.Pass{},
		Analyses: []passmgr.AnyAnalysis{},
	}
}
