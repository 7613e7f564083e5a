package driver

import "github.com/loopopt/loopopt/passmgr"

func cfgPasses() passmgr.Plugin {
	return passmgr.Plugin{
		Passes:   []passmgr.Pass{},
		Analyses: []passmgr.AnyAnalysis{},
	}
}
