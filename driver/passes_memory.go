package driver

import (
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/cse"
	"github.com/loopopt/loopopt/transforms/dce"
	"github.com/loopopt/loopopt/transforms/dse"
	"github.com/loopopt/loopopt/transforms/gvn"
	"github.com/loopopt/loopopt/transforms/licm"
	"github.com/loopopt/loopopt/transforms/mem2reg"
	"github.com/loopopt/loopopt/transforms/simplifycfg"
)

// memoryPasses put memory into registers, and remove or move what is redundant.
func memoryPasses() []passmgr.Pass {
	return []passmgr.Pass{
		mem2reg.Pass, mem2reg.SROAPass, cse.Pass, simplifycfg.Pass, dce.Pass, licm.Pass, gvn.Pass, dse.Pass,
	}
}
