package driver

import (
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/instsimplify"
)

// scalarPasses tidy the values and branches of a function.
func scalarPasses() []passmgr.Pass {
	return []passmgr.Pass{
		instsimplify.Pass,
	}
}
