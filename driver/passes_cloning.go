package driver

import (
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/hooks"
	"github.com/loopopt/loopopt/transforms/inline"
	"github.com/loopopt/loopopt/transforms/loopextract"
	"github.com/loopopt/loopopt/transforms/partial"
	"github.com/loopopt/loopopt/transforms/rotate"
	"github.com/loopopt/loopopt/transforms/specialize"
	"github.com/loopopt/loopopt/transforms/unroll"
	"github.com/loopopt/loopopt/transforms/unswitch"
)

// cloningPasses copy or move loops and functions, or must run before that happens.
func cloningPasses() []passmgr.Pass {
	return []passmgr.Pass{
		unroll.FullPass, unroll.Pass, rotate.Pass, unswitch.Pass,
		inline.Pass, inline.AlwaysPass, partial.Pass, specialize.Pass, loopextract.Pass, hooks.Pass,
	}
}
