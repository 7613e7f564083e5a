package verify

import (
	"math/bits"

	"github.com/loopopt/loopopt/ir"
)

const maxAlign = 1 << 32

func (v *verifier) alignment(align uint64) {
	v.require(bits.OnesCount64(align) <= 1 && align <= maxAlign, "an alignment must be a power of two, 2^32 at most")
}

func (v *verifier) global(g ir.Global) {
	v.at.Global = g
	v.linkage(g)
	switch g := g.(type) {
	case *ir.Variable:
		v.variable(g)
	case *ir.Alias:
		v.alias(g)
	case *ir.IFunc:
		v.ifunc(g)
	case *ir.Function:
		v.function(g)
	}
	if g.HasAttachments() {
		v.globalAttachments(g)
	}
}

func (v *verifier) globalAttachments(g ir.Global) {
	v.at = Error{Global: g}
	for kind, md := range g.Attachments() {
		v.globalAttachment(g, kind, md)
	}
}

// lacksDefinition reports whether the linker finds no definition here.
func lacksDefinition(g ir.Global) bool {
	return g.IsDeclaration() || g.Props().Linkage == ir.LinkageAvailableExternally
}

func (v *verifier) linkage(g ir.Global) {
	props := g.Props()
	linkage := props.Linkage
	_, isVariable := g.(*ir.Variable)
	if g.IsDeclaration() {
		v.require(linkage == ir.LinkageExternal || linkage == ir.LinkageExternWeak,
			"a declaration must have external or extern_weak linkage")
	} else {
		v.require(linkage != ir.LinkageExternWeak, "a definition cannot have extern_weak linkage")
	}
	v.require(linkage != ir.LinkageAppending || isVariable && g.ValueType().Kind() == ir.TypeArray,
		"only a variable of array type can have appending linkage")
	v.require(linkage != ir.LinkageCommon || isVariable, "only a variable can have common linkage")
	v.require(props.Comdat == nil || !lacksDefinition(g), "a declaration cannot be in a comdat")
	v.require(!linkage.IsLocal() || props.Visibility == ir.VisibilityDefault && props.DLLStorage == ir.DLLDefault,
		"a global with local linkage must have default visibility and no DLL storage class")
	switch props.DLLStorage {
	case ir.DLLImport:
		v.require(props.Visibility == ir.VisibilityDefault && !props.DSOLocal && lacksDefinition(g),
			"dllimport needs a declaration with default visibility that is not dso_local")
	case ir.DLLExport:
		v.require(props.Visibility != ir.VisibilityHidden, "a dllexport global cannot be hidden")
	}
	v.alignment(props.Align)
}

func (v *verifier) variable(g *ir.Variable) {
	t := g.ValueType()
	v.require(isData(t) && t.Kind() != ir.TypeX86AMX, "a variable cannot have this type")
	v.require(v.factsOf(t)&typeScalable == 0, "a variable cannot hold scalable vectors")
	if g.Init == nil {
		return
	}
	v.requireType(g.Init.Type(), t, "the initialiser")
	v.require(v.isSized(t), "an initialiser must have a sized type")
	v.constant(g.Init)
	init, _ := g.Init.(*ir.Const)
	if g.Linkage == ir.LinkageCommon {
		v.require(init != nil && init.IsZero() && !g.IsConstant && g.Comdat == nil,
			"a common variable must be zero, and neither constant nor in a comdat")
	}
	switch g.Name() {
	case "llvm.global_ctors", "llvm.global_dtors":
		v.require(g.Linkage == ir.LinkageAppending, "this variable must have appending linkage")
		entry := t.Elem()
		v.require(entry.Kind() == ir.TypeStruct && entry.Len() == 3 && entry.At(0) == t.Context().Int(32) &&
			entry.At(1).IsPointer() && entry.At(2).IsPointer(), "the entries of this variable must have type { i32, ptr, ptr }")
	case "llvm.used", "llvm.compiler.used":
		v.require(g.Linkage == ir.LinkageAppending, "this variable must have appending linkage")
		v.require(t.Elem().IsPointer() && init != nil, "this variable must be an array of pointers")
		for i := range t.Len() {
			member, ok := stripCasts(init.Elem(i)).(ir.Global)
			v.require(ok && member.Name() != "", "the entries of this variable must be globals with names")
		}
	}
}

// stripCasts looks through what keeps an address the same.
func stripCasts(c ir.Constant) ir.Constant {
	for {
		expr, ok := c.(*ir.Const)
		if !ok || expr.Op() != ir.OpBitCast && expr.Op() != ir.OpAddrSpaceCast && expr.Op() != ir.OpGEP {
			return c
		}
		for _, index := range expr.Operands()[1:] {
			if index, ok := index.(*ir.Const); !ok || !index.IsZero() {
				return c
			}
		}
		c = expr.Operands()[0]
	}
}

func (v *verifier) alias(a *ir.Alias) {
	v.require(a.Aliasee != nil, "an alias needs an aliasee")
	v.requireType(a.Aliasee.Type(), a.Type(), "the aliasee")
	c, isConst := a.Aliasee.(*ir.Const)
	v.require(!isConst || c.Kind() == ir.ConstExpr, "an aliasee must be a global or a constant expression")
	v.constant(a.Aliasee)
	v.followAlias(a)
}

func (v *verifier) followAlias(a *ir.Alias) {
	switch v.aliases[a] {
	case inProgress:
		v.fail("aliases cannot form a cycle")
	case unvisited:
		outcome := unvisited
		remember(&v.aliases, a, inProgress)
		defer func() { v.aliases[a] = outcome }()
		v.aliasTarget(a, a.Aliasee)
		outcome = done
	}
}

func (v *verifier) aliasTarget(a *ir.Alias, target ir.Constant) {
	switch target := target.(type) {
	case *ir.Const:
		for _, operand := range target.Operands() {
			v.aliasTarget(a, operand)
		}
	case ir.Global:
		if a.Linkage == ir.LinkageAvailableExternally {
			v.require(target.Props().Linkage == a.Linkage, "an available_externally alias needs an aliasee of that linkage")
		} else if lacksDefinition(target) {
			v.failf("an alias must lead to a definition, but %s has none", target)
		}
		if next, ok := target.(*ir.Alias); ok {
			v.require(!next.IsInterposable(), "an alias cannot lead to an alias that may be replaced")
			v.followAlias(next)
		}
	}
}

func (v *verifier) ifunc(i *ir.IFunc) {
	v.require(i.Resolver != nil, "an ifunc needs a resolver")
	v.require(i.Linkage != ir.LinkageAvailableExternally, "an ifunc cannot be available_externally")
	v.constant(i.Resolver)
	target := stripCasts(i.Resolver)
	for a, ok := target.(*ir.Alias); ok; a, ok = target.(*ir.Alias) {
		v.followAlias(a)
		target = stripCasts(a.Aliasee)
	}
	resolver, ok := target.(*ir.Function)
	v.require(ok && !lacksDefinition(resolver), "the resolver of an ifunc must be a defined function")
	v.require(resolver.Signature().Result().IsPointer(), "the resolver of an ifunc must return a pointer")
}

func (v *verifier) function(f *ir.Function) {
	v.fn = f
	v.signature(f)
	for _, c := range [...]ir.Constant{f.Personality, f.Prefix, f.Prologue} {
		v.constant(c)
	}
	v.require(f.Intrinsic() == "" || f.IsDeclaration(), `a function whose name starts with "llvm." cannot have a body`)
	v.functionDebugInfo(f)
	if f.IsDeclaration() {
		v.require(f.Personality == nil, "a declaration cannot have a personality")
	} else {
		v.functionBody(f)
	}
}

func (v *verifier) signature(f *ir.Function) {
	signature, isIntrinsic := f.Signature(), f.Intrinsic() != ""
	result := signature.Result()
	v.require(result.IsVoid() || isData(result) || result.IsToken() && isIntrinsic, "a function cannot return this type")
	v.factsOf(result)
	for i, t := range signature.Params() {
		if !isData(t) && (!isIntrinsic || !t.IsToken() && t.Kind() != ir.TypeMetadata) {
			v.failf("a parameter of this function cannot have type %s", t)
		}
		v.require(t.Kind() != ir.TypeX86AMX || isIntrinsic, "only an intrinsic can take x86_amx")
		v.factsOf(t)
		attrs := f.Attrs.Param(i)
		v.require(isIntrinsic || !attrs.Has(ir.AttrImmArg), "immarg is only for intrinsics")
		v.require(isIntrinsic || !attrs.Has(ir.AttrElementType), "elementtype is only for call sites")
		v.require(result.IsVoid() || !attrs.Has(ir.AttrSRet), "a function with an sret parameter must return void")
	}
	v.require(len(f.Attrs.Params()) <= len(signature.Params()), "there are attributes beyond the last parameter")
	v.attrList(f.Attrs, signature)
	v.require(!f.HasAttr(ir.AttrBuiltin), "builtin is only for call sites")
	v.require(!f.HasAttr(ir.AttrJumpTable) || f.UnnamedAddr == ir.UnnamedAddrGlobal, "jumptable needs unnamed_addr")
	if f.CallConv != ir.CallConvC {
		v.callingConvention(f)
	}
}

func (v *verifier) callingConvention(f *ir.Function) {
	signature := f.Signature()
	switch f.CallConv.String() {
	case "amdgpu_kernel", "spir_kernel", "amdgpu_cs_chain", "amdgpu_cs_chain_preserve":
		v.require(signature.Result().IsVoid(), "a function with this calling convention must return void")
		fallthrough
	case "fastcc", "coldcc", "intel_ocl_bicc", "ptx_kernel", "ptx_device", "amdgpu_vs", "amdgpu_hs", "amdgpu_gs", "amdgpu_ps", "amdgpu_cs":
		v.require(!signature.IsVariadic(), "a function with this calling convention cannot be variadic")
	case "x86_intrcc":
		v.require(len(signature.Params()) == 0 || f.Attrs.Param(0).Has(ir.AttrByVal), "the frame of an interrupt handler must be byval")
	}
}
