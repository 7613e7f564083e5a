package interp

import (
	"math/bits"

	"github.com/loopopt/loopopt/ir"
)

// frame is one activation of a function.
type frame struct {
	code      *code
	registers []value
	varargs   *object
	tailCall  *request // a musttail call, for the caller to make once the frame is gone
}

func (f *frame) get(s slot) value {
	if s >= 0 {
		return f.registers[s]
	}
	return f.code.constants[^s]
}

// gather returns operands in memory that the next gather reuses.
func (m *machine) gather(f *frame, slots []slot) []value {
	m.scratch = m.scratch[:0]
	for _, s := range slots {
		m.scratch = append(m.scratch, f.get(s))
	}
	return m.scratch
}

// leave is the successor of a block that ends its function.
const leave = -1

// execute runs a frame until it returns, or unwinds with m.thrown set.
func (m *machine) execute(f *frame) value {
	block := m.blockCodeOf(f.code, f.code.fn.Entry())
	for {
		if block.lastRun != m {
			block.lastRun, m.reached = m, append(m.reached, block)
		}
		m.spend(uint64(len(block.ops)))
		last := len(block.ops) - 1
		for i := range last {
			op := &block.ops[i]
			m.at = op.in
			f.registers[op.result] = m.perform(f, op)
			if m.thrown != nil || f.tailCall != nil {
				return value{}
			}
		}
		op := &block.ops[last]
		m.at = op.in
		if op.opcode == ir.OpRet && len(op.operands) > 0 {
			return f.get(op.operands[0])
		}
		successor := m.terminate(f, op)
		if successor == leave {
			return value{}
		}
		e := block.edges[successor]
		if e == nil {
			e = m.edgeOf(f.code, block, successor)
		}
		for i, v := range m.gather(f, e.sources) {
			phi := e.phis[i]
			if phi.Flags() != 0 {
				v = m.underFlags(phi.Flags(), phi.Type(), v)
			}
			f.registers[phi.ID()] = v
		}
		block = e.to
	}
}

// terminate returns the successor that a terminator goes to.
func (m *machine) terminate(f *frame, op *operation) int {
	switch op.opcode {
	case ir.OpBr:
		return 0
	case ir.OpCondBr:
		return int(1 - m.known(f.get(op.operands[0]), "the condition of a branch"))
	case ir.OpSwitch:
		cond, width := f.get(op.operands[0]), op.from.Width()
		m.known(cond, "the condition of a switch")
		for i := 2; i < len(op.operands); i += 2 {
			if c := f.get(op.operands[i]); c.bits == cond.bits && c.int(width) == cond.int(width) {
				return i / 2
			}
		}
		return 0
	case ir.OpIndirectBr:
		return m.indirectTarget(op.in, m.known(f.get(op.operands[0]), "the target of a branch"))
	case ir.OpInvoke:
		m.invokes = append(m.invokes, op.in)
		f.registers[op.result] = m.callAt(f, op)
		m.invokes = m.invokes[:len(m.invokes)-1]
		return m.afterInvoke(f, op.in)
	case ir.OpCallBr:
		f.registers[op.result] = m.callAt(f, op)
		return m.jump
	case ir.OpResume:
		m.resume(op.from, f.get(op.operands[0]))
	case ir.OpRet:
	case ir.OpUnreachable:
		m.fail(Undefined, "unreachable is reached")
	default:
		m.fail(Unsupported, "the instruction %s", op.opcode)
	}
	return leave
}

func (m *machine) indirectTarget(in *ir.Instr, address uint64) int {
	if o := m.objectAt(address); o != nil && o.base == address {
		for i := range in.NumSuccs() {
			if o.source == ir.Value(in.Succ(i)) {
				return i
			}
		}
	}
	if m.trial != nil {
		m.fail(Unsupported, "indirectbr")
	}
	m.fail(Undefined, "the target of indirectbr is none of its destinations")
	return leave
}

// perform executes an instruction other than a phi or a terminator.
func (m *machine) perform(f *frame, op *operation) value {
	in := op.in
	switch op.opcode {
	case ir.OpLoad:
		pointer := f.get(op.operands[0])
		if in.Has(ir.Volatile) && m.trial != nil {
			m.observeVolatile("volatile load", in, pointer)
		}
		v := m.load(op.typ, op.size, pointer, in.Align())
		if op.promise != nil {
			v = m.under(op.promise, op.typ, v)
		}
		return v
	case ir.OpStore:
		v, pointer := f.get(op.operands[0]), f.get(op.operands[1])
		if in.Has(ir.Volatile) && m.trial != nil {
			m.observeVolatile("volatile store", in, v, pointer)
		}
		m.store(op.typ, op.size, v, pointer, in.Align())
		return value{}
	case ir.OpAlloca:
		over, size := bits.Mul64(op.size, m.known(f.get(op.operands[0]), "the size of an alloca"))
		if over != 0 {
			m.fail(Limit, "an alloca that is larger than the address space")
		}
		return value{bits: m.newLocal(onStack, size, in.Align(), in).base}
	case ir.OpCall:
		return m.callAt(f, op)
	case ir.OpLandingPad:
		return f.registers[op.result] // set by afterInvoke
	case ir.OpVAArg:
		return m.nextVararg(op.typ, f.get(op.operands[0]))
	}
	switch { // the commonest, without gathering
	case op.vector:
	case op.opcode.IsBinary():
		return m.binary(op.opcode, in.Flags(), op.typ, f.get(op.operands[0]), f.get(op.operands[1]))
	case op.opcode == ir.OpICmp:
		return m.compare(in.Predicate(), in.Flags(), op.from, f.get(op.operands[0]), f.get(op.operands[1]))
	}
	x := m.gather(f, op.operands)
	switch op.opcode {
	case ir.OpBitCast:
		return m.bitcast(op.from, op.typ, x[0])
	case ir.OpFreeze:
		return m.freeze(op.typ, x[0])
	case ir.OpSelect:
		if !op.from.IsVector() {
			return m.underFlags(in.Flags(), op.typ, m.choose(op.typ, x[0], x[1], x[2]))
		}
	case ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector, ir.OpExtractValue, ir.OpInsertValue:
		return m.rearrange(op, x)
	case ir.OpFence:
		return value{}
	case ir.OpCmpXchg, ir.OpAtomicRMW:
		return m.atomic(in, x)
	}
	if op.vector {
		return m.lanes(op.typ, x, func(lane []value) value { return m.scalar(op, lane) })
	}
	return m.scalar(op, x)
}

// scalar computes one lane of an instruction that works lane by lane.
func (m *machine) scalar(op *operation, x []value) value {
	flags := op.in.Flags()
	switch {
	case op.opcode.IsBinary():
		return m.binary(op.opcode, flags, op.typ.Scalar(), x[0], x[1])
	case op.opcode == ir.OpGEP:
		return m.offsetPointer(op.path, flags, x)
	case op.opcode.IsCast():
		return m.cast(op.opcode, flags, op.from.Scalar(), op.typ.Scalar(), x[0])
	case op.opcode == ir.OpICmp || op.opcode == ir.OpFCmp:
		return m.compare(op.in.Predicate(), flags, op.from.Scalar(), x[0], x[1])
	case op.opcode == ir.OpSelect:
		return m.underFlags(flags, op.typ.Scalar(), m.choose(op.typ.Scalar(), x[0], x[1], x[2]))
	case op.opcode == ir.OpFNeg:
		return m.negate(flags, op.typ.Scalar(), x[0])
	}
	m.fail(Unsupported, "the instruction %s", op.opcode)
	return value{}
}

// rearrange executes the instructions that take vectors and aggregates apart and together.
func (m *machine) rearrange(op *operation, x []value) value {
	switch op.opcode {
	case ir.OpExtractValue:
		v := x[0]
		for _, i := range op.in.Indices() {
			v = v.elems()[i]
		}
		return v
	case ir.OpInsertValue:
		return insertAt(x[0], op.in.Indices(), x[1])
	case ir.OpShuffleVector:
		left, right := x[0].elems(), x[1].elems()
		return m.lanes(op.typ, x[2:], func(mask []value) value {
			switch i := int(mask[0].bits); {
			case !mask[0].defined():
				return poison
			case i < len(left):
				return left[i]
			default:
				return right[i-len(left)]
			}
		})
	}
	index := x[len(x)-1]
	if !index.defined() || m.known(index, "an index") >= op.from.Len() {
		return m.poisonOf(op.typ)
	}
	if op.opcode == ir.OpExtractElement {
		return x[0].elems()[m.known(index, "an index")]
	}
	return x[0].withElem(m.known(index, "an index"), x[1])
}

func insertAt(aggregate value, path []uint32, member value) value {
	if len(path) == 0 {
		return member
	}
	return aggregate.withElem(uint64(path[0]), insertAt(aggregate.elems()[path[0]], path[1:], member))
}
