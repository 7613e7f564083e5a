package driver

import (
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/rotate"
	"github.com/loopopt/loopopt/transforms/unswitch"
)

func unswitchPasses() passmgr.Plugin {
	return passmgr.Plugin{Passes: []passmgr.Pass{rotate.Pass, unswitch.Pass}}
}
