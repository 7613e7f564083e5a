package driver

import "github.com/loopopt/loopopt/passmgr"

func scalarPasses() passmgr.Plugin {
	return passmgr.Plugin{
		Passes:   []passmgr.Pass{},
		Analyses: []passmgr.AnyAnalysis{},
	}
}
