package extract

import (
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
)

// returned is the output that the new function returns, or nil.
func (x *extraction) returned() *ir.Instr {
	if len(x.stubs) == 1 && len(x.outputs) > 0 {
		return x.outputs[0]
	}
	return nil
}

// stored are the outputs that come back through slots. Their parameters follow those of the inputs.
func (x *extraction) stored() []*ir.Instr {
	if x.returned() != nil {
		return x.outputs[1:]
	}
	return x.outputs
}

// declare makes the new function, without a body.
func (x *extraction) declare() {
	module, ctx := x.fn.Module(), x.fn.Context()
	result := ctx.Void()
	switch {
	case x.returned() != nil:
		result = x.returned().Type()
	case len(x.stubs) == 2:
		result = ctx.Int(1)
	case len(x.stubs) > 2:
		result = ctx.Int(32)
	}
	var types []*ir.Type
	for _, v := range x.inputs {
		types = append(types, v.Type())
	}
	for range x.stored() {
		types = append(types, ctx.PtrIn(module.DataLayout().AllocaAddrSpace()))
	}
	signature := ctx.Func(result, types...)
	if x.startsVarArgs {
		signature = ctx.VariadicFunc(result, types...)
	}

	f := module.NewFunction(x.name, signature, x.fn.Type().AddrSpace())
	f.Linkage, f.Section, f.GC = ir.LinkageInternal, x.fn.Section, x.fn.GC
	f.Attrs = ctx.AttrList(x.attributes(), nil)
	if x.isEnclosed {
		f.Comdat = x.fn.Comdat
	}
	if x.hasPads {
		f.Personality = x.fn.Personality
	}
	for i, v := range x.inputs {
		f.Params()[i].SetName(v.Name())
		x.values.Set(v, f.Params()[i])
	}
	for i, v := range x.stored() {
		f.Params()[len(x.inputs)+i].SetName(cfgedit.Suffixed(v, ".out"))
	}
	x.callee = f
}

func (x *extraction) attributes() *ir.AttrSet {
	set := x.fn.Attrs.Fn().Filter(holdsForParts)
	add := func(kind ir.AttrKind, wanted bool) {
		if wanted {
			set = set.With(x.fn.Context(), ir.Attr{Kind: kind})
		}
	}
	add(ir.AttrNoInline, set.Has(ir.AttrOptNone))
	add(ir.AttrNoReturn, len(x.stubs) == 0)
	add(ir.AttrConvergent, x.convergent)
	add(ir.AttrNoDuplicate, x.noDuplicate)
	return set
}

// holdsForParts reports whether a function attribute is about all of the function's code, and not
// about its signature, its symbol or its calls.
func holdsForParts(attr ir.Attr) bool {
	switch attr.Kind {
	case ir.AttrAllocKind, ir.AttrAllocSize, ir.AttrAlignStack, ir.AttrAlwaysInline, ir.AttrBuiltin, ir.AttrConvergent,
		ir.AttrCoroElideSafe, ir.AttrCoroOnlyDestroyWhenComplete, ir.AttrHybridPatchable, ir.AttrInlineHint,
		ir.AttrJumpTable, ir.AttrMemory, ir.AttrNoBuiltin, ir.AttrNoCreateUndefOrPoison, ir.AttrNoDivergenceSource,
		ir.AttrNoDuplicate, ir.AttrNoInline, ir.AttrNoMerge, ir.AttrNonLazyBind, ir.AttrNoReturn, ir.AttrReturnsTwice,
		ir.AttrSpeculatable, ir.AttrWillReturn:
		return false
	}
	for _, prefix := range [...]string{
		"alloc-", "cmse_", "dontcall-", "instrument-function-", "interrupt", "modular-format", "patchable-function", "signal", "thunk", "wasm-",
	} {
		if strings.HasPrefix(attr.Key, prefix) {
			return false
		}
	}
	return true
}

// moveBody hands the region's slots and blocks over to the new function.
func (x *extraction) moveBody() error {
	f := x.callee
	root := f.AddBlock("newFuncRoot")
	for _, slot := range x.slots {
		moved := f.CloneInstr(slot, nil).Named(slot.Name())
		root.Append(moved)
		x.values.Set(slot, moved)
	}
	start := ir.AtEnd(root).Unreachable()
	x.copyDeclarations(start)
	for _, stub := range x.stubs {
		branch := stub.Last()
		ir.Before(branch).Unreachable() // until finishExits
		branch.Erase()
	}
	x.header().ReplacePhiPred(x.replacement, root)
	f.AdoptBlocks(x.blocks, x.inside)
	ir.Before(start).Br(x.header()).TakeDebugRecords(start)
	start.Erase()
	for _, slot := range x.slots {
		slot.Erase()
	}
	return x.moveDebugInfo()
}

// inside returns what stands for a value in the new function. Only a debug record can name a local
// that has no counterpart there.
func (x *extraction) inside(v ir.Value) ir.Value {
	if _, local := v.(ir.Local); !local {
		return v
	}
	if to := x.values.Lookup(v); to != nil {
		return to
	}
	return ir.Poison(v.Type())
}

// finishExits makes the new function hand back its outputs, and tell which exit it took.
func (x *extraction) finishExits() {
	for i, stub := range x.stubs {
		end := stub.Last()
		var result ir.Value
		if x.returned() != nil {
			result = x.returned()
		} else if len(x.stubs) > 1 {
			result = x.exitCode(i)
		}
		ir.Before(end).Ret(result)
		end.Erase()
	}
	for i, value := range x.stored() {
		ir.Before(x.placeToStore(value)).Store(value, x.callee.Params()[len(x.inputs)+i])
	}
}

func (x *extraction) exitCode(i int) *ir.Const {
	if len(x.stubs) == 2 {
		return x.fn.Context().Bool(i == 0)
	}
	return ir.NewInt(x.callee.Signature().Result(), int64(i))
}

// placeToStore returns the instruction ahead of which an output is saved. It dominates a sole exit,
// but maybe not each of several.
func (x *extraction) placeToStore(value *ir.Instr) *ir.Instr {
	switch {
	case len(x.stubs) == 1:
		return x.stubs[0].Last()
	case value.Op() == ir.OpInvoke:
		return cfgedit.Editor{}.SplitEdge(value.Block(), value.Succ(0)).Last()
	case value.Op() == ir.OpPhi:
		return value.Block().Last()
	}
	return value.Next()
}
