// Package globalopt marks as constant the local variables that nothing writes, so that loads from them fold:
//
//	@weights = internal global [2 x i32] [i32 3, i32 4]    =>    @weights = internal constant [2 x i32] [i32 3, i32 4]
package globalopt

import (
	"github.com/loopopt/loopopt/analysis/callgraph"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// Pass is globalopt.
var Pass = passmgr.ModulePass{
	Name: "globalopt",
	Doc:  "mark as constant the local variables that nothing writes",
	Run:  runPass,
}

// maxUses is how many uses of addresses are followed from one mention of a variable.
const maxUses = 256

func runPass(c *passmgr.Context, m *ir.Module) (passmgr.Preserved, error) {
	marked := 0
	for v := range m.Variables() {
		if isCandidate(v) && isOnlyRead(v, callgraph.UsersAnalysis.Get(c, m).Of(v)) {
			v.IsConstant = true
			marked++
		}
	}
	c.Count("variables marked constant", marked)
	return passmgr.ChangedIf(marked > 0, passmgr.CFG), nil
}

// isCandidate reports whether all who may write a variable are in the module, and it may move to read-only memory.
// A large array of zeros would then take room in the file.
func isCandidate(v *ir.Variable) bool {
	isPlain := !v.ExternallyInitialized && v.Section == "" && v.ThreadLocal == ir.TLSNone && v.Type().AddrSpace() == 0
	return isPlain && !v.IsConstant && v.Linkage.IsLocal() && v.Init != nil && !ir.IsZero(v.Init) && !ir.IsUndefined(v.Init)
}

func isOnlyRead(v *ir.Variable, users []callgraph.User) bool {
	for _, u := range users {
		left := maxUses
		isAddress := u.Instr != nil && valuefacts.UnderlyingObject(u.Instr.Operand(u.Operand)) == ir.Value(v)
		if !isAddress || !onlyReads(u.Instr, u.Operand, &left) {
			return false
		}
	}
	return len(users) > 0
}

// onlyReads reports whether an operand that is an address leads to nothing but reads, within so many uses.
func onlyReads(in *ir.Instr, operand int, left *int) bool {
	*left--
	if *left < 0 {
		return false
	}
	switch in.Op() {
	case ir.OpLoad:
		return in.IsPlainAccess()
	case ir.OpGEP, ir.OpSelect:
		for u := range in.Uses() {
			if !onlyReads(u.User(), u.Index(), left) {
				return false
			}
		}
		return true
	case ir.OpCall, ir.OpInvoke:
		isArgument := operand < in.NumArgs() && !in.IsVolatile() && !in.HasArgAttr(operand, ir.AttrReturned)
		return isArgument && in.ArgCaptures(operand) == ir.CapturesNone && in.ArgAccess(operand)&ir.Writes == 0
	}
	return false
}
