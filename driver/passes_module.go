package driver

import (
	"github.com/loopopt/loopopt/analysis/callgraph"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/funcattrs"
	"github.com/loopopt/loopopt/transforms/globaldce"
	"github.com/loopopt/loopopt/transforms/globalopt"
	"github.com/loopopt/loopopt/transforms/lookup"
	"github.com/loopopt/loopopt/transforms/sccp"
	"github.com/loopopt/loopopt/transforms/tailcall"
	"github.com/loopopt/loopopt/transforms/tentative"
)

// modulePasses carry facts through functions and calls.
func modulePasses() []passmgr.Pass {
	return []passmgr.Pass{
		sccp.Pass, sccp.CorrelatedPass, sccp.ModulePass, funcattrs.Pass, funcattrs.LibraryPass, tailcall.Pass,
		globaldce.Pass, globalopt.Pass, lookup.Pass, callgraph.PrintPass,
		tentative.SavePass, tentative.RestorePass,
	}
}
