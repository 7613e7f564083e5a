package bitcode

import (
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir"
)

// These upgrades apply to bitcode alone. Package upgrade has those that text needs too.

// takeAttr removes a string attribute from a function, and returns its value.
func takeAttr(f *ir.Function, key string) (value string, ok bool) {
	if value, ok = f.Attrs.Fn().Lookup(key); ok {
		f.Attrs = f.Attrs.WithFn(f.Context(), f.Attrs.Fn().Filter(func(a ir.Attr) bool { return a.Key != key }))
	}
	return value, ok
}

// upgradeUnsafeAtomics moves a permission of AMD's GPUs from a function to its floating-point atomics.
func upgradeUnsafeAtomics(f *ir.Function) {
	if value, _ := takeAttr(f, "amdgpu-unsafe-fp-atomics"); value != "true" {
		return
	}
	for in := range f.Instrs() {
		if in.Op() == ir.OpAtomicRMW && in.RMWOp() != ir.RMWXchg && in.Type().Scalar().IsFloat() {
			for _, kind := range []string{"no.fine.grained.host.memory", "no.remote.memory.access", "ignore.denormal.mode"} {
				in.SetMetadata("amdgpu."+kind, f.Module().Tuple())
			}
		}
	}
}

// upgradeStrictCall handles a strictfp call in a function that is not, which only keeps it from being folded.
func upgradeStrictCall(call *ir.Instr) {
	f := call.Func()
	if !f.HasAttr(ir.AttrStrictFP) && !strings.HasPrefix(call.Intrinsic(), "llvm.experimental.constrained.") {
		set := call.Attrs().Fn().Without(ir.AttrStrictFP).With(f.Context(), ir.Attr{Kind: ir.AttrNoBuiltin})
		call.SetAttrs(call.Attrs().WithFn(f.Context(), set))
	}
}

var exclusiveAccesses = []string{
	"llvm.aarch64.ldxr.", "llvm.aarch64.ldaxr.", "llvm.aarch64.stxr.", "llvm.aarch64.stlxr.",
	"llvm.arm.ldrex.", "llvm.arm.ldaex.", "llvm.arm.strex.", "llvm.arm.stlex.",
}

// upgradeExclusiveAccess keeps the size of an exclusive load or store, which only its typed pointer gave.
func upgradeExclusiveAccess(call *ir.Instr, pointee *ir.Type) {
	name := call.Intrinsic()
	if pointee == nil || name == "" || !slices.ContainsFunc(exclusiveAccesses, func(s string) bool { return strings.HasPrefix(name, s) }) {
		return
	}
	ctx, address := pointee.Context(), call.NumArgs()-1
	set := call.Attrs().Param(address).With(ctx, ir.Attr{Kind: ir.AttrElementType, Type: pointee})
	call.SetAttrs(call.Attrs().WithParam(ctx, address, set))
}

// upgradeAsmGoto turns the block addresses that end the arguments of LLVM 14's callbr into label constraints.
func upgradeAsmGoto(call *ir.Instr) {
	callee, isAsm := call.Callee().(*ir.InlineAsm)
	signature, labels := call.Signature(), call.NumSuccs()-1
	kept := len(signature.Params()) - labels
	if !isAsm || labels == 0 || kept < 0 || signature.IsVariadic() || strings.Contains(callee.Asm().Constraints, "!") {
		return
	}
	asm := callee.Asm()
	constraints := strings.Split(asm.Constraints, ",")
	var withArgs []int
	for i, c := range constraints {
		if !strings.HasPrefix(c, "~") && (!strings.HasPrefix(c, "=") || strings.HasPrefix(c, "=*")) {
			withArgs = append(withArgs, i)
		}
	}
	if len(withArgs) != kept+labels {
		return
	}
	for i := range labels {
		if address, ok := call.Operand(kept + i).(*ir.Const); !ok || address.Block() != call.Succ(1+i) {
			return
		}
	}
	for _, i := range withArgs[kept:] {
		constraints[i] = "!" + constraints[i]
		call.RemoveOperand(kept)
	}
	ctx, attrs := signature.Context(), call.Attrs()
	asm.Constraints, asm.Signature = strings.Join(constraints, ","), ctx.Func(signature.Result(), signature.Params()[:kept]...)
	call.SetCallee(ir.NewInlineAsm(asm))
	call.SetSignature(asm.Signature)
	call.SetAttrs(ctx.AttrList(attrs.Fn(), attrs.Ret(), attrs.Params()[:min(kept, len(attrs.Params()))]...))
}

// upgradeLocalImports moves the imports within functions, which compile units listed up to LLVM 16, to
// their subprograms.
func upgradeLocalImports(m *ir.Module) {
	imports, retained := ir.DICompileUnit.FieldByName("imports").Index, ir.DISubprogram.FieldByName("retainedNodes").Index
	for _, unit := range m.NamedNodes("llvm.dbg.cu") {
		if !unit.Is(ir.DICompileUnit) {
			continue
		}
		var kept []*ir.Metadata
		moved := map[*ir.Metadata][]*ir.Metadata{}
		for _, entity := range unit.Ref(imports).Refs() {
			scope := entity.Scope()
			isLocal := scope.Is(ir.DISubprogram) || scope.Is(ir.DILexicalBlock) || scope.Is(ir.DILexicalBlockFile)
			if isLocal && scope.Subprogram().IsDistinct() {
				moved[scope.Subprogram()] = append(moved[scope.Subprogram()], entity)
			} else {
				kept = append(kept, entity)
			}
		}
		for owner, entities := range moved {
			owner.SetRef(retained, m.Tuple(slices.Concat(owner.Ref(retained).Refs(), entities)...))
		}
		if len(moved) > 0 {
			unit.SetRef(imports, m.Tuple(kept...))
		}
	}
}
