package driver

import (
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/widen"
	"github.com/loopopt/loopopt/utils/loopform"
)

// loopPasses bring loops and their counters into canonical form.
func loopPasses() []passmgr.Pass {
	return []passmgr.Pass{
		loopform.SimplifyPass, loopform.LCSSAPass, widen.Pass,
	}
}
