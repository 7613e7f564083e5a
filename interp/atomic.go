package interp

import "github.com/loopopt/loopopt/ir"

var rmwOpcodes = map[ir.RMWOp]ir.Opcode{
	ir.RMWAdd: ir.OpAdd, ir.RMWSub: ir.OpSub, ir.RMWAnd: ir.OpAnd, ir.RMWOr: ir.OpOr, ir.RMWXor: ir.OpXor,
	ir.RMWFAdd: ir.OpFAdd, ir.RMWFSub: ir.OpFSub,
}

var rmwKeepsOld = map[ir.RMWOp]ir.Predicate{ir.RMWMax: ir.SGT, ir.RMWMin: ir.SLT, ir.RMWUMax: ir.UGT, ir.RMWUMin: ir.ULT}

// atomic executes a cmpxchg or an atomicrmw. There is only one thread.
func (m *machine) atomic(in *ir.Instr, x []value) value {
	t := in.Operand(1).Type()
	if t.IsVector() {
		m.fail(Unsupported, "atomics on vectors")
	}
	size := m.layout.StoreSize(t)
	old := m.load(t, size, x[0], in.Align())
	if in.Op() == ir.OpCmpXchg {
		equal := m.compare(ir.EQ, 0, t, old, x[1])
		if m.known(equal, "a value that cmpxchg compares") != 0 {
			m.store(t, size, x[2], x[0], in.Align())
		}
		return ofElems(old, equal)
	}
	updated := x[1]
	if opcode, ok := rmwOpcodes[in.RMWOp()]; ok {
		updated = m.binary(opcode, 0, t, old, x[1])
	} else if p, ok := rmwKeepsOld[in.RMWOp()]; ok {
		updated = m.choose(t, m.compare(p, 0, t, old, x[1]), old, x[1])
	} else if in.RMWOp() == ir.RMWNand {
		updated = m.binary(ir.OpXor, 0, t, m.binary(ir.OpAnd, 0, t, old, x[1]), m.evaluate(ir.NewInt(t, -1)))
	} else if in.RMWOp() != ir.RMWXchg {
		m.fail(Unsupported, "atomicrmw %s", in.RMWOp())
	}
	m.store(t, size, updated, x[0], in.Align())
	return old
}
