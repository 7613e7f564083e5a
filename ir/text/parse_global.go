package text

import "github.com/loopopt/loopopt/ir"

// globalDef is a global between the stages. Its head gives its name and type, which others need; its
// tail may refer to other globals and to metadata.
type globalDef struct {
	span
	symbol   symbol
	namePos  int
	global   ir.Global // nil if the head is malformed
	tail     int
	body     int  // where a function's "{" is; 0 for other globals
	defined  bool // it has a body or an initialiser
	paramIDs []uint32
}

var (
	linkages     = keywordsOf(ir.LinkageExternal, ir.LinkageCommon)
	tlsModels    = keywordsOf(ir.TLSLocalDynamic, ir.TLSLocalExec)
	visibilities = keywordsOf(ir.VisibilityHidden, ir.VisibilityProtected)
)

// readHeads makes the globals and adds them to the module in file order.
func (r *reader) readHeads() {
	spans := r.outline.spans[entityGlobal]
	r.globals = make([]globalDef, len(spans))
	r.spread(len(spans), 64, func(i int) int { return spans[i].start }, func(p *parser, i int) {
		def := &r.globals[i]
		def.span = spans[i]
		if p.tok == tokWord {
			def.global = p.parseFunctionHead(def)
		} else {
			def.global = p.parseDataHead(def)
		}
		def.tail = p.start
	})
	r.globalsByID.reset(2 * len(spans))
	p, next := &r.workers[0], uint32(0)
	for i := range r.globals {
		def := &r.globals[i]
		if def.global == nil {
			continue
		}
		if def.symbol.name == "" {
			p.try(def.namePos, func() { r.globalsByID.set(p.number(def.symbol, &next, p.start, "@").id, def.global) })
		}
		if r.module.Add(def.global); def.global.Name() != def.symbol.name {
			r.report(&fault{pos: def.namePos, message: "redefinition of global '@" + def.symbol.String() + "'"})
		}
		r.place(def.global, def.start)
	}
}

func (r *reader) readTails() {
	r.spread(len(r.globals), 32, func(i int) int {
		if r.globals[i].global == nil {
			return -1
		}
		return r.globals[i].tail
	}, func(p *parser, i int) {
		def := &r.globals[i]
		switch g := def.global.(type) {
		case *ir.Function:
			if p.parseFunctionTail(def, g); def.defined {
				return
			}
		case *ir.Variable:
			p.parseVariableTail(def, g)
		case *ir.Alias:
			g.Aliasee = p.parseAliasTail(g)
		case *ir.IFunc:
			g.Resolver = p.parseAliasTail(g)
		}
		p.endEntity(def.span)
	})
}

func (p *parser) parseGlobalName(def *globalDef) {
	if p.tok != tokGlobal && p.tok != tokGlobalID {
		p.unexpected("a global's name")
	}
	def.symbol, def.namePos = p.symbol(), p.start
	p.next()
}

// parseLinkage reads the properties from the linkage to the DLL storage class.
func (p *parser) parseLinkage() (props ir.GlobalProps, explicit bool) {
	pos := p.start
	props.Linkage, explicit = eatKeyword(&p.lexer, linkages)
	if props.DSOLocal = p.eatWord("dso_local"); !props.DSOLocal {
		p.eatWord("dso_preemptable")
	}
	if !p.eatWord("default") {
		props.Visibility, _ = eatKeyword(&p.lexer, visibilities)
	}
	if p.eatWord("dllimport") {
		props.DLLStorage = ir.DLLImport
	} else if p.eatWord("dllexport") {
		props.DLLStorage = ir.DLLExport
	}
	switch {
	case props.DSOLocal && props.DLLStorage == ir.DLLImport:
		p.failAt(pos, "a dllimport symbol cannot be dso_local")
	case props.Linkage.IsLocal() && props.Visibility != ir.VisibilityDefault:
		p.failAt(pos, "symbol with local linkage must have default visibility")
	case props.Linkage.IsLocal() && props.DLLStorage != ir.DLLDefault:
		p.failAt(pos, "symbol with local linkage cannot have a DLL storage class")
	}
	return props, explicit
}

func (p *parser) parseUnnamedAddr() ir.UnnamedAddr {
	switch {
	case p.eatWord("unnamed_addr"):
		return ir.UnnamedAddrGlobal
	case p.eatWord("local_unnamed_addr"):
		return ir.UnnamedAddrLocal
	}
	return ir.UnnamedAddrNone
}

// parseDataHead reads the head of a variable, an alias or an ifunc.
func (p *parser) parseDataHead(def *globalDef) ir.Global {
	p.parseGlobalName(def)
	p.expect('=')
	props, explicit := p.parseLinkage()
	if p.eatWord("thread_local") {
		if props.ThreadLocal = ir.TLSGeneralDynamic; p.eat('(') {
			props.ThreadLocal = parseKeyword(&p.lexer, tlsModels, "localdynamic, initialexec or localexec")
			p.expect(')')
		}
	}
	props.UnnamedAddr = p.parseUnnamedAddr()
	if p.is("alias") || p.is("ifunc") {
		g := p.parseAliasHead(def)
		*g.Props() = props
		return g
	}
	space, external := p.parseAddrSpace(0), p.eatWord("externally_initialized")
	constant := p.eatWord("constant")
	if !constant && !p.eatWord("global") {
		p.unexpected("'global' or 'constant'")
	}
	pos := p.start
	t := p.parseType()
	if kind := t.Kind(); kind == ir.TypeFunc || kind == ir.TypeLabel || kind == ir.TypeMetadata || kind == ir.TypeToken {
		p.failAt(pos, "invalid type for global variable")
	}
	v := p.module.NewVariable(def.symbol.name, t, space)
	v.GlobalProps, v.IsConstant, v.ExternallyInitialized = props, constant, external
	def.defined = !explicit || props.Linkage != ir.LinkageExternal && props.Linkage != ir.LinkageExternWeak
	return v
}

func (p *parser) parseAliasHead(def *globalDef) ir.Global {
	alias := p.is("alias")
	p.next()
	t := p.parseType()
	p.expect(',')
	start := p.start
	space := p.peekAliaseeType().AddrSpace()
	p.seek(start)
	if alias {
		return p.module.NewAlias(def.symbol.name, t, space)
	}
	return p.module.NewIFunc(def.symbol.name, t, space)
}

// atUntypedAliasee reports whether the parser stands at one of the expressions that an alias gives without a type.
func (p *parser) atUntypedAliasee() bool {
	return p.is("bitcast") || p.is("getelementptr") || p.is("addrspacecast") || p.is("inttoptr")
}

// peekAliaseeType finds an aliasee's type without resolving the globals in it.
func (p *parser) peekAliaseeType() *ir.Type {
	pos := p.start
	if p.atUntypedAliasee() {
		gep := p.is("getelementptr")
		p.next()
		if gep {
			p.parseGEPModifiers()
		}
		p.expect('(')
		for open := 0; open > 0 || !gep && !p.is("to") || gep && p.tok != ','; p.next() {
			switch p.tok {
			case '(', '[', '{', '<':
				open++
			case ')', ']', '}', '>':
				open--
			}
			if open < 0 || p.tok == tokEOF {
				p.failAt(pos, "invalid aliasee")
			}
		}
		p.next()
	}
	t := p.parseType()
	if !t.IsPointer() {
		p.failAt(pos, "an alias or ifunc must have pointer type")
	}
	return t
}

func (p *parser) parseAliasTail(g ir.Global) (target ir.Constant) {
	if p.atUntypedAliasee() {
		target = p.parseConstant(g.Type())
	} else {
		target = p.parseTypedConstant()
	}
	_, isIFunc := g.(*ir.IFunc)
	for p.eat(',') {
		switch {
		case p.eatWord("partition"):
			g.Props().Partition = p.parseString()
		case p.tok == tokMetaName && isIFunc:
			g.AddMetadata(p.parseAttachment())
		default:
			p.unexpected("'partition'")
		}
	}
	return target
}

func (p *parser) parseVariableTail(def *globalDef, v *ir.Variable) {
	if def.defined {
		v.Init = p.parseConstant(v.ValueType())
	}
	for p.eat(',') {
		switch {
		case p.parsePlacement(v):
		case p.tok == tokMetaName:
			v.AddMetadata(p.parseAttachment())
		case p.eatWord("code_model"):
			pos := p.start
			switch v.CodeModel = p.parseString(); v.CodeModel {
			case "tiny", "small", "kernel", "medium", "large":
			default:
				p.failAt(pos, "unknown code model")
			}
		case p.eatWord("no_sanitize_address"):
			v.Sanitizer.NoAddress = true
		case p.eatWord("no_sanitize_hwaddress"):
			v.Sanitizer.NoHWAddress = true
		case p.eatWord("sanitize_memtag"):
			v.Sanitizer.MemTag = true
		case p.eatWord("sanitize_address_dyninit"):
			v.Sanitizer.AddressDynInit = true
		default:
			p.unexpected("a property of a global variable")
		}
	}
	attrs, align := p.parseFnAttrs()
	if align != 0 { // on a variable it stays an attribute
		attrs = attrs.With(p.ctx, ir.Attr{Kind: ir.AttrAlign, Int: align})
	}
	v.Attrs = attrs
}

// parsePlacement reads a section, partition, alignment or comdat, if one is there.
func (p *parser) parsePlacement(g ir.Global) bool {
	props, pos := g.Props(), p.start
	switch {
	case p.eatWord("comdat"):
		name := g.Name()
		if p.eat('(') {
			if name, pos = p.text, p.start; !p.eat(tokComdat) {
				p.unexpected("a comdat's name")
			}
			p.expect(')')
		} else if name == "" {
			p.failAt(pos, "comdat cannot be unnamed")
		}
		if props.Comdat = p.comdats[name]; props.Comdat == nil {
			p.undefined("comdat", "$"+clip(name), pos)
		}
	case p.eatWord("align"):
		props.Align = p.parseAlignment()
	case p.eatWord("section"):
		props.Section = p.parseString()
	case p.eatWord("partition"):
		props.Partition = p.parseString()
	default:
		return false
	}
	return true
}

// lookupGlobal returns the global that the current token names, or nil.
func (p *parser) lookupGlobal() ir.Global {
	switch p.tok {
	case tokGlobal:
		return p.module.Lookup(p.text)
	case tokGlobalID:
		return p.globalsByID.get(uint32(p.num))
	}
	p.unexpected("a global's name")
	return nil
}

// parseGlobalRef reads the name of a global where no stand-in can take its place.
func (p *parser) parseGlobalRef() ir.Global {
	g := p.lookupGlobal()
	if g == nil {
		panic(&fault{p.start, "use of undefined value '" + p.spelling() + "'", undefinedName})
	}
	p.next()
	return g
}

func (p *parser) parseGlobalValue(t *ir.Type) ir.Constant {
	var value ir.Constant
	switch g := p.lookupGlobal(); {
	case !t.IsPointer():
		p.fail("a reference to a global must have pointer type")
	case g == nil:
		p.undefined("value", p.spelling(), p.start)
		value = ir.Poison(t)
	case g.Type() != t:
		p.wrongType(p.start, g.Type(), t)
	default:
		value = g
	}
	p.next()
	return value
}

func (p *parser) wrongType(pos int, got, want *ir.Type) {
	p.failAt(pos, "'%s' defined with type '%s' but expected '%s'", p.spellingAt(pos), typeName(got), typeName(want))
}
