package driver

import (
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/indvars"
	"github.com/loopopt/loopopt/transforms/irce"
	"github.com/loopopt/loopopt/transforms/loopdeletion"
	"github.com/loopopt/loopopt/transforms/loopidiom"
	"github.com/loopopt/loopopt/transforms/widen"
	"github.com/loopopt/loopopt/utils/loopform"
)

// loopPasses bring loops and their counters into canonical form, and remove what a loop need not do.
func loopPasses() []passmgr.Pass {
	return []passmgr.Pass{
		loopform.SimplifyPass, loopform.LCSSAPass, widen.Pass,
		indvars.Pass, loopdeletion.Pass, loopidiom.Pass, irce.Pass,
	}
}
