package interp

import "github.com/loopopt/loopopt/ir"

// code is a function body made ready to run, one block at a time as each is reached.
type code struct {
	fn        *ir.Function
	blocks    []*blockCode // by ID
	constants []value
}

// slot is an operand: a register if it is not negative, else the complement of
// an index into the constants.
type slot int32

type blockCode struct {
	block *ir.Block
	ops   []operation // without the phis
	edges []*edge     // by successor, once taken

	lastRun   *machine
	isCovered bool // an execution that counted has run it
}

type operation struct {
	in       *ir.Instr
	opcode   ir.Opcode
	vector   bool // it works lane by lane
	result   slot
	operands []slot
	typ      *ir.Type // of the result, or of what is stored
	from     *ir.Type // of the first operand
	size     uint64   // of the memory that it accesses or allocates
	path     []step
	promise  *promise // of its metadata
}

// edge is a jump, with the values that it gives to the phis.
type edge struct {
	to      *blockCode
	phis    []*ir.Instr
	sources []slot
}

func (m *machine) codeOf(fn *ir.Function) *code {
	c := m.code[fn]
	if c == nil {
		c = &code{fn: fn, blocks: make([]*blockCode, fn.BlockIDLimit())}
		m.code[fn] = c
	}
	return c
}

func (m *machine) slotFor(c *code, operand ir.Value) slot {
	switch operand := operand.(type) {
	case *ir.Instr:
		return slot(operand.ID())
	case *ir.Param:
		return slot(operand.ID())
	}
	c.constants = append(c.constants, m.constant(operand))
	return ^slot(len(c.constants) - 1)
}

// prepare costs no steps, so that a verdict does not depend on which execution came first.
func (m *machine) prepare(body func()) {
	steps, limit := m.steps, m.maxSteps
	m.maxSteps += 16 * maxElems
	body()
	m.steps, m.maxSteps, m.nextPoll = steps, limit, 0
}

func (m *machine) blockCodeOf(c *code, b *ir.Block) *blockCode {
	if ready := c.blocks[b.ID()]; ready != nil {
		return ready
	}
	ready := &blockCode{block: b, ops: make([]operation, 0, b.Len()), edges: make([]*edge, b.NumSuccs())}
	m.prepare(func() {
		for in := b.FirstNonPhi(); in != nil; in = in.Next() {
			ready.ops = append(ready.ops, m.operationOf(c, in))
		}
	})
	c.blocks[b.ID()] = ready
	return ready
}

func (m *machine) operationOf(c *code, in *ir.Instr) operation {
	m.at = in
	op := operation{in: in, opcode: in.Op(), result: slot(in.ID()), typ: in.Type(), operands: make([]slot, in.NumOperands())}
	for i, operand := range in.Operands() {
		if op.operands[i] = m.slotFor(c, operand); i == 0 {
			op.from = operand.Type()
		}
	}
	op.vector, op.promise = op.typ.IsVector(), metadataPromise(in)
	switch op.opcode {
	case ir.OpStore:
		op.typ = op.from
		op.size = m.sizeOf(op.typ, m.layout.StoreSize)
	case ir.OpLoad:
		op.size = m.sizeOf(op.typ, m.layout.StoreSize)
	case ir.OpAlloca:
		op.size = m.sizeOf(in.ElemType(), m.layout.AllocSize)
	case ir.OpGEP:
		m.width(op.typ.Scalar())
		op.path = m.pathOf(in.ElemType(), in.NumOperands()-1, func(i int) ir.Value { return in.Operand(i + 1) })
	}
	return op
}

func (m *machine) sizeOf(t *ir.Type, size func(*ir.Type) uint64) uint64 {
	if !m.layout.HasFixedSize(t) {
		m.fail(Unsupported, "types without a fixed size")
	}
	return size(t)
}

func (m *machine) edgeOf(c *code, from *blockCode, successor int) *edge {
	target := from.block.Succ(successor)
	e := &edge{to: m.blockCodeOf(c, target)}
	m.prepare(func() {
		for phi := range target.Phis() {
			m.at = phi
			e.phis, e.sources = append(e.phis, phi), append(e.sources, m.slotFor(c, phi.IncomingFor(from.block)))
		}
	})
	from.edges[successor] = e
	return e
}
