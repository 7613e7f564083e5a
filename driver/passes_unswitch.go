package driver

import "github.com/loopopt/loopopt/passmgr"

func unswitchPasses() passmgr.Plugin {
	return passmgr.Plugin{
		Passes:   []passmgr.Pass{},
		Analyses: []passmgr.AnyAnalysis{},
	}
}
