package text

import (
	"math"
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// spacedAttrs prints the attributes of a parameter or a result, each after a space.
func (p *printer) spacedAttrs(set *ir.AttrSet) {
	if set == nil {
		return
	}
	cacheable := set.ID() < len(p.attrTexts)
	if cacheable && p.attrTexts[set.ID()] != "" {
		p.str(p.attrTexts[set.ID()])
		return
	}
	start := len(p.buf)
	for i := range set.All() {
		p.char(' ')
		p.attr(&set.All()[i])
	}
	if cacheable {
		p.attrTexts[set.ID()] = string(p.buf[start:])
	}
}

// groupRef prints " #N" for a set that is not empty.
func (p *printer) groupRef(set *ir.AttrSet) {
	if set != nil {
		p.str(" #")
		p.int(int64(p.groupNumber(set)))
	}
}

func (p *printer) attrGroup(set *ir.AttrSet) {
	p.str("attributes")
	p.groupRef(set)
	p.str(" = {")
	for i := range set.All() {
		p.char(' ')
		if a := &set.All()[i]; a.Kind == ir.AttrAlign || a.Kind == ir.AttrAlignStack {
			p.str(a.Kind.String())
			p.char('=')
			p.uint(a.Int)
		} else {
			p.attr(a)
		}
	}
	p.str(" }")
}

func (p *printer) functionAttrsComment(set *ir.AttrSet) {
	attrs := set.All()
	if len(attrs) == 0 || attrs[0].Kind == ir.AttrString {
		return
	}
	p.str("; Function Attrs:")
	for i := 0; i < len(attrs) && attrs[i].Kind != ir.AttrString; i++ {
		p.char(' ')
		p.attr(&attrs[i])
	}
	p.char('\n')
}

func (p *printer) attr(a *ir.Attr) {
	info := a.Kind.Info()
	p.str(info.Keyword)
	switch {
	case info.Form == ir.FormPlain:
	case info.Form == ir.FormString:
		p.quoted(a.Key)
		p.optionalString("=", a.Value)
	case a.Kind == ir.AttrAlign:
		p.char(' ')
		p.uint(a.Int)
	case a.Kind == ir.AttrUWTable:
		const synchronous = 1
		p.strIf(a.Int == synchronous, "(sync)")
	default:
		p.char('(')
		p.attrArgument(a)
		p.char(')')
	}
}

func (p *printer) attrArgument(a *ir.Attr) {
	switch a.Kind {
	case ir.AttrMemory:
		p.memoryEffects(ir.MemoryEffects(a.Int))
	case ir.AttrCaptures:
		p.captures(a.Int>>4, a.Int&15)
	case ir.AttrNoFPClass:
		p.maskWords(a.Int, floatClassWords, " ")
	case ir.AttrAllocKind:
		p.char('"')
		p.maskWords(a.Int, allocKindWords, ",")
		p.char('"')
	case ir.AttrAllocSize, ir.AttrVScaleRange:
		p.uint(a.Int >> 32)
		if second := a.Int & math.MaxUint32; second != math.MaxUint32 || a.Kind == ir.AttrVScaleRange {
			p.char(',')
			p.uint(second)
		}
	case ir.AttrRange:
		for i, bound := range a.Bounds {
			if p.comma(i); i == 0 {
				p.optionalUint("i", uint64(bound.Width()))
				p.char(' ')
			}
			p.signed(bound)
		}
	case ir.AttrInitializes:
		for i, pair := range slices.Collect(slices.Chunk(a.Bounds[:len(a.Bounds)&^1], 2)) {
			p.comma(i)
			p.bounds(pair)
		}
	default:
		if a.Kind.Info().Form == ir.FormType {
			p.typ(a.Type)
		} else {
			p.uint(a.Int)
		}
	}
}

func (p *printer) memoryEffects(effects ir.MemoryEffects) {
	usual, printed := effects.On(ir.OtherMemory), 0
	if usual != ir.NoAccess || effects == 0 {
		p.str(usual.String())
		printed++
	}
	for kind := ir.ArgMemory; kind <= ir.TargetMemory1; kind++ {
		if access := effects.On(kind); access != usual {
			p.comma(printed)
			p.str(kind.String())
			p.str(": ")
			p.str(access.String())
			printed++
		}
	}
}

func (p *printer) captures(other, returned uint64) {
	components := func(mask uint64) {
		p.strIf(mask == 0, "none")
		p.maskWords(mask, captureWords, ", ")
	}
	if other != 0 || returned == 0 {
		components(other)
		p.strIf(other != returned, ", ")
	}
	if other != returned {
		p.str("ret: ")
		components(returned)
	}
}

// maskWord names some bits. In a list, a word for several bits comes before those for its parts.
type maskWord struct {
	word string
	mask uint64
}

var (
	captureWords   = []maskWord{{"address", 3}, {"address_is_null", 1}, {"provenance", 12}, {"read_provenance", 4}}
	allocKindWords = []maskWord{
		{"alloc", 1}, {"realloc", 2}, {"free", 4}, {"uninitialized", 8}, {"zeroed", 16}, {"aligned", 32},
	}
	floatClassWords = []maskWord{
		{"all", 0x3ff}, {"nan", 0x3}, {"snan", 0x1}, {"qnan", 0x2}, {"inf", 0x204}, {"ninf", 0x4}, {"pinf", 0x200},
		{"zero", 0x60}, {"nzero", 0x20}, {"pzero", 0x40}, {"sub", 0x90}, {"nsub", 0x10}, {"psub", 0x80},
		{"norm", 0x108}, {"nnorm", 0x8}, {"pnorm", 0x100},
	}
)

func (p *printer) maskWords(mask uint64, words []maskWord, separator string) {
	rest := mask
	for _, w := range words {
		if rest&w.mask == w.mask {
			p.strIf(rest != mask, separator)
			p.str(w.word)
			rest &^= w.mask
		}
	}
}
