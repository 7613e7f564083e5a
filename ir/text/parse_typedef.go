package text

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/typing"
)

// typeDef is a "%name = type ..." entity: an identified struct, or an old-style alias of another type.
type typeDef struct {
	span
	body      int      // where the text after "type" starts
	typ       *ir.Type // nil for an alias that is not resolved yet
	resolving bool
	broken    bool
}

// readTypes defines the named types. Structs are made first, so that their order does not matter.
func (r *reader) readTypes(p *parser) {
	spans := r.outline.spans[entityType]
	defs := make([]typeDef, len(spans))
	r.namedTypes = make(map[string]*typeDef, len(spans))
	r.numberedTypes.reset(2 * len(spans))
	for i, s := range spans {
		defs[i].span = s
		defs[i].broken = !p.try(s.start, func() { p.declareType(&defs[i]) })
	}
	for i := range defs {
		if def := &defs[i]; !def.broken {
			def.broken = !p.try(def.body, func() { p.defineType(def) })
		}
	}
	p.try(0, func() { p.refuseRecursiveTypes(defs) })
}

func (r *reader) typeDef(s symbol) *typeDef {
	if s.name != "" {
		return r.namedTypes[s.name]
	}
	return r.numberedTypes.get(s.id)
}

func (p *parser) declareType(def *typeDef) {
	s := p.symbol()
	switch {
	case p.tok != tokLocal && p.tok != tokLocalID:
		p.unexpected("a type's name")
	case p.typeDef(s) != nil:
		p.fail("redefinition of type '%%%s'", s)
	case s.name != "":
		p.namedTypes[s.name] = def
	default:
		p.numberedTypes.set(s.id, def)
	}
	p.next()
	p.expect('=')
	p.expectWord("type")
	def.body = p.start
	if p.is("opaque") || p.tok == '{' || p.eat('<') && p.tok == '{' {
		if def.typ = p.structs[def.start]; def.typ == nil {
			def.typ = p.ctx.NewStruct(s.name)
			p.structs[def.start] = def.typ
		}
	}
}

func (p *parser) defineType(def *typeDef) {
	switch {
	case def.typ == nil || p.structs[def.start] == nil:
		def.resolving = true
		def.typ = p.parseType()
	case !p.eatWord("opaque"):
		packed := p.eat('<')
		fields := p.popTypes(p.pushFields())
		if packed {
			p.expect('>')
		}
		if def.typ.IsOpaque() {
			def.typ.SetBody(packed, fields...)
		}
	}
	p.endEntity(def.span)
}

// namedType returns the type that the current token names.
func (p *parser) namedType(s symbol) *ir.Type {
	def := p.typeDef(s)
	switch {
	case def == nil:
		panic(&fault{p.start, "use of undefined type '%" + s.String() + "'", undefinedName})
	case def.broken:
		panic(&fault{p.start, "use of invalid type '%" + s.String() + "'", consequence})
	case def.typ != nil:
		return def.typ
	case def.resolving:
		p.fail("non-struct types may not be recursive")
	}
	p.nest()
	resume := p.lexer
	p.seek(def.body)
	p.defineType(def)
	p.lexer = resume
	p.depth--
	return def.typ
}

// refuseRecursiveTypes finds structs that hold themselves. It marks every type as broken then, since
// no later step could work out a size.
func (p *parser) refuseRecursiveTypes(defs []typeDef) {
	var types []*ir.Type
	for _, def := range defs {
		if def.typ != nil {
			types = append(types, def.typ)
		}
	}
	recursive := typing.Recursive(p.ctx, types)
	if recursive == nil {
		return
	}
	pos := defs[0].start
	for i := range defs {
		if defs[i].broken = true; defs[i].typ == recursive {
			pos = defs[i].start
		}
	}
	p.failAt(pos, "identified structure type '%s' is recursive", p.spellingAt(pos))
}
