package indvars

import (
	"sync"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/loopedit"
)

// rewriteExitValues computes what the loop hands on from its count, where that is cheap or saves the loop.
func (x *simplifier) rewriteExitValues() {
	if x.exitValues == "never" {
		return
	}
	hasEffects := sync.OnceValue(func() bool { return loopedit.HasEffects(x.loop) })
	x.edit.ReplaceExitValues(x.loop, func(v loopedit.ExitValue) bool {
		// On the way to a panic, the counter itself is the cheapest there is.
		if v.Cost > 0 && v.Exit.Terminator().Op() == ir.OpUnreachable && hasEffects() {
			return false
		}
		if v.Cost > x.budget && x.exitValues != "always" && !v.FreesLoop {
			x.c.Missed(x.loop.Site(), "ExitValueTooCostly",
				"{Value} is not computed after the loop: that costs {Cost}, and the budget is {Budget}",
				v.Value, v.Cost, x.budget)
			return false
		}
		x.c.Passed(x.loop.Site(), "ExitValue", "{Value} is computed without the loop", v.Value)
		x.did("exit values replaced")
		return true
	})
}
