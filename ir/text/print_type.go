package text

import "github.com/loopopt/loopopt/ir"

func (p *printer) typ(t *ir.Type) {
	switch {
	case t == nil:
		p.str("<null type>")
	case t.ID() >= len(p.typeTexts):
		p.spellType(t)
	case p.typeTexts[t.ID()] != "":
		p.str(p.typeTexts[t.ID()])
	default:
		start := len(p.buf)
		if p.spellType(t); len(p.buf)-start <= maxCachedText {
			p.typeTexts[t.ID()] = string(p.buf[start:])
		}
	}
}

// maxCachedText keeps deeply nested types from filling the cache with each level's text.
const maxCachedText = 512

// spellType differs from Type.String in that it numbers the structs that have no name.
func (p *printer) spellType(t *ir.Type) {
	switch t.Kind() {
	case ir.TypeArray:
		p.char('[')
		p.sequenceType(t)
		p.char(']')
	case ir.TypeStruct:
		p.structType(t)
	case ir.TypeFunc:
		p.typ(t.Result())
		p.str(" (")
		p.typeList(t.Params())
		p.variadicTail(t)
		p.char(')')
	case ir.TypeTarget:
		p.str("target(")
		p.quoted(t.Name())
		p.comma(len(t.Params()))
		p.typeList(t.Params())
		for _, n := range t.IntParams() {
			p.str(", ")
			p.uint(uint64(n))
		}
		p.char(')')
	default:
		p.str(t.String())
	}
}

func (p *printer) sequenceType(t *ir.Type) {
	p.uint(t.Len())
	p.str(" x ")
	p.typ(t.Elem())
}

func (p *printer) typeList(types []*ir.Type) {
	for i, t := range types {
		p.comma(i)
		p.typ(t)
	}
}

func (p *printer) variadicTail(signature *ir.Type) {
	if signature.IsVariadic() {
		p.comma(len(signature.Params()))
		p.str("...")
	}
}

func (p *printer) structType(t *ir.Type) {
	switch {
	case !t.IsIdentified():
		p.structBody(t)
	case t.Name() != "":
		p.char('%')
		p.name(t.Name())
	default:
		p.char('%')
		p.uint(uint64(p.structNumber(t)))
	}
}

func (p *printer) structBody(t *ir.Type) {
	if t.IsOpaque() {
		p.str("opaque")
		return
	}
	p.openStruct(t)
	p.typeList(t.Fields())
	p.closeStruct(t)
}

func (p *printer) openStruct(t *ir.Type) {
	p.strIf(t.IsPacked(), "<")
	p.char('{')
	p.strIf(t.Len() > 0, " ")
}

func (p *printer) closeStruct(t *ir.Type) {
	p.strIf(t.Len() > 0, " ")
	p.char('}')
	p.strIf(t.IsPacked(), ">")
}

func (p *printer) structDefinition(t *ir.Type) {
	p.structType(t)
	p.str(" = type ")
	p.structBody(t)
}
