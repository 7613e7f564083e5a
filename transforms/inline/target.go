package inline

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/target"
)

// targetAllows reports whether the callee's code can be compiled as part of the caller.
func targetAllows(caller, callee *ir.Function, body *summary) bool {
	a, b := caller.Attrs.Fn(), callee.Attrs.Fn()
	if a == b || sameString(a, b, "target-cpu") && sameString(a, b, "target-features") {
		return true
	}
	outer, inner := target.Of(caller), target.Of(callee)
	// With more features, a call that passes vectors would pass them in other registers.
	return outer.Runs(inner) && (!body.passesVectors || outer.SameInstructions(inner))
}
