package text

import (
	"github.com/loopopt/loopopt/internal/grow"
	"github.com/loopopt/loopopt/ir"
)

var (
	opcodeKeywords  = keywordsOf(ir.OpRet, ir.Opcode(255))
	intPredicates   = keywordsOf(ir.EQ, ir.SLE)
	floatPredicates = keywordsOf(ir.FloatFalse, ir.FloatTrue)
	flagsByKeyword  = func() *keywords[ir.Flags] {
		flags := map[string]ir.Flags{"fast": ir.FastMath}
		for flag := ir.Flags(1); flag != 0; flag <<= 1 {
			if word := flag.String(); word != "" {
				flags[word] = flag
			}
		}
		return newKeywords(flags)
	}()
)

// parseFlags reads any of the allowed flags, in any order.
func (p *parser) parseFlags(allowed ir.Flags) (flags ir.Flags) {
	for allowed != 0 && p.tok == tokWord {
		flag := flagsByKeyword.get(p.text)
		if flag&allowed == 0 {
			break
		}
		flags |= flag
		p.next()
	}
	return flags
}

// parseOperation reads an instruction from its opcode up to its attachments.
func (p *parser) parseOperation() *ir.Instr {
	pos := p.start
	op, known := eatKeyword(&p.lexer, opcodeKeywords)
	if !known {
		tail := p.parseFlags(ir.Tail | ir.MustTail | ir.NoTail)
		if tail == 0 {
			p.unexpected("an instruction")
		}
		if tail&(tail-1) != 0 {
			p.failAt(pos, "a call has one tail marker at most")
		}
		p.expectWord("call")
		return p.parseCall(ir.OpCall, tail|p.parseFlags(ir.FastMath))
	}
	switch op {
	case ir.OpCall, ir.OpInvoke, ir.OpCallBr:
		return p.parseCall(op, p.parseFlags(op.AllowedFlags()&ir.FastMath))
	case ir.OpLoad, ir.OpStore:
		return p.parseAccess(op)
	}
	flags := p.parseFlags(op.AllowedFlags())
	in := p.parseOperands(op)
	if flags&ir.FastMath != 0 && (op == ir.OpPhi || op == ir.OpSelect) {
		p.checkFastMath(in.Type(), pos)
	}
	return in.With(flags)
}

func (p *parser) parseOperands(op ir.Opcode) *ir.Instr {
	pos := p.start
	switch op {
	case ir.OpGEP:
		return p.parseGEP()
	case ir.OpAlloca:
		return p.parseAlloca()
	case ir.OpICmp, ir.OpFCmp:
		return p.parseCompare(op)
	case ir.OpPhi:
		return p.parsePhi()
	case ir.OpFence, ir.OpCmpXchg, ir.OpAtomicRMW:
		return p.parseAtomic(op)
	case ir.OpLandingPad:
		return p.parseLandingPad()
	case ir.OpCleanupPad, ir.OpCatchPad:
		return p.parseFuncletPad(op)
	case ir.OpExtractValue, ir.OpInsertValue:
		return p.parseMemberOperation(op)
	case ir.OpSelect, ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector:
		return p.parseVectorOperation(op)
	}
	if op.IsTerminator() {
		return p.parseTerminator(op)
	}
	x := p.parseTypedValue()
	t := x.Type()
	switch {
	case op.IsBinary():
		p.checkArithmetic(op, t, pos)
		p.expect(',')
		return p.newInstr(op, t, x, p.parseValue(t))
	case op.IsCast():
		p.expectWord("to")
		t = p.parseType()
		p.checkCast(op, x.Type(), t, pos)
	case op == ir.OpFNeg:
		p.checkArithmetic(op, t, pos)
	case op == ir.OpVAArg:
		p.expect(',')
		t = p.parseValueType()
	}
	return p.newInstr(op, t, x)
}

func (p *parser) parseCompare(op ir.Opcode) *ir.Instr {
	predicates := intPredicates
	if op == ir.OpFCmp {
		predicates = floatPredicates
	}
	predicate := parseKeyword(&p.lexer, predicates, "a predicate")
	pos := p.start
	x := p.parseTypedValue()
	t := x.Type()
	p.checkArithmetic(op, t, pos)
	p.expect(',')
	in := p.newInstr(op, t.WithScalar(p.ctx.Int(1)), x, p.parseValue(t))
	in.SetPredicate(predicate)
	return in
}

// moreOperands moves past a comma, and reports whether it was not the one before the attachments.
func (p *parser) moreOperands() bool {
	if p.tok != ',' || p.follows(" !") {
		return false
	}
	p.next()
	p.atAttachment = p.tok == tokMetaName
	return !p.atAttachment
}

func (p *parser) parsePhi() *ir.Instr {
	t := p.parseValueType()
	values, blocks := p.operands[:0], p.blocks[:0]
	for more := p.tok == '['; more; more = p.moreOperands() {
		p.expect('[')
		values = grow.Append(values, p.parseValue(t))
		p.expect(',')
		blocks = grow.Append(blocks, p.parseBlock())
		p.expect(']')
	}
	p.operands, p.blocks = values, blocks
	in := p.newInstr(ir.OpPhi, t, values...)
	for i, b := range blocks {
		in.SetIncomingBlock(i, b)
	}
	return in
}

func (p *parser) parseVectorOperation(op ir.Opcode) *ir.Instr {
	pos := p.start
	operands := append(p.operands[:0], p.parseTypedValue())
	for len(operands) < 2 || len(operands) < 3 && op != ir.OpExtractElement {
		p.expect(',')
		operands = append(operands, p.parseTypedValue())
	}
	p.operands = operands
	return p.newInstr(op, vectorResult(p, op, operands, pos), operands...)
}

func (p *parser) parseMemberOperation(op ir.Opcode) *ir.Instr {
	aggregate := p.parseTypedValue()
	var member ir.Value
	p.expect(',')
	memberPos := p.start
	if op == ir.OpInsertValue {
		member = p.parseTypedValue()
		p.expect(',')
	}
	t, indices := aggregate.Type(), make([]uint32, 0, 4)
	for more := true; more; more = p.moreOperands() {
		pos := p.start
		index := p.parseUint32()
		if !t.IsAggregate() || uint64(index) >= t.Len() {
			p.failAt(pos, "invalid index for %s", op)
		}
		t, indices = t.At(uint64(index)), append(indices, index)
	}
	var in *ir.Instr
	switch {
	case member == nil:
		in = p.newInstr(op, t, aggregate)
	case member.Type() == t:
		in = p.newInstr(op, aggregate.Type(), aggregate, member)
	default:
		p.failAt(memberPos, "insertvalue operand and field disagree in type: '%s' instead of '%s'", typeName(member.Type()), typeName(t))
	}
	in.SetIndices(indices...)
	return in
}
