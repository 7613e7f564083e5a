package text

import (
	"github.com/loopopt/loopopt/internal/grow"
	"github.com/loopopt/loopopt/ir"
)

// parseLabel reads "label %block".
func (p *parser) parseLabel() *ir.Block {
	if p.is("label") && p.follows(" %") {
		p.lexLocal()
	} else {
		p.expectWord("label")
	}
	return p.parseBlock()
}

// appendLabels reads "[label %a, ...]".
func (p *parser) appendLabels(operands []ir.Value) []ir.Value {
	p.expect('[')
	for first := true; p.more(first, ']'); first = false {
		operands = append(operands, p.parseLabel())
	}
	return operands
}

func (p *parser) parseTerminator(op ir.Opcode) *ir.Instr {
	operands, pos := p.operands[:0], p.start
	switch op {
	case ir.OpBr:
		return p.parseBranch()
	case ir.OpCatchSwitch:
		return p.parseCatchSwitch()
	case ir.OpRet:
		t := p.parseTypeOrVoid()
		if want := p.fn.Signature().Result(); t != want {
			p.failAt(pos, "value doesn't match function result type '%s'", typeName(want))
		}
		if !t.IsVoid() {
			operands = append(operands, p.parseValue(t))
		}
	case ir.OpSwitch:
		operands = p.appendSwitch(operands)
	case ir.OpIndirectBr:
		operands = append(operands, p.parseAddress())
		p.expect(',')
		operands = p.appendLabels(operands)
	case ir.OpResume:
		operands = append(operands, p.parseTypedValue())
	case ir.OpCleanupRet:
		operands = append(operands, p.parsePad("from"))
		if dest := p.parseUnwindDest(); dest != nil {
			operands = append(operands, dest)
		}
	case ir.OpCatchRet:
		operands = append(operands, p.parsePad("from"))
		p.expectWord("to")
		operands = append(operands, p.parseLabel())
	}
	p.operands = operands
	return p.newInstr(op, p.ctx.Void(), operands...)
}

func (p *parser) parseBranch() *ir.Instr {
	if p.is("label") {
		return p.newInstr(ir.OpBr, p.ctx.Void(), p.parseLabel())
	}
	pos := p.start
	cond := p.parseTypedValue()
	if !cond.Type().IsBool() {
		p.failAt(pos, "branch condition must have 'i1' type")
	}
	p.expect(',')
	onTrue := p.parseLabel()
	p.expect(',')
	return p.newInstr(ir.OpCondBr, p.ctx.Void(), cond, onTrue, p.parseLabel())
}

func (p *parser) appendSwitch(operands []ir.Value) []ir.Value {
	pos := p.start
	cond := p.parseTypedValue()
	if !cond.Type().IsInt() {
		p.failAt(pos, "switch condition must have integer type")
	}
	p.expect(',')
	operands = append(operands, cond, p.parseLabel())
	p.expect('[')
	for !p.eat(']') {
		pos = p.start
		value := p.parseTypedValue()
		if _, constant := ir.IntValue(value); !constant || !value.Type().IsInt() {
			p.failAt(pos, "case value is not a constant integer")
		}
		p.expect(',')
		operands = grow.Append(grow.Append(operands, value), ir.Value(p.parseLabel()))
	}
	return operands
}

// parsePad reads a keyword and the pad that follows it.
func (p *parser) parsePad(keyword string) ir.Value {
	p.expectWord(keyword)
	return p.parseValue(p.ctx.Simple(ir.TypeToken))
}

// parseUnwindDest returns nil for "unwind to caller".
func (p *parser) parseUnwindDest() *ir.Block {
	p.expectWord("unwind")
	if !p.eatWord("to") {
		return p.parseLabel()
	}
	p.expectWord("caller")
	return nil
}

func (p *parser) parseCatchSwitch() *ir.Instr {
	operands := []ir.Value{p.parsePad("within")}
	handlers := p.appendLabels(nil)
	var flags ir.Flags
	if dest := p.parseUnwindDest(); dest != nil {
		operands, flags = append(operands, dest), ir.HasUnwindDest
	}
	return p.newInstr(ir.OpCatchSwitch, p.ctx.Simple(ir.TypeToken), append(operands, handlers...)...).With(flags)
}

func (p *parser) parseFuncletPad(op ir.Opcode) *ir.Instr {
	parent := p.parsePad("within")
	p.expect('[')
	operands := p.parseLooseOperands(']')
	return p.newInstr(op, p.ctx.Simple(ir.TypeToken), append(operands, parent)...)
}

func (p *parser) parseLandingPad() *ir.Instr {
	t := p.parseValueType()
	flags, clauses := p.parseFlags(ir.Cleanup), p.operands[:0]
	for p.is("catch") || p.is("filter") {
		filter := p.is("filter")
		p.next()
		pos := p.start
		clause := p.parseTypedConstant()
		if filter != (clause.Type().Kind() == ir.TypeArray) {
			p.failAt(pos, "a filter clause must have an array type, and a catch clause any other")
		}
		clauses = append(clauses, clause)
	}
	p.operands = clauses
	return p.newInstr(ir.OpLandingPad, t, clauses...).With(flags)
}
