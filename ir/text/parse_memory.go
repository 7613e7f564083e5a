package text

import "github.com/loopopt/loopopt/ir"

var (
	orderings     = keywordsOf(ir.Unordered, ir.SeqCst)
	rmwOperations = keywordsOf(ir.RMWXchg, ir.RMWOp(255))
)

func (p *parser) parseAlloca() *ir.Instr {
	pos := p.start
	t := p.parseType()
	p.checkSized(t, pos, "alloca")
	var (
		count ir.Value
		align = p.quickAlign()
		space uint32
	)
	for first := align == 0; p.moreOperands(); first = false {
		switch pos = p.start; {
		case p.eatWord("align"):
			align = p.parseAlignment()
		case p.is("addrspace"):
			space = p.parseAddrSpace(0)
		case !first:
			p.unexpected("'align', 'addrspace' or metadata")
		default:
			if count = p.parseTypedValue(); !count.Type().IsInt() {
				p.failAt(pos, "element count must have integer type")
			}
		}
	}
	if count == nil {
		count = p.intConst(p.ctx.Int(32), 1)
	}
	if align == 0 {
		align = p.module.DataLayout().PreferredAlign(t)
	}
	in := p.newInstr(ir.OpAlloca, p.ctx.PtrIn(space), count)
	in.SetElemType(t)
	in.SetAlign(align)
	return in
}

func (p *parser) parseAddress() ir.Value {
	pos := p.start
	address := p.parseTypedValue()
	if !address.Type().IsPointer() {
		p.failAt(pos, "the address must be a pointer, not '%s'", typeName(address.Type()))
	}
	return address
}

// parseCommaAlign reads ", align N" if it is there, and returns 0 otherwise.
func (p *parser) parseCommaAlign() (align uint64) {
	align = p.quickAlign()
	for p.moreOperands() {
		p.expectWord("align")
		align = p.parseAlignment()
	}
	return align
}

func (p *parser) parseScopeAndOrdering(in *ir.Instr) {
	if p.eatWord("syncscope") {
		p.expect('(')
		in.SetSyncScope(p.parseString())
		p.expect(')')
	}
	in.SetOrdering(parseKeyword(&p.lexer, orderings, "an atomic ordering"))
}

// parseAccess reads a load or a store.
func (p *parser) parseAccess(op ir.Opcode) *ir.Instr {
	atomic, volatile := p.eatWord("atomic"), p.eatWord("volatile")
	var (
		in  *ir.Instr
		t   *ir.Type
		pos = p.start
	)
	if op == ir.OpLoad {
		t = p.parseValueType()
		p.expect(',')
		in = p.newInstr(op, t, p.parseAddress())
	} else {
		value := p.parseTypedValue()
		t = value.Type()
		p.expect(',')
		in = p.newInstr(op, p.ctx.Void(), value, p.parseAddress())
	}
	if volatile {
		in.SetFlags(ir.Volatile)
	}
	if atomic {
		p.parseScopeAndOrdering(in)
	}
	align := p.parseCommaAlign()
	if align == 0 {
		if atomic {
			p.failAt(pos, "atomic %s must have an explicit alignment", op)
		}
		p.checkSized(t, pos, op.String())
		align = p.module.DataLayout().ABIAlign(t)
	}
	in.SetAlign(align)
	return in
}

// parseAtomic reads a fence, cmpxchg or atomicrmw.
func (p *parser) parseAtomic(op ir.Opcode) *ir.Instr {
	if op == ir.OpFence {
		in := p.newInstr(op, p.ctx.Void())
		p.parseScopeAndOrdering(in)
		return in
	}
	var rmw ir.RMWOp
	if op == ir.OpAtomicRMW {
		rmw = parseKeyword(&p.lexer, rmwOperations, "an atomicrmw operation")
	}
	address := p.parseAddress()
	p.expect(',')
	pos := p.start
	value := p.parseTypedValue()
	t := value.Type()
	p.checkSized(t, pos, op.String())
	var in *ir.Instr
	if op == ir.OpAtomicRMW {
		in = p.newInstr(op, t, address, value)
		in.SetRMWOp(rmw)
		p.parseScopeAndOrdering(in)
	} else {
		p.expect(',')
		replacement := p.parseTypedValue()
		if replacement.Type() != t {
			p.failAt(pos, "compare value and new value type do not match")
		}
		in = p.newInstr(op, p.ctx.Struct(t, p.ctx.Int(1)), address, value, replacement)
		p.parseScopeAndOrdering(in)
		in.SetFailureOrdering(parseKeyword(&p.lexer, orderings, "an atomic ordering"))
	}
	align := p.parseCommaAlign()
	if align == 0 {
		if align = p.module.DataLayout().StoreSize(t); align == 0 || align&(align-1) != 0 || align > 1<<32 {
			p.failAt(pos, "the size of an atomic operand must be a power of two")
		}
	}
	in.SetAlign(align)
	return in
}

func (p *parser) parseGEP() *ir.Instr {
	pos := p.start
	source := p.parseType()
	p.expect(',')
	operands := append(p.operands[:0], p.parseTypedValue())
	for p.moreOperands() {
		operands = append(operands, p.parseTypedValue())
	}
	p.operands = operands
	in := p.newInstr(ir.OpGEP, gepResult(p, source, operands, pos), operands...)
	in.SetElemType(source)
	return in
}
