package text

import "github.com/loopopt/loopopt/ir"

// linkageWords prints linkage, dso_local and visibility, each followed by a space.
func (p *printer) linkageWords(g *ir.GlobalProps) {
	if g.Linkage != ir.LinkageExternal {
		p.leadingWord(g.Linkage.String())
	}
	implied := g.Linkage.IsLocal() || g.Visibility != ir.VisibilityDefault && g.Linkage != ir.LinkageExternWeak
	p.strIf(g.DSOLocal && !implied, "dso_local ")
	p.leadingWord(g.Visibility.String())
}

// storageWords prints what follows the visibility of a variable or an alias.
func (p *printer) storageWords(g *ir.GlobalProps) {
	p.leadingWord(g.DLLStorage.String())
	if g.ThreadLocal == ir.TLSGeneralDynamic {
		p.str("thread_local ")
	} else if g.ThreadLocal != ir.TLSNone {
		p.str("thread_local(" + g.ThreadLocal.String() + ") ")
	}
	p.leadingWord(g.UnnamedAddr.String())
}

func (p *printer) comdatRef(prefix string, g ir.Global) {
	c := g.Props().Comdat
	if c == nil {
		return
	}
	if p.str(prefix); c.Name() != g.Name() || c.Name() == "" {
		p.str("($")
		p.name(c.Name())
		p.char(')')
	}
}

func (p *printer) globalAttachments(separator string, g ir.Global) {
	if !g.HasAttachments() {
		return
	}
	for kind, md := range g.Attachments() {
		p.attachment(separator, kind, md)
	}
}

func (p *printer) variable(v *ir.Variable) {
	p.globalName(v)
	p.str(" = ")
	p.strIf(v.Init == nil && v.Linkage == ir.LinkageExternal, "external ")
	p.linkageWords(v.Props())
	p.storageWords(v.Props())
	if space := v.Type().AddrSpace(); space != 0 {
		p.wrappedUint("addrspace(", uint64(space))
		p.char(' ')
	}
	p.strIf(v.ExternallyInitialized, "externally_initialized ")
	p.strIf(v.IsConstant, "constant ")
	p.strIf(!v.IsConstant, "global ")
	p.typ(v.ValueType())
	if v.Init != nil {
		p.char(' ')
		p.value(v.Init)
	}
	p.optionalString(", section ", v.Section)
	p.optionalString(", partition ", v.Partition)
	p.optionalString(", code_model ", v.CodeModel)
	p.strIf(v.Sanitizer.NoAddress, ", no_sanitize_address")
	p.strIf(v.Sanitizer.NoHWAddress, ", no_sanitize_hwaddress")
	p.strIf(v.Sanitizer.MemTag, ", sanitize_memtag")
	p.strIf(v.Sanitizer.AddressDynInit, ", sanitize_address_dyninit")
	p.comdatRef(", comdat", v)
	p.optionalUint(", align ", v.Align)
	p.globalAttachments(", !", v)
	p.groupRef(v.Attrs)
}

func (p *printer) alias(a *ir.Alias) {
	p.globalName(a)
	p.str(" = ")
	p.linkageWords(a.Props())
	p.storageWords(a.Props())
	p.indirectTarget("alias ", a, a.Aliasee)
}

func (p *printer) ifunc(i *ir.IFunc) {
	p.globalName(i)
	p.str(" = ")
	p.linkageWords(i.Props())
	p.indirectTarget("ifunc ", i, i.Resolver)
	p.globalAttachments(", !", i)
}

func (p *printer) indirectTarget(keyword string, g ir.Global, target ir.Constant) {
	p.str(keyword)
	p.typ(g.ValueType())
	p.str(", ")
	if c, ok := target.(*ir.Const); ok && c != nil && c.Kind() == ir.ConstExpr {
		p.value(target)
	} else {
		p.typedValue(target)
	}
	p.optionalString(", partition ", g.Props().Partition)
}

// callConv prints a convention other than C after a space.
func (p *printer) callConv(cc ir.CallConv) {
	if cc == ir.CallConvC {
		return
	}
	if p.char(' '); cc.String() != "" {
		p.str(cc.String())
	} else {
		p.optionalUint("cc", uint64(cc))
	}
}

// codeAddrSpace prints the address space of code, unless both it and the default are zero.
func (p *printer) codeAddrSpace(code ir.Value) {
	if isMissing(code) || !code.Type().IsPointer() {
		return
	}
	if space := code.Type().AddrSpace(); space != 0 || p.module.DataLayout().ProgramAddrSpace() != 0 {
		p.wrappedUint(" addrspace(", uint64(space))
	}
}

func (p *printer) functionHeader(f *ir.Function) {
	if f.IsDeclaration() {
		p.str("declare")
		p.globalAttachments(" !", f)
	} else {
		p.str("define")
	}
	p.char(' ')
	p.linkageWords(f.Props())
	p.leadingWord(f.DLLStorage.String())
	p.buf = p.buf[:len(p.buf)-1] // from here on, words bring their space with them
	p.callConv(f.CallConv)
	p.spacedAttrs(f.Attrs.Ret())
	p.char(' ')
	p.typ(f.Signature().Result())
	p.char(' ')
	p.globalName(f)
	p.parameters(f)
	if f.UnnamedAddr != ir.UnnamedAddrNone {
		p.char(' ')
		p.str(f.UnnamedAddr.String())
	}
	p.codeAddrSpace(f)
	p.groupRef(f.Attrs.Fn())
	p.optionalString(" section ", f.Section)
	p.optionalString(" partition ", f.Partition)
	p.comdatRef(" comdat", f)
	p.optionalUint(" align ", f.Align)
	p.optionalString(" gc ", f.GC)
	p.optionalConstant(" prefix ", f.Prefix)
	p.optionalConstant(" prologue ", f.Prologue)
	p.optionalConstant(" personality ", f.Personality)
	if !f.IsDeclaration() {
		p.globalAttachments(" !", f)
	}
}

func (p *printer) parameters(f *ir.Function) {
	p.char('(')
	for i, param := range f.Params() {
		p.comma(i)
		p.typ(param.Type())
		p.spacedAttrs(f.Attrs.Param(i))
		if !f.IsDeclaration() {
			p.char(' ')
			p.local(param, f)
		}
	}
	p.variadicTail(f.Signature())
	p.char(')')
}

func (p *printer) optionalConstant(prefix string, c ir.Constant) {
	if c != nil {
		p.str(prefix)
		p.typedValue(c)
	}
}
