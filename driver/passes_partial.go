package driver

import (
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/loopextract"
	"github.com/loopopt/loopopt/transforms/partial"
	"github.com/loopopt/loopopt/transforms/specialize"
)

func partialPasses() passmgr.Plugin {
	return passmgr.Plugin{Passes: []passmgr.Pass{partial.Pass, specialize.Pass, loopextract.Pass}}
}
