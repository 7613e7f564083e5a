package text

import (
	"math"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/typing"
)

// nest counts a level of nesting; the caller ends it with p.depth--.
func (p *parser) nest() {
	if p.depth++; p.depth > typing.MaxNesting {
		p.fail("nesting is deeper than the limit of %d", typing.MaxNesting)
	}
}

var simpleTypes = keywordsOf(ir.TypeVoid, ir.TypeX86AMX)

// parseType reads any type but void.
func (p *parser) parseType() *ir.Type {
	pos := p.start
	t := p.parseTypeOrVoid()
	if t.IsVoid() {
		p.failAt(pos, "void type only allowed for function results")
	}
	return t
}

func (p *parser) parseTypeOrVoid() *ir.Type {
	var t *ir.Type
	switch p.word() {
	case "":
		t = p.parseCompositeType()
	case "ptr":
		t = p.ctx.Ptr()
		if p.next(); p.is("addrspace") {
			t = p.ctx.PtrIn(p.parseAddrSpace(0))
		}
		if p.tok == '*' {
			p.fail("ptr* is invalid, use ptr instead")
		}
	default:
		if t = p.commonType(); t != nil {
			p.next()
		} else {
			t = p.parseKeywordType()
		}
	}
	if p.tok == '*' || p.tok == '(' || p.is("addrspace") {
		return p.parseTypeSuffixes(t)
	}
	return t
}

// commonType returns the type that the current word names if that is a frequent one, and else nil.
func (p *parser) commonType() *ir.Type {
	switch p.text {
	case "ptr":
		return p.ctx.Ptr()
	case "i1":
		return p.ctx.Int(1)
	case "i8":
		return p.ctx.Int(8)
	case "i32":
		return p.ctx.Int(32)
	case "i64":
		return p.ctx.Int(64)
	}
	return nil
}

// parseTypeSuffixes reads the parameters of a function type, and the stars of old typed pointers.
func (p *parser) parseTypeSuffixes(t *ir.Type) *ir.Type {
	for p.tok == '*' || p.tok == '(' || p.is("addrspace") {
		if p.tok == '(' {
			t = p.parseFunctionType(t)
			continue
		}
		if kind := t.Kind(); kind == ir.TypeVoid || kind == ir.TypeLabel || kind == ir.TypeMetadata || kind == ir.TypeToken {
			p.fail("pointers to %s are invalid", t)
		}
		t = p.ctx.PtrIn(p.parseAddrSpace(0))
		p.expect('*')
	}
	return t
}

func (p *parser) parseKeywordType() *ir.Type {
	switch word := p.text; {
	case word[0] == 'i' && len(word) > 1:
		if width, end := digits(word, 1); end == len(word) {
			if width == 0 || width > ir.MaxIntWidth || end > 19 {
				p.fail("integer width must be from 1 to %d bits", ir.MaxIntWidth)
			}
			p.next()
			return p.ctx.Int(int(width))
		}
	case word == "void":
		p.next()
		return p.ctx.Void()
	case word == "target":
		return p.parseTargetType()
	}
	return p.ctx.Simple(parseKeyword(&p.lexer, simpleTypes, "a type"))
}

func (p *parser) parseCompositeType() *ir.Type {
	switch p.tok {
	case tokLocal, tokLocalID:
		t := p.namedType(p.symbol())
		p.next()
		return t
	case '{':
		base := p.pushFields()
		return p.ctx.Struct(p.popTypes(base)...)
	case '[':
		p.next()
		n := p.parseUint64()
		elem := p.parseElementType(ir.TypeArray)
		p.expect(']')
		return p.ctx.Array(n, elem)
	case '<':
		if p.next(); p.tok != '{' {
			return p.parseVectorType()
		}
		base := p.pushFields()
		p.expect('>')
		return p.ctx.PackedStruct(p.popTypes(base)...)
	}
	p.unexpected("a type")
	return nil
}

// popTypes takes the types above base off the stack. They are good until the next push.
func (p *parser) popTypes(base int) []*ir.Type {
	types := p.typeStack[base:]
	p.typeStack = p.typeStack[:base]
	return types
}

// pushFields reads "{ types }" onto the type stack and returns where they start.
func (p *parser) pushFields() (base int) {
	base = len(p.typeStack)
	p.expect('{')
	for first := true; p.more(first, '}'); first = false {
		field := p.parseMemberType(ir.TypeStruct)
		p.typeStack = append(p.typeStack, field)
	}
	return base
}

func (p *parser) parseElementType(container ir.TypeKind) *ir.Type {
	p.expectWord("x")
	return p.parseMemberType(container)
}

func (p *parser) parseMemberType(container ir.TypeKind) *ir.Type {
	p.nest()
	pos := p.start
	t := p.parseType()
	p.depth--
	if !typing.CanHold(container, t) {
		p.failAt(pos, "invalid %s element type", container)
	}
	return t
}

func (p *parser) parseVectorType() *ir.Type {
	scalable := p.eatWord("vscale")
	if scalable {
		p.expectWord("x")
	}
	pos := p.start
	n := p.parseUint(math.MaxUint32)
	if n == 0 {
		p.failAt(pos, "zero element vector is illegal")
	}
	elem := p.parseElementType(ir.TypeVector)
	p.expect('>')
	if scalable {
		return p.ctx.ScalableVector(n, elem)
	}
	return p.ctx.Vector(n, elem)
}

func (p *parser) checkResultType(t *ir.Type, pos int) {
	if !typing.CanReturn(t) {
		p.failAt(pos, "invalid function return type")
	}
}

func (p *parser) parseFunctionType(result *ir.Type) *ir.Type {
	p.checkResultType(result, p.start)
	p.nest()
	p.next()
	base, variadic := len(p.typeStack), false
	for first := true; p.more(first, ')'); first = false {
		if variadic = p.eat(tokEllipsis); variadic {
			p.expect(')')
			break
		}
		param := p.parseValueType()
		p.typeStack = append(p.typeStack, param)
	}
	p.depth--
	return p.functionType(result, p.popTypes(base), variadic)
}

func (p *parser) functionType(result *ir.Type, params []*ir.Type, variadic bool) *ir.Type {
	if variadic {
		return p.ctx.VariadicFunc(result, params...)
	}
	return p.ctx.Func(result, params...)
}

// parseValueType reads a type that a value can have.
func (p *parser) parseValueType() *ir.Type {
	pos := p.start
	t := p.parseTypeOrVoid()
	switch t.Kind() {
	case ir.TypeVoid:
		p.failAt(pos, "void type only allowed for function results")
	case ir.TypeFunc:
		p.failAt(pos, "functions are not values, refer to them as pointers")
	}
	return t
}

func (p *parser) parseTargetType() *ir.Type {
	p.nest()
	p.next()
	p.expect('(')
	name, base := p.parseString(), len(p.typeStack)
	var ints []uint32
	for p.more(false, ')') {
		if p.tok == tokInt || len(ints) > 0 {
			ints = append(ints, p.parseUint32())
		} else {
			param := p.parseTypeOrVoid()
			p.typeStack = append(p.typeStack, param)
		}
	}
	p.depth--
	return p.ctx.Target(name, p.popTypes(base), ints)
}

// parseAddrSpace reads "addrspace(N)" if it is there.
func (p *parser) parseAddrSpace(otherwise uint32) uint32 {
	if !p.eatWord("addrspace") {
		return otherwise
	}
	p.expect('(')
	var space uint32
	if p.tok == tokString {
		switch layout := p.module.DataLayout(); p.text {
		case "A":
			space = layout.AllocaAddrSpace()
		case "G":
			space = layout.GlobalsAddrSpace()
		case "P":
			space = layout.ProgramAddrSpace()
		default:
			p.fail("invalid symbolic addrspace '%s'", clip(p.text))
		}
		p.next()
	} else {
		space = uint32(p.parseUint(typing.MaxAddrSpace))
	}
	p.expect(')')
	return space
}
