package ir

import "slices"

// SeparateAuthentication mends a call with a ptrauth bundle whose callee has become a function, which is not
// valid: llvm.ptrauth.auth checks the pointer, and the result is called without the bundle. Any other
// instruction is left alone. ReplaceAllUses does this by itself; call it after setting a callee in another way.
func (in *Instr) SeparateAuthentication() {
	if in.NumBundles() == 0 || in.block == nil {
		return
	}
	callee, isDirect := in.Callee().(*Function)
	signing, isSigned := in.Bundle("ptrauth")
	if !isDirect || !isSigned {
		return
	}
	m, build := in.fn.module, Before(in)
	build.Loc = nil // the call may be a copy whose scope has yet to change
	bits := build.Cast(OpPtrToInt, callee, m.ctx.Int(64))
	checked := build.Call(m.DeclareIntrinsic("llvm.ptrauth.auth"), append([]Value{bits}, signing.Operands...)...)
	in.SetCallee(build.Cast(OpIntToPtr, checked, callee.Type()))
	in.SetBundles(slices.DeleteFunc(slices.Collect(in.Bundles()), func(b Bundle) bool { return b.Tag == "ptrauth" })...)
}

// replaceByFunction is the part of ReplaceAllUses that may make calls direct.
func (l *local) replaceByFunction(f *Function) {
	for l.uses != nil {
		user := l.uses.user
		l.uses.Set(f)
		user.SeparateAuthentication()
	}
}
