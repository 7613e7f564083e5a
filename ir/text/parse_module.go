package text

import (
	"cmp"
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/internal/triple"
)

// readDirectives reads the target, the source file's name, module assembly and summary entries.
func (r *reader) readDirectives(p *parser) {
	var (
		layout    string
		layoutPos int
		asm       strings.Builder
	)
	for _, s := range r.outline.spans[entityOther] {
		p.try(s.start, func() {
			for p.start < s.end {
				switch {
				case p.tok == tokSummary:
					p.skipSummary()
				case p.eatWord("source_filename"):
					r.module.SourceFilename = p.parseSetting()
				case p.eatWord("module"):
					p.expectWord("asm")
					if asm.WriteString(p.parseString()); asm.Len() > 0 && !strings.HasSuffix(asm.String(), "\n") {
						asm.WriteByte('\n')
					}
				case !p.eatWord("target"):
					p.unexpected("a top-level entity")
				case p.eatWord("triple"):
					r.module.Triple = p.parseSetting()
				case p.eatWord("datalayout"):
					p.expect('=')
					layoutPos = p.start
					layout = p.parseString()
				default:
					p.unexpected("'triple' or 'datalayout'")
				}
			}
			p.endEntity(s)
		})
	}
	r.module.Asm = asm.String()
	r.module.Triple = cmp.Or(r.options.Triple, r.module.Triple)
	if spec := cmp.Or(r.options.DataLayout, layout, triple.DefaultLayout(r.module.Triple)); spec != "" {
		if parsed, err := ir.ParseDataLayout(spec); err == nil {
			r.module.SetDataLayout(parsed)
		} else {
			r.report(&fault{pos: layoutPos, message: clip(err.Error())})
		}
	}
}

func (p *parser) parseSetting() string {
	p.expect('=')
	return p.parseString()
}

// skipSummary reads "^0 = kind: ...". Summaries describe a module before optimisation, so they are
// dropped, as LLVM's opt does.
func (p *parser) skipSummary() {
	p.next()
	p.expect('=')
	switch p.parseFieldName() {
	case "flags", "blockcount":
		p.parseUint64()
	case "gv", "module", "typeid", "typeidCompatibleVTable":
		p.expect('(')
		for open := 1; open > 0; p.next() {
			switch p.tok {
			case '(':
				open++
			case ')':
				open--
			case tokEOF:
				p.unexpected("')'")
			}
		}
	default:
		p.failAt(p.prevEnd-1, "unknown kind of summary entry")
	}
}

// parseFieldName reads "name:", with or without a space before the colon.
func (p *parser) parseFieldName() string {
	name := p.text
	if !p.eat(tokLabel) {
		if !p.eat(tokWord) {
			p.unexpected("a field's name")
		}
		p.expect(':')
	}
	return name
}

var comdatKinds = keywordsOf(ir.ComdatAny, ir.ComdatSameSize)

func (r *reader) readComdats(p *parser) {
	r.comdats = make(map[string]*ir.Comdat, len(r.outline.spans[entityComdat]))
	r.inOrder(p, entityComdat, func(p *parser) {
		if p.tok != tokComdat {
			p.unexpected("a comdat's name")
		}
		c, known := r.module.Comdat(p.text), len(r.comdats)
		if r.comdats[p.text] = c; len(r.comdats) == known {
			p.fail("redefinition of comdat '%s'", p.spelling())
		}
		p.next()
		p.expect('=')
		p.expectWord("comdat")
		c.Kind = parseKeyword(&p.lexer, comdatKinds, "a selection kind")
	})
}

// parseUseListOrder reads a uselistorder or uselistorder_bb directive. The order of uses has no
// meaning, so it is checked and dropped.
func (p *parser) parseUseListOrder() {
	if p.eatWord("uselistorder_bb") {
		if _, isFunction := p.parseGlobalRef().(*ir.Function); !isFunction {
			p.failAt(p.prevEnd-1, "expected a function in uselistorder_bb")
		}
		p.expect(',')
		if !p.eat(tokLocal) && !p.eat(tokLocalID) {
			p.unexpected("a block's name")
		}
	} else {
		p.expectWord("uselistorder")
		p.alone = p.fn == nil
		p.parseTypedValue()
		p.alone = false
	}
	p.expect(',')
	pos := p.start
	p.expect('{')
	var indices []uint32
	for first := true; p.more(first, '}'); first = false {
		indices = append(indices, p.parseUint32())
	}
	if len(indices) < 2 {
		p.failAt(pos, "expected at least 2 uselistorder indexes")
	}
	seen := make([]bool, len(indices))
	for _, i := range indices {
		if uint64(i) >= uint64(len(seen)) || seen[i] {
			p.failAt(pos, "expected distinct uselistorder indexes in range [0, size)")
		}
		seen[i] = true
	}
}
