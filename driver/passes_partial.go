package driver

import (
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/loopextract"
)

func partialPasses() passmgr.Plugin {
	return passmgr.Plugin{Passes: []passmgr.Pass{loopextract.Pass}}
}
