// Package hooks calls a function on entry to another and ahead of its returns, as clang's
// -finstrument-functions asks by attributes:
//
//	define void @f() "instrument-function-entry"="__cyg_profile_func_enter" {
//	  ret void
//	}
//
// becomes
//
//	define void @f() {
//	  %1 = call ptr @llvm.returnaddress(i32 0)
//	  call void @__cyg_profile_func_enter(ptr @f, ptr %1)
//	  ret void
//	}
//
// It runs ahead of the inliner, so that an inlined function is still reported. The attributes that end
// in -inlined are left to the code generator.
package hooks

import (
	"fmt"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

const (
	entryKey = "instrument-function-entry"
	exitKey  = "instrument-function-exit"
)

// Pass is ee-instrument.
var Pass = passmgr.FunctionPass{
	Name:     "ee-instrument",
	Doc:      "call the entry and exit hooks that -finstrument-functions asks for",
	Required: true,
	Run:      run,
}

// Pending reports whether f asks for hooks that [Pass] has not added yet.
func Pending(f *ir.Function) bool { return hookOf(f, entryKey) != "" || hookOf(f, exitKey) != "" }

func hookOf(f *ir.Function, key string) string {
	name, _ := f.Attrs.Fn().Lookup(key)
	return name
}

func run(_ *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
	// A naked function has no frame to call from, and an available_externally one may have no address.
	if !Pending(f) || f.HasAttr(ir.AttrNaked) || f.Linkage == ir.LinkageAvailableExternally {
		return passmgr.Unchanged(), nil
	}
	entry, exit := hookOf(f, entryKey), hookOf(f, exitKey)
	for _, name := range [...]string{entry, exit} {
		if name != "" && !isBare(name) && !takesAddresses(name) {
			return passmgr.Unchanged(), fmt.Errorf("the arguments of the hook '%s' are unknown", name)
		}
	}
	if entry != "" {
		callHook(entry, f.Entry().First(), locationIn(f, int(f.Subprogram().NumField("scopeLine"))))
	}
	for b := range f.Blocks() {
		if exit == "" || b.Last().Op() != ir.OpRet {
			continue
		}
		at := lastStep(b.Last())
		loc := at.Loc()
		if loc == nil {
			loc = locationIn(f, 0)
		}
		callHook(exit, at, loc)
	}
	rest := f.Attrs.Fn().Filter(func(a ir.Attr) bool { return a.Key != entryKey && a.Key != exitKey })
	f.Attrs = f.Attrs.WithFn(f.Context(), rest)
	return passmgr.Changed(), nil
}

func isBare(hook string) bool { return hook == "__cyg_profile_func_enter_bare" }

// takesAddresses reports whether a hook is told the function and where it was called from.
func takesAddresses(hook string) bool {
	return hook == "__cyg_profile_func_enter" || hook == "__cyg_profile_func_exit"
}

// lastStep returns the call that nothing may part from a return, or else the return.
func lastStep(ret *ir.Instr) *ir.Instr {
	if call := ret.FinalCall(); call != nil {
		return call
	}
	return ret
}

func locationIn(f *ir.Function, line int) *ir.Metadata {
	if f.Subprogram() == nil {
		return nil
	}
	return f.Module().Location(line, 0, f.Subprogram(), nil)
}

func callHook(name string, at *ir.Instr, loc *ir.Metadata) {
	f, build := at.Func(), ir.Before(at)
	m, ctx := f.Module(), f.Context()
	build.Loc = loc
	var calls []*ir.Instr
	var args []ir.Value
	var types []*ir.Type
	if takesAddresses(name) {
		from := build.Call(m.DeclareIntrinsic(ir.IntrinsicReturnAddress), ir.Zero(ctx.Int(32)))
		calls, args, types = append(calls, from), []ir.Value{f, from}, []*ir.Type{f.Type(), from.Type()}
	}
	// The module may declare the hook with another type, or define it as an alias.
	signature := ctx.Func(ctx.Void(), types...)
	hook := m.Lookup(name)
	if hook == nil {
		hook = m.Declare(name, signature, nil)
	}
	calls = append(calls, build.CallIndirect(signature, hook, args...))
	if f.HasAttr(ir.AttrStrictFP) {
		for _, call := range calls {
			call.SetAttrs(ctx.AttrList(ctx.AttrSet(ir.Attr{Kind: ir.AttrStrictFP}), nil))
		}
	}
}
