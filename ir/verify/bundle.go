package verify

import (
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir"
)

// soleBundles can stand on a call only once.
var soleBundles = [...]string{
	"deopt", "gc-transition", "gc-live", "funclet", "cfguardtarget", "ptrauth", "kcfi", "preallocated",
	"clang.arc.attachedcall", "convergencectrl",
}

func (v *verifier) bundles(in *ir.Instr) {
	var seen [len(soleBundles)]bool
	for bundle := range in.Bundles() {
		if i := slices.Index(soleBundles[:], bundle.Tag); i >= 0 {
			if seen[i] {
				v.failf("a call can have only one %q bundle", bundle.Tag)
			}
			seen[i] = true
		}
		if in.Intrinsic() == "llvm.assume" {
			v.assumption(bundle)
		} else {
			v.bundle(in, bundle)
		}
	}
}

func (v *verifier) bundle(in *ir.Instr, bundle ir.Bundle) {
	operands := bundle.Operands
	switch one := len(operands) == 1; bundle.Tag {
	case "funclet":
		v.require(one && isFuncletPad(operands[0]), "a funclet bundle must hold one catchpad or cleanuppad")
	case "convergencectrl":
		v.require(one && isConvergenceToken(operands[0]), "a convergencectrl bundle must hold one convergence token")
		v.require(in.HasFnAttr(ir.AttrConvergent), "only a convergent call can have a convergencectrl bundle")
	case "ptrauth":
		v.require(len(operands) == 2 && isInt32(operands[0]) && operands[1].Type() == in.Type().Context().Int(64),
			"a ptrauth bundle must hold a constant i32 and an i64")
		v.require(in.CalledFunc() == nil, "a direct call cannot have a ptrauth bundle")
	case "kcfi":
		v.require(one && isInt32(operands[0]), "a kcfi bundle must hold one constant i32")
	case "cfguardtarget":
		v.require(one, "a cfguardtarget bundle must hold one value")
	case "preallocated":
		v.require(one && isCallOf(operands[0], "llvm.call.preallocated.setup"),
			"a preallocated bundle must hold the token of llvm.call.preallocated.setup")
	case "clang.arc.attachedcall":
		v.require(in.Type().IsPointer() || in.Type().IsVoid() && in.HasFnAttr(ir.AttrNoReturn),
			"a call with a clang.arc.attachedcall bundle must return a pointer, or not at all")
		v.require(one && ir.IsConstant(operands[0]), "a clang.arc.attachedcall bundle must hold one function")
	}
}

// assumption checks a bundle of llvm.assume, which is mostly an attribute: a value and the argument.
func (v *verifier) assumption(bundle ir.Bundle) {
	operands := bundle.Operands
	n := len(operands)
	switch bundle.Tag {
	case "ignore":
	case "separate_storage":
		v.require(n == 2 && operands[0].Type().IsPointer() && operands[1].Type().IsPointer(),
			"a separate_storage assumption must hold two pointers")
	case "align", "dereferenceable":
		v.require((n == 2 || n == 3 && bundle.Tag == "align") && operands[0].Type().IsPointer() &&
			operands[1].Type().IsInt() && operands[n-1].Type().IsInt(), "this assumption must hold a pointer and integers")
	default:
		for kind := range ir.AttrString {
			if kind.String() == bundle.Tag {
				v.require(n <= 1 || n == 2 && kind.Info().Form == ir.FormInt, "this assumption has too many operands")
				return
			}
		}
		v.failf("the assumption %q is no attribute", clip(bundle.Tag))
	}
}

func isInt32(v ir.Value) bool {
	n, ok := ir.IntValue(v)
	return ok && n.Width() == 32
}

func isCallOf(v ir.Value, intrinsic string) bool {
	in, ok := v.(*ir.Instr)
	return ok && in.Intrinsic() == intrinsic
}

const convergencePrefix = "llvm.experimental.convergence."

func isConvergenceToken(v ir.Value) bool {
	def, ok := v.(*ir.Instr)
	return ok && strings.HasPrefix(def.Intrinsic(), convergencePrefix)
}

// convergence is what the convergent calls of a function have shown so far.
type convergence struct {
	controlled, uncontrolled bool
	lastBlock                *ir.Block
}

func (v *verifier) convergentCall(in *ir.Instr) {
	_, hasToken := in.Bundle("convergencectrl")
	kind, makesToken := strings.CutPrefix(in.Intrinsic(), convergencePrefix)
	state := &v.convergence
	if makesToken {
		v.require(hasToken == (kind == "loop"), "a loop token, and no other, is made from another convergence token")
		v.require(kind == "anchor" || state.lastBlock != in.Block(), "this token must be the first convergent call of its block")
	}
	state.lastBlock = in.Block()
	state.controlled = state.controlled || hasToken || makesToken
	state.uncontrolled = state.uncontrolled || !hasToken && !makesToken
	v.require(!state.controlled || !state.uncontrolled, "either all convergent calls of a function have a token, or none")
}
