package text

import (
	"math"
	"math/bits"
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/internal/upgrade"
)

var attrKinds = keywordsOf(1, ir.AttrString)

// attrGroup is an "attributes #N" entity. An alignment in it belongs to the function itself.
type attrGroup struct {
	set   *ir.AttrSet
	align uint64
}

// attrState is a worker's scratch memory and caches for attributes.
type attrState struct {
	attrs     []ir.Attr
	argAttrs  []*ir.AttrSet
	noUndef   *ir.AttrSet // the most common set
	spellings nameTable[attrSpelling]
}

// attrSpelling is what a run of text was found to mean.
type attrSpelling struct {
	set    *ir.AttrSet
	length int // of the attributes in it; 0 if not known yet
}

func (r *reader) readAttrGroups(p *parser) {
	r.attrGroups.reset(2 * len(r.outline.spans[entityAttrs]))
	r.inOrder(p, entityAttrs, func(p *parser) {
		p.next()
		id, group := uint32(p.num), new(attrGroup)
		if !p.eat(tokAttrID) {
			p.unexpected("an attribute group's number")
		}
		r.attrGroups.set(id, group)
		p.expect('=')
		p.expect('{')
		group.set, group.align = p.parseFnAttrList(true)
		if p.tok != '}' {
			p.unexpected("an attribute or '}'")
		}
		p.next()
	})
}

// parseFnAttrs reads the attributes of a function, a call or a variable.
func (p *parser) parseFnAttrs() (set *ir.AttrSet, align uint64) {
	switch p.tok {
	case tokWord, tokString:
	case tokAttrID:
		group, start := p.attrGroups.get(uint32(p.num)), p.start
		if p.next(); group != nil && !p.atFnAttr() {
			return group.set, group.align
		}
		p.seek(start)
	default:
		return nil, 0
	}
	return p.parseFnAttrList(false)
}

func (p *parser) atFnAttr() bool {
	if p.tok == tokWord && p.text != "to" && p.text != "comdat" {
		_, old := upgrade.MemoryAttr(p.text)
		return old || attrKinds.get(p.text) != 0
	}
	return p.tok == tokAttrID || p.tok == tokString
}

// parseFnAttrList reads function attributes. Those of groups override those that are written out.
func (p *parser) parseFnAttrList(inGroup bool) (set *ir.AttrSet, align uint64) {
	var grouped []ir.Attr
	anything := ir.Everywhere(ir.ReadsWrites)
	attrs, effects := p.attrs[:0], anything
	for p.atFnAttr() {
		if p.tok == tokAttrID {
			if inGroup {
				p.fail("cannot have an attribute group reference in an attribute group")
			}
			if group := p.attrGroups.get(uint32(p.num)); group != nil {
				grouped, align = append(grouped, group.set.All()...), max(align, group.align)
			}
			p.next()
		} else if allowed, old := upgrade.MemoryAttr(p.word()); old {
			effects &= allowed
			p.next()
		} else if p.eatWord("align") {
			align = p.parseAttrAlignment()
		} else {
			attrs = append(attrs, p.parseAttr(ir.OnFunction))
		}
	}
	if effects != anything {
		attrs = append(attrs, ir.Attr{Kind: ir.AttrMemory, Int: uint64(effects)})
	}
	p.attrs = append(attrs, grouped...)
	return p.ctx.AttrSet(p.attrs...), align
}

var attrBytes = newByteSet(wordBytes + " -:")

// attrText returns the text from pos to the next value's name or list element, or "" if it is not plain.
// Equal texts start with equal attributes.
func attrText(src string, pos int) string {
	src = src[pos:min(len(src), pos+256)]
	for i, open := attrBytes.skip(src, 0), 0; i < len(src); i = attrBytes.skip(src, i+1) {
		switch c := src[i]; {
		case c == '(':
			open++
		case c == '"' || c == ';' || c == '/':
			return ""
		case open == 0 && (c == '%' || c == '@' || c == ',' || c == ')'):
			return src[:i]
		case c == ')':
			open--
		}
	}
	return ""
}

// parseValueAttrs reads the attributes of a parameter, an argument or a result.
func (p *parser) parseValueAttrs() *ir.AttrSet {
	if p.tok != tokWord && p.tok != tokString {
		return nil
	}
	return p.parseValueAttrList()
}

func (p *parser) parseValueAttrList() *ir.AttrSet {
	if p.text == "noundef" && p.follows(" %") {
		p.next()
		return p.noUndef
	}
	if p.tok == tokWord && attrKinds.get(p.text) == 0 && p.text != "nocapture" {
		return nil
	}
	start := p.start
	text := attrText(p.src, start)
	if text != "" {
		if known := p.spellings.entry(text); known.length > 0 {
			p.seek(start + known.length)
			return known.set
		}
	}
	attrs := p.attrs[:0]
	for {
		if p.eatWord("nocapture") {
			attrs = append(attrs, ir.Attr{Kind: ir.AttrCaptures})
		} else if p.tok == tokString || attrKinds.get(p.word()) != 0 {
			attrs = append(attrs, p.parseAttr(ir.OnParam|ir.OnResult))
		} else {
			break
		}
	}
	p.attrs = attrs
	set := p.ctx.AttrSet(attrs...)
	if text != "" && p.start > start && p.start <= start+len(text) {
		*p.spellings.entry(text) = attrSpelling{set, p.start - start}
	}
	return set
}

func (p *parser) parseAttr(places ir.AttrPlaces) ir.Attr {
	if p.tok == tokString {
		attr := ir.StringAttr(p.parseString(), "")
		if p.eat('=') {
			attr.Value = p.parseString()
		}
		return attr
	}
	attr := ir.Attr{Kind: attrKinds.get(p.text)}
	info := attr.Kind.Info()
	if info.Places&places == 0 {
		p.fail("the attribute '%s' does not apply here", p.text)
	}
	p.next()
	switch info.Form {
	case ir.FormType:
		p.expect('(')
		attr.Type = p.parseType()
		p.expect(')')
	case ir.FormInt:
		attr.Int = p.parseAttrInt(attr.Kind)
	case ir.FormRanges:
		attr.Bounds = p.parseAttrRanges(attr.Kind)
	}
	return attr
}

// parseAttrAlignment reads "N", "(N)" or "=N".
func (p *parser) parseAttrAlignment() uint64 {
	if !p.eat('(') {
		p.eat('=')
		return p.parseAlignment()
	}
	align := p.parseAlignment()
	p.expect(')')
	return align
}

func (p *parser) parseAttrInt(kind ir.AttrKind) (value uint64) {
	switch {
	case kind == ir.AttrAlign || kind == ir.AttrAlignStack:
		return p.parseAttrAlignment()
	case kind == ir.AttrUWTable && p.tok != '(':
		return unwindTables.get("async")
	}
	p.expect('(')
	switch pos := p.start; kind {
	case ir.AttrUWTable:
		value = parseKeyword(&p.lexer, unwindTables, "'sync' or 'async'")
	case ir.AttrMemory:
		value = uint64(p.parseMemoryEffects())
	case ir.AttrCaptures:
		value = p.parseCaptures()
	case ir.AttrNoFPClass:
		value = p.parseFloatClasses()
	case ir.AttrAllocKind:
		for word := range strings.SplitSeq(p.parseString(), ",") {
			if allocKinds[word] == 0 {
				p.failAt(pos, "unknown allockind '%s'", clip(word))
			}
			value |= allocKinds[word]
		}
	case ir.AttrAllocSize, ir.AttrVScaleRange:
		first, second := p.parseUint32(), uint32(math.MaxUint32)
		if p.eat(',') {
			second = p.parseUint32()
		} else if kind == ir.AttrVScaleRange {
			second = first
		}
		value = uint64(first)<<32 | uint64(second)
	default:
		if value = p.parseUint64(); value == 0 {
			p.failAt(pos, "%s bytes must be non-zero", kind)
		}
	}
	p.expect(')')
	return value
}

var (
	unwindTables = newKeywords(map[string]uint64{"sync": 1, "async": 2})
	allocKinds   = map[string]uint64{"alloc": 1, "realloc": 2, "free": 4, "uninitialized": 8, "zeroed": 16, "aligned": 32}
	captureParts = newKeywords(map[string]uint64{"none": 0, "address_is_null": 1, "address": 3, "read_provenance": 4, "provenance": 12})
	floatClasses = newKeywords(map[string]uint64{
		"all": 0x3ff, "nan": 0x3, "snan": 0x1, "qnan": 0x2, "inf": 0x204, "ninf": 0x4, "pinf": 0x200,
		"norm": 0x108, "nnorm": 0x8, "pnorm": 0x100, "sub": 0x90, "nsub": 0x10, "psub": 0x80,
		"zero": 0x60, "nzero": 0x20, "pzero": 0x40,
	})
	memoryAccesses = keywordsOf(ir.NoAccess, ir.ReadsWrites)
	memoryKinds    = keywordsOf(ir.ArgMemory, ir.MemoryKind(15))
)

func (p *parser) parseMemoryEffects() (effects ir.MemoryEffects) {
	for first, more := true, true; more; first, more = false, p.eat(',') {
		if kind, located := memoryKinds.find(p.text); located && (p.tok == tokLabel || p.tok == tokWord) {
			p.parseFieldName()
			effects = effects.With(kind, parseKeyword(&p.lexer, memoryAccesses, "an access kind"))
		} else if first {
			effects = ir.Everywhere(parseKeyword(&p.lexer, memoryAccesses, "a memory location or an access kind"))
		} else {
			p.unexpected("a memory location (the default access kind must come first)")
		}
	}
	return effects
}

func (p *parser) parseCaptures() uint64 {
	var other, returned uint64
	parts := &other
	for more := true; more; more = p.eat(',') {
		if p.text == "ret" && parts == &other {
			p.parseFieldName()
			parts = &returned
		}
		*parts |= parseKeyword(&p.lexer, captureParts, "a capture component")
	}
	return other<<4 | *parts
}

func (p *parser) parseFloatClasses() (mask uint64) {
	if pos := p.start; p.tok == tokInt {
		if mask = p.parseUint(floatClasses.get("all")); mask == 0 {
			p.failAt(pos, "invalid mask value for 'nofpclass'")
		}
		return mask
	}
	for mask == 0 || p.tok != ')' {
		mask |= parseKeyword(&p.lexer, floatClasses, "a floating-point class")
	}
	return mask
}

func (p *parser) parseAttrRanges(kind ir.AttrKind) (bounds []apint.Int) {
	p.expect('(')
	pos := p.start
	if kind == ir.AttrRange {
		t := p.parseType()
		if !t.IsInt() {
			p.failAt(pos, "the range must have integer type")
		}
		bounds = p.parseBounds(t.Width())
		if bounds[0] == bounds[1] && !bounds[0].IsZero() {
			p.failAt(pos, "the range is empty but its limits are not 0")
		}
		p.expect(')')
		return bounds
	}
	for first := true; first || p.eat(','); first = false {
		p.expect('(')
		pair := p.parseBounds(64)
		if pair[0].SCmp(pair[1]) >= 0 || !first && pair[0].SCmp(bounds[len(bounds)-1]) <= 0 {
			p.failAt(pos, "the ranges must be ordered, apart and not empty")
		}
		bounds = append(bounds, pair...)
		p.expect(')')
	}
	p.expect(')')
	return bounds
}

// parseBounds reads two integers that fit a width.
func (p *parser) parseBounds(width int) []apint.Int {
	bounds := make([]apint.Int, 2)
	for i := range bounds {
		if i > 0 {
			p.expect(',')
		}
		if p.tok == tokInt && !p.wide && bits.Len64(p.num) > width {
			p.fail("integer is too large for %d bits", width)
		}
		bounds[i] = p.parseIntBits(width)
	}
	return bounds
}
