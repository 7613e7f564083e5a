package text

import "github.com/loopopt/loopopt/ir"

var callConvs = keywordsOf(ir.CallConvC, ir.CallConv(1023))

func (p *parser) parseCallConv() ir.CallConv {
	if p.tok != tokWord || p.text == "void" || p.text == "noundef" {
		return ir.CallConvC
	}
	if cc, ok := eatKeyword(&p.lexer, callConvs); ok {
		return cc
	}
	switch pos := p.start; {
	case p.eatWord("riscv_vls_cc"):
		length := "128"
		if p.eat('(') {
			length = p.text
			p.parseUint32()
			p.expect(')')
		}
		cc, ok := callConvs.find("riscv_vls_cc(" + length + ")")
		if !ok {
			p.failAt(pos, "unknown RISC-V ABI VLEN")
		}
		return cc
	case len(p.text) > 2 && p.text[:2] == "cc" && isDigit(p.text[2]):
		p.seek(pos + 2)
	case !p.eatWord("cc"):
		return ir.CallConvC
	}
	return ir.CallConv(p.parseUint(1023))
}

func (p *parser) parseFunctionHead(def *globalDef) *ir.Function {
	if def.defined = p.eatWord("define"); !def.defined {
		p.expectWord("declare")
		for p.tok == tokMetaName {
			p.skipAttachment()
		}
	}
	pos := p.start
	props, _ := p.parseLinkage()
	switch linkage := props.Linkage; {
	case linkage == ir.LinkageAppending || linkage == ir.LinkageCommon:
		p.failAt(pos, "invalid function linkage type")
	case def.defined && linkage == ir.LinkageExternWeak:
		p.failAt(pos, "invalid linkage for function definition")
	case !def.defined && linkage != ir.LinkageExternWeak && linkage != ir.LinkageExternal:
		p.failAt(pos, "invalid linkage for function declaration")
	}
	cc, retAttrs := p.parseCallConv(), p.parseValueAttrs()
	pos = p.start
	result := p.parseTypeOrVoid()
	p.checkResultType(result, pos)
	p.parseGlobalName(def)
	signature := p.parseParams(def, result)
	props.UnnamedAddr = p.parseUnnamedAddr()
	f := p.module.NewFunction(def.symbol.name, signature, p.parseAddrSpace(p.module.DataLayout().ProgramAddrSpace()))
	fnAttrs, align := p.parseFnAttrs()
	props.Align = align
	f.GlobalProps, f.CallConv, f.Attrs = props, cc, p.ctx.AttrList(fnAttrs, retAttrs, p.argAttrs...)
	for i, param := range f.Params() {
		param.SetName(p.paramNames[i])
	}
	return f
}

// parseParams reads a function's parameters. It leaves their attributes and names in the parser.
func (p *parser) parseParams(def *globalDef, result *ir.Type) *ir.Type {
	p.expect('(')
	p.argAttrs, p.paramNames = p.argAttrs[:0], p.paramNames[:0]
	p.names.reset()
	base, variadic, next, unnamed := len(p.typeStack), false, uint32(0), uint32(0)
	for first := true; p.more(first, ')'); first = false {
		if variadic = p.eat(tokEllipsis); variadic {
			p.expect(')')
			break
		}
		t := p.parseValueType()
		p.typeStack = append(p.typeStack, t)
		p.argAttrs = append(p.argAttrs, p.parseValueAttrs())
		s, pos := symbol{id: nextNumber}, p.start
		if p.tok == tokLocal || p.tok == tokLocalID {
			s = p.symbol()
			p.next()
		}
		p.paramNames = append(p.paramNames, s.name)
		if s.name != "" {
			seen := p.names.entry(s.name)
			if seen.defined {
				p.failAt(pos, "redefinition of argument '%%%s'", s)
			}
			seen.defined = true
			continue
		}
		if s = p.number(s, &next, pos, "%"); s.id != unnamed {
			for id := uint32(len(def.paramIDs)); id < unnamed; id++ {
				def.paramIDs = append(def.paramIDs, id)
			}
			def.paramIDs = append(def.paramIDs, s.id)
		}
		unnamed++
	}
	return p.functionType(result, p.popTypes(base), variadic)
}

func (p *parser) parseFunctionTail(def *globalDef, f *ir.Function) {
	for more := true; more; {
		switch {
		case p.parsePlacement(f):
		case p.eatWord("personality"):
			f.Personality = p.parseTypedConstant()
		case p.eatWord("gc"):
			f.GC = p.parseString()
		case p.eatWord("prefix"):
			f.Prefix = p.parseTypedConstant()
		case p.eatWord("prologue"):
			f.Prologue = p.parseTypedConstant()
		default:
			more = false
		}
	}
	end := p.start
	if !def.defined {
		p.seek(def.start + len("declare"))
	}
	for p.tok == tokMetaName {
		f.AddMetadata(p.parseAttachment())
	}
	switch {
	case !def.defined:
		p.seek(end)
	case p.tok != '{':
		p.unexpected("'{'")
	default:
		def.body = p.start
	}
}

// skipAttachment moves past an attachment that a later stage will read.
func (p *parser) skipAttachment() {
	p.next()
	if p.eat(tokMetaID) {
		return
	}
	p.next()
	for open := 0; p.tok != tokEOF; {
		switch p.tok {
		case '(', '{':
			open++
		case ')', '}':
			open--
		}
		if p.next(); open <= 0 {
			return
		}
	}
}
