package driver

import (
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/instcombine"
	"github.com/loopopt/loopopt/transforms/instsimplify"
	"github.com/loopopt/loopopt/transforms/jumpthreading"
	"github.com/loopopt/loopopt/transforms/lowering"
	"github.com/loopopt/loopopt/transforms/memcpyopt"
	"github.com/loopopt/loopopt/transforms/sink"
	"github.com/loopopt/loopopt/transforms/slp"
)

// scalarPasses tidy the values and branches of a function.
func scalarPasses() []passmgr.Pass {
	return []passmgr.Pass{
		instsimplify.Pass, instcombine.Pass, jumpthreading.Pass, lowering.ExpectPass, lowering.ConstantPass, sink.Pass,
		memcpyopt.Pass, slp.Pass,
	}
}
