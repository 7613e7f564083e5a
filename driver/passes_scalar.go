package driver

import (
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/cse"
	"github.com/loopopt/loopopt/transforms/dce"
	"github.com/loopopt/loopopt/transforms/instsimplify"
	"github.com/loopopt/loopopt/transforms/mem2reg"
	"github.com/loopopt/loopopt/transforms/simplifycfg"
	"github.com/loopopt/loopopt/transforms/widen"
)

func scalarPasses() passmgr.Plugin {
	return passmgr.Plugin{Passes: []passmgr.Pass{mem2reg.Pass, mem2reg.SROAPass, cse.Pass, instsimplify.Pass, simplifycfg.Pass, dce.Pass, widen.Pass}}
}
