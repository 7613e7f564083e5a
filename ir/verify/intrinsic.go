package verify

import "github.com/loopopt/loopopt/ir"

// intrinsicSignature is checked at calls, since LLVM lets an unused declaration be. It reports whether
// the intrinsic is one whose rules are known.
func (v *verifier) intrinsicSignature(f *ir.Function) bool {
	if known, checked := v.goodIntrinsics[f]; checked {
		return known
	}
	name, _, known := ir.MatchIntrinsic(f.Name(), f.Signature())
	if !known && ir.IsKnownIntrinsic(f.Name()) {
		v.failf("the intrinsic %s cannot have type %s", f, f.Signature())
	} else if known && name != f.Name() {
		v.failf("the intrinsic %s must be named @%s to match its type", f, name)
	}
	remember(&v.goodIntrinsics, f, known)
	return known
}

func (v *verifier) intrinsicCall(in *ir.Instr, callee *ir.Function) {
	v.requireType(in.Signature(), callee.Signature(), "the call of an intrinsic")
	known := v.intrinsicSignature(callee)
	for i, set := range callee.Attrs.Params() {
		if set.Has(ir.AttrImmArg) && i < in.NumArgs() {
			if c, ok := in.Operand(i).(*ir.Const); !ok || c.Kind() > ir.ConstFloat {
				v.failf("argument %d of %s must be a literal number", i, callee)
			}
		}
	}
	if in.Op() == ir.OpInvoke && known && !in.HasTrait(ir.Invokable) {
		v.failf("the intrinsic %s cannot be invoked", callee)
	}
	if known && in.NumArgs() > 0 {
		v.intrinsicOperands(in, callee.Intrinsic())
	}
	v.intrinsicPlace(in, callee.Intrinsic())
}

// intrinsicPlace checks the intrinsics that cannot stand just anywhere.
func (v *verifier) intrinsicPlace(in *ir.Instr, name string) {
	switch name {
	case "llvm.va_start":
		v.require(v.fn.Signature().IsVariadic(), "llvm.va_start needs a variadic function")
	case "llvm.gcroot", "llvm.gcread", "llvm.gcwrite", "llvm.experimental.gc.statepoint":
		v.require(v.fn.GC != "", "this intrinsic needs a function with a garbage collector")
	case "llvm.localescape":
		v.localEscapes++
		v.require(in.Block().IsEntry() && v.localEscapes == 1, "llvm.localescape can be called once, in the entry block")
	case "llvm.experimental.convergence.entry":
		v.require(in.Block().IsEntry() && v.fn.HasAttr(ir.AttrConvergent),
			"the entry token belongs in the entry block of a convergent function")
	case "llvm.experimental.guard", "llvm.experimental.deoptimize":
		_, ok := in.Bundle("deopt")
		v.require(ok, "this intrinsic needs a deopt bundle")
		if name == "llvm.experimental.deoptimize" {
			next := in.Next()
			v.requireType(in.Type(), v.fn.Signature().Result(), "the result")
			v.require(next.Op() == ir.OpRet && (next.NumOperands() == 0 || next.Operand(0) == in),
				"the result of llvm.experimental.deoptimize must be returned at once")
		}
	}
}
