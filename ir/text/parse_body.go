package text

import (
	"github.com/loopopt/loopopt/internal/grow"
	"github.com/loopopt/loopopt/ir"
)

// local is what a name stands for in a function. A block exists from its first mention on.
type local struct {
	value   ir.Local
	defined bool
}

// reference is a use of a name that is not defined yet.
type reference struct {
	symbol symbol
	pos    int
}

// body is the state of the function being read.
type body struct {
	fn         *ir.Function
	arena      ir.Arena
	names      nameTable[local]
	ids        []local
	farIDs     map[uint32]*local
	idLimit    int
	nextID     uint32
	paramNames []string
	waiting    []*ir.DebugRecord // for the next instruction

	// A value that is used before its definition is stood in for by an instruction of a scratch
	// function, whose ID indexes forwardValues.
	scratch       *ir.Function
	standIns      []*ir.Instr
	forwardValues []reference
	forwardBlocks []reference
	unresolved    []*ir.Instr       // these hold stand-ins
	records       []*ir.DebugRecord // and so do these
}

// local returns the entry for a symbol. It is good until the next call.
func (b *body) local(s symbol) *local {
	switch {
	case s.name != "":
		return b.names.entry(s.name)
	case uint(s.id) < uint(len(b.ids)):
	case uint(s.id) < uint(b.idLimit):
		b.ids = append(b.ids, make([]local, int(s.id)+16-len(b.ids))...)
	default:
		return b.farLocal(s.id)
	}
	return &b.ids[s.id]
}

func (b *body) farLocal(id uint32) *local {
	if b.farIDs == nil {
		b.farIDs, b.idLimit = map[uint32]*local{}, len(b.ids)
	}
	if b.farIDs[id] == nil {
		b.farIDs[id] = new(local)
	}
	return b.farIDs[id]
}

func (p *parser) beginBody(def *globalDef) {
	f := def.global.(*ir.Function)
	p.arena.Release(false)
	p.arena.Lend(f)
	p.names.reset()
	p.fn, p.ids, p.farIDs, p.idLimit, p.nextID = f, p.ids[:0], nil, (def.end-def.start)/4, 0
	p.forwardValues, p.forwardBlocks = p.forwardValues[:0], p.forwardBlocks[:0]
	p.unresolved, p.records, p.waiting = p.unresolved[:0], p.records[:0], p.waiting[:0]
	ids := def.paramIDs
	for _, param := range f.Params() {
		s := symbol{param.Name(), p.nextID}
		if s.name == "" {
			if len(ids) > 0 {
				s.id, ids = ids[0], ids[1:]
			}
			p.nextID = s.id + 1
		}
		*p.local(s) = local{param, true}
	}
	for s, block := range p.addressed[f] {
		if entry := p.local(s); !entry.defined {
			entry.value = block.value
		}
	}
}

func (p *parser) parseBody(def *globalDef) {
	p.beginBody(def)
	if p.next(); p.tok == '}' {
		p.fail("function body requires at least one basic block")
	}
	var last *ir.Block
	for last == nil || p.tok != '}' && !p.is("uselistorder") {
		last = p.parseBasicBlock(last)
	}
	for p.tok != '}' {
		p.parseUseListOrder()
	}
	p.resolveForwards()
	p.next()
}

func (p *parser) parseBasicBlock(previous *ir.Block) *ir.Block {
	s, pos := symbol{id: nextNumber}, p.start
	if p.tok == tokLabel || p.tok == tokLabelID {
		s = p.symbol()
		p.next()
	}
	s = p.number(s, &p.nextID, pos, "%")
	entry := p.local(s)
	if entry.defined {
		p.failAt(pos, "multiple definition of local value named '%s'", s)
	}
	block, mentioned := entry.value.(*ir.Block)
	if !mentioned {
		block = p.fn.AddBlock(s.name)
	}
	*entry = local{block, true}
	if previous != nil {
		block.MoveAfter(previous)
	} else {
		block.MoveBefore(p.fn.Entry())
	}
	if p.serial || p.addressed[p.fn] != nil {
		p.shareBlock(s, block)
	}
	p.place(block, pos)
	for !p.parseInstr(block) {
	}
	return block
}

const maxAttachments = 100

// parseInstr reads an instruction with the debug records before it, and reports whether it ends the block.
func (p *parser) parseInstr(block *ir.Block) bool {
	for p.tok == tokRecord {
		p.parseRecord()
	}
	s, pos, named := symbol{id: nextNumber}, p.start, p.tok == tokLocal || p.tok == tokLocalID
	if named {
		s = p.symbol()
		p.skipAssignment()
	}
	forwards := len(p.forwardValues)
	p.atAttachment = false
	in := p.parseOperation()
	if in == nil {
		return false
	}
	block.Append(in)
	for _, record := range p.waiting {
		in.AddDebugRecord(record)
	}
	p.waiting = p.waiting[:0]
	for count := 0; p.atAttachment || p.tok == ','; count++ {
		if count == maxAttachments {
			p.fail("an instruction has more attachments than the limit of %d", maxAttachments)
		}
		p.attach(in)
	}
	if len(p.forwardValues) > forwards {
		p.unresolved = append(p.unresolved, in)
	}
	p.place(in, pos)
	if !in.Type().IsVoid() {
		p.define(in, p.number(s, &p.nextID, pos, "%"), pos)
	} else if named {
		p.failAt(pos, "instructions returning void cannot have a name")
	}
	return in.Op().IsTerminator()
}

func (p *parser) define(in *ir.Instr, s symbol, pos int) {
	entry := p.local(s)
	if entry.defined {
		p.failAt(pos, "multiple definition of local value named '%s'", s)
	} else if entry.value != nil {
		p.failAt(pos, "'%%%s' is used as a label but is not a basic block", s)
	}
	in.SetName(s.name)
	*entry = local{in, true}
}

func (p *parser) newInstr(op ir.Opcode, t *ir.Type, operands ...ir.Value) *ir.Instr {
	return p.fn.NewInstr(op, t, operands...)
}

func (p *parser) parseTypedValue() ir.Value {
	if p.tok == tokWord && p.follows(" %") {
		if t := p.commonType(); t != nil {
			p.lexLocal()
			return p.parseValue(t)
		}
	}
	return p.parseValue(p.parseValueType())
}

func (p *parser) parseValue(t *ir.Type) ir.Value {
	if p.tok != tokLocal && p.tok != tokLocalID || p.fn == nil {
		return p.parseConstant(t)
	}
	if t.Kind() == ir.TypeLabel {
		return p.parseBlock()
	}
	if p.tok == tokLocalID && p.num < uint64(len(p.ids)) {
		if in, ok := p.ids[p.num].value.(*ir.Instr); ok && in.Type() == t {
			p.resume(p.pos)
			return in
		}
	}
	s := p.symbol()
	value := p.local(s).value
	if value == nil {
		value = p.standIn(s, t)
	} else if got := value.Type(); got != t {
		p.wrongType(p.start, got, t)
	}
	p.next()
	return value
}

func (p *parser) standIn(s symbol, t *ir.Type) *ir.Instr {
	if p.scratch == nil {
		p.scratch = p.module.NewFunction("", p.ctx.Func(p.ctx.Void()), 0)
	}
	n := len(p.forwardValues)
	if n == len(p.standIns) {
		p.standIns = append(p.standIns, p.scratch.NewInstr(ir.OpFreeze, t))
	}
	p.forwardValues = grow.Append(p.forwardValues, reference{s, p.start})
	p.standIns[n].SetType(t)
	return p.standIns[n]
}

// parseBlock reads the name of a block.
func (p *parser) parseBlock() *ir.Block {
	if p.tok != tokLocal && p.tok != tokLocalID {
		p.unexpected("a block's name")
	}
	s := p.symbol()
	entry := p.local(s)
	if entry.value == nil {
		entry.value = p.fn.AddBlock(s.name)
		p.forwardBlocks = grow.Append(p.forwardBlocks, reference{s, p.start})
	}
	block, ok := entry.value.(*ir.Block)
	if !ok {
		p.fail("'%s' is not a basic block", p.spelling())
	}
	p.next()
	return block
}

// resolveForwards puts the values in the place of their stand-ins, at the end of a function.
func (p *parser) resolveForwards() {
	var failure *fault
	for _, ref := range p.forwardBlocks {
		if !p.local(ref.symbol).defined {
			failure = &fault{pos: ref.pos, message: "use of undefined label '%" + ref.symbol.String() + "'"}
			break
		}
	}
	for i, ref := range p.forwardValues {
		if failure != nil && failure.pos < ref.pos {
			break
		}
		if value, want := p.local(ref.symbol).value, p.standIns[i].Type(); value == nil {
			p.failAt(ref.pos, "use of undefined value '%%%s'", ref.symbol)
		} else if value.Type() != want {
			p.wrongType(ref.pos, value.Type(), want)
		}
	}
	if failure != nil {
		panic(failure)
	}
	for _, in := range p.unresolved {
		for i, v := range in.Operands() {
			if value := p.resolved(v); value != nil {
				in.SetOperand(i, value)
			}
		}
	}
	for _, record := range p.records {
		for i := range record.NumOperands() {
			if value := p.resolved(record.Operand(i)); value != nil {
				record.SetOperand(i, value)
			}
		}
	}
}

// resolved returns the value that v stands in for, or nil if v is no stand-in.
func (p *parser) resolved(v ir.Value) ir.Value {
	if in, ok := v.(*ir.Instr); ok && in.Func() == p.scratch {
		return p.local(p.forwardValues[in.ID()].symbol).value
	}
	return nil
}
