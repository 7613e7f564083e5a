package driver

import (
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/licm"
	"github.com/loopopt/loopopt/transforms/unroll"
)

func unrollPasses() passmgr.Plugin {
	return passmgr.Plugin{
		Passes:   []passmgr.Pass{unroll.FullPass, unroll.Pass, licm.Pass},
		Analyses: []passmgr.AnyAnalysis{scev.Analysis},
	}
}
