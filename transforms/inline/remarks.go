package inline

import (
	"strconv"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

func (in *inliner) reportMiss(call *ir.Instr, cost Cost) {
	if !in.c.Wants(passmgr.RemarkMissed) {
		return
	}
	at, callee, caller := passmgr.At(call), call.CalledFunc(), call.Func()
	switch {
	case in.dropUnused:
		in.c.Missed(at, "NotInlined", "'{Callee}' is not inlined into '{Caller}': {Reason}", callee, caller, cost.Never)
	case cost.Never != nil:
		in.c.Missed(at, "NeverInline", "'{Callee}' not inlined into '{Caller}' because it should never be inlined (cost=never): {Reason}",
			callee, caller, cost.Never)
	default:
		in.c.Missed(at, "TooCostly", "'{Callee}' not inlined into '{Caller}' because too costly to inline (cost={Cost}, threshold={Threshold})",
			callee, caller, cost.Value, cost.Threshold)
	}
}

func (in *inliner) reportSuccess(call *ir.Instr, cost Cost) {
	if !in.c.Wants(passmgr.RemarkPassed) {
		return
	}
	name, message := "Inlined", "'{Callee}' inlined into '{Caller}' with "
	args := []any{call.CalledFunc(), call.Func()}
	if cost.Always {
		name, message, args = "AlwaysInline", message+"(cost=always): {Reason}", append(args, "always inline attribute")
	} else {
		message, args = message+"(cost={Cost}, threshold={Threshold})", append(args, cost.Value, cost.Threshold)
	}
	if call.Loc() != nil {
		message, args = message+" at callsite {String};", append(args, describeSite(call.Loc()))
	}
	in.c.Passed(passmgr.At(call), name, message, args...)
}

// describeSite writes a location's chain as "f:1:7 @ main:3:2", with lines counted from each function's first.
func describeSite(loc *ir.Metadata) string {
	text := ""
	for ; loc != nil; loc = loc.InlinedAt() {
		if text != "" {
			text += " @ "
		}
		subprogram := loc.Subprogram()
		name := subprogram.Field("linkageName").Text()
		if name == "" {
			name = subprogram.Field("name").Text()
		}
		text += name + ":" + strconv.Itoa(loc.Line()-subprogram.Line()) + ":" + strconv.Itoa(loc.Column())
	}
	return text
}
