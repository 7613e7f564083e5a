package target

import "github.com/loopopt/loopopt/ir"

// Cost is an estimate of what an operation takes on a machine.
type Cost struct {
	// Latency is the cycles from the operands to the result.
	Latency float64
	// Throughput is the cycles per operation in a long run of independent ones, on all ports of Unit.
	// A loop's trip takes at least the sum of these on its busiest unit.
	Throughput float64
	// Uops is the number of issue slots that it takes.
	Uops float64
	// Unit is the class of ports that limits it.
	Unit Unit
}

// times returns the cost of n such operations side by side.
func (c Cost) times(n float64) Cost {
	c.Throughput *= n
	c.Uops *= n
	return c
}

// chain returns the cost of n such operations, each of which waits for the last.
func (c Cost) chain(n float64) Cost {
	c.Latency *= n
	return c.times(n)
}

// then returns the cost of c followed by next, on the unit that is busier.
func (c Cost) then(next Cost) Cost {
	sum := Cost{c.Latency + next.Latency, c.Throughput + next.Throughput, c.Uops + next.Uops, c.Unit}
	if c.Unit != next.Unit {
		sum.Throughput = max(c.Throughput, next.Throughput)
	}
	if next.Throughput > c.Throughput {
		sum.Unit = next.Unit
	}
	return sum
}

// libraryCall stands for what has no instruction, such as frem, sin or arithmetic on fp128.
var libraryCall = Cost{Latency: 40, Throughput: 20, Uops: 50, Unit: VectorUnit}

// one returns the cost of one instruction that any port of a unit can take.
func (m *Machine) one(unit Unit, latency float64) Cost {
	return Cost{latency, 1 / float64(m.Ports[unit]), 1, unit}
}

func (t timing) on(unit Unit) Cost { return Cost{t.latency, t.throughput, 1, unit} }

func ceilDiv(a, b int) float64 { return float64((a + b - 1) / b) }

// spread scales the cost of one instruction to a vector of so many bits, of which the unit takes perTurn at once.
func (m *Machine) spread(c Cost, bits, perTurn int) Cost {
	c.Throughput *= ceilDiv(bits, min(perTurn, m.MaxVectorBits))
	c.Uops *= ceilDiv(bits, m.MaxVectorBits)
	return c
}

// vectorALU returns the cost of a simple integer instruction on so many bits.
func (m *Machine) vectorALU(bits int) Cost {
	ports, perTurn := m.core.vectorALUs, m.core.datapath
	if bits > 256 && perTurn > 256 && m.core.prefers256 {
		ports = 2
	}
	if m.Arch.IsX86() && !m.Has("avx2") {
		perTurn = 128
	}
	return m.spread(Cost{m.core.vectorALULatency, 1 / ports, 1, VectorUnit}, bits, perTurn)
}

func (m *Machine) shuffle(bits int) Cost {
	latency := m.core.vectorALULatency
	if bits > 128 {
		latency = 3 // across the halves
	}
	return m.spread(m.one(ShuffleUnit, latency), bits, m.core.datapath)
}

// laneByLane returns the cost of taking a vector apart, doing scalar on each lane, and putting it together.
func (m *Machine) laneByLane(scalar Cost, lanes int) Cost {
	if m.MaxVectorBits == 0 {
		return scalar.times(float64(lanes))
	}
	return scalar.times(float64(lanes)).then(m.one(ShuffleUnit, 6).times(2 * float64(lanes)))
}

// Cost returns what an opcode takes on so many lanes of elem; one lane is a scalar. For a compare or
// a store, elem is the operand's type. A shufflevector is any permutation. Casts have [Machine.CastCost].
func (m *Machine) Cost(op ir.Opcode, elem *ir.Type, lanes int) Cost {
	switch {
	case op == ir.OpPhi, op == ir.OpFreeze, op == ir.OpBitCast, op == ir.OpExtractValue, op == ir.OpInsertValue:
		return Cost{}
	case op.IsCast():
		return m.CastCost(op, elem, elem, lanes)
	case op == ir.OpExtractElement, op == ir.OpInsertElement:
		return m.one(ShuffleUnit, 3)
	case lanes <= 1:
		return m.scalarCost(op, elem)
	case m.vectorHolds(elem):
		if c, ok := m.vectorCost(op, elem, lanes); ok {
			return c
		}
	}
	return m.laneByLane(m.scalarCost(op, elem), lanes)
}

func (m *Machine) scalarCost(op ir.Opcode, t *ir.Type) Cost {
	words := ceilDiv(m.bitsOf(t), m.pointerBits)
	switch {
	case op == ir.OpLoad && t.IsFloat():
		return m.one(LoadUnit, m.core.load)
	case op == ir.OpLoad:
		return m.one(LoadUnit, 4).times(words)
	case op == ir.OpStore:
		return m.one(StoreUnit, 1).times(words)
	case op == ir.OpFence, op == ir.OpCmpXchg, op == ir.OpAtomicRMW:
		return Cost{20, 20, 8, StoreUnit}
	case op.IsCall():
		return libraryCall
	case t.IsFloat():
		return m.floatCost(op, t)
	}
	switch op {
	case ir.OpMul:
		return Cost{3, 1, 1, IntegerUnit}.times(words * words)
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		if m.bitsOf(t) <= 32 {
			return m.core.idiv32.on(DivideUnit)
		}
		return m.core.idiv64.on(DivideUnit).chain(words * words)
	}
	return m.one(IntegerUnit, 1).chain(words)
}

// floatCost returns the cost of one floating-point instruction.
func (m *Machine) floatCost(op ir.Opcode, t *ir.Type) Cost {
	if op == ir.OpFRem || !m.computesWith(t) && t.Kind() != ir.TypeX86FP80 {
		return libraryCall
	}
	switch op {
	case ir.OpFNeg:
		return m.one(VectorUnit, 1)
	case ir.OpFMul:
		return m.one(VectorUnit, m.core.fmul)
	case ir.OpFDiv:
		if t.Width() <= 32 {
			return m.core.fdiv32.on(DivideUnit)
		}
		return m.core.fdiv64.on(DivideUnit)
	}
	return m.one(VectorUnit, m.core.fadd)
}

// vectorCost returns false for operations that must go lane by lane.
func (m *Machine) vectorCost(op ir.Opcode, elem *ir.Type, lanes int) (Cost, bool) {
	width := m.bitsOf(elem)
	bits := width * lanes
	alu := m.vectorALU(bits)
	switch op {
	case ir.OpLoad:
		return m.spread(m.one(LoadUnit, m.core.load), bits, m.core.datapath), true
	case ir.OpStore:
		return m.spread(m.one(StoreUnit, 1), bits, m.core.storeBits), true
	case ir.OpShuffleVector:
		registers := ceilDiv(bits, m.MaxVectorBits)
		if width < 32 && m.Arch.IsX86() && !m.Has("ssse3") {
			return m.shuffle(bits).chain(4).times(registers), true
		}
		return m.shuffle(bits).times(registers), true
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFCmp:
		return m.spread(m.floatCost(op, elem), bits, m.core.datapath), true
	case ir.OpFDiv:
		return m.spread(m.floatCost(op, elem), bits, m.core.divideBits), true
	case ir.OpAdd, ir.OpSub, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpFNeg, ir.OpGEP:
		return alu, true
	case ir.OpSelect:
		if m.Arch.IsX86() && !m.Has("sse4.1") {
			return alu.chain(2).times(1.5), true
		}
		return alu, true
	case ir.OpICmp:
		if width == 64 && m.Arch.IsX86() && !m.Has("sse4.2") {
			return alu.chain(4).times(2), true
		}
		return alu, true
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return m.shiftCost(op, width, bits), true
	case ir.OpMul:
		return m.multiplyCost(width, bits)
	}
	return Cost{}, false
}

// shiftCost is for a shift of all lanes by the same amount.
func (m *Machine) shiftCost(op ir.Opcode, width, bits int) Cost {
	shift := m.spread(m.one(VectorUnit, m.core.vectorALULatency), bits, m.core.datapath)
	isEmulated := width == 8 || width == 64 && op == ir.OpAShr && !m.Has("avx512f")
	if isEmulated && m.Arch.IsX86() {
		return shift.then(m.vectorALU(bits).chain(2))
	}
	return shift
}

func (m *Machine) multiplyCost(width, bits int) (Cost, bool) {
	short := m.spread(m.one(VectorUnit, min(m.core.vectorMul32.latency, 5)), bits, m.core.datapath)
	long := m.spread(m.core.vectorMul32.on(VectorUnit), bits, m.core.datapath)
	switch {
	case width == 64 && m.Arch == AArch64:
		return Cost{}, false
	case width == 64 && m.Has("avx512dq"):
		return long.chain(1.5), true
	case width == 64: // from three products of halves
		return short.times(3).then(m.vectorALU(bits).chain(5)), true
	case width == 32 && m.Arch.IsX86() && !m.Has("sse4.1"), width == 8 && m.Arch != AArch64:
		return short.times(2).then(m.shuffle(bits).chain(2).times(2)), true
	case width == 32:
		return long, true
	}
	return short, true
}

// CastCost returns what a cast takes on so many lanes. The types are those of the elements.
func (m *Machine) CastCost(op ir.Opcode, from, to *ir.Type, lanes int) Cost {
	isConversion := from.IsFloat() || to.IsFloat()
	narrow, wide := min(m.bitsOf(from), m.bitsOf(to)), max(m.bitsOf(from), m.bitsOf(to))
	var scalar Cost
	switch {
	case op == ir.OpBitCast, op == ir.OpAddrSpaceCast, narrow == wide && (from.IsPointer() || to.IsPointer()):
		return Cost{}
	case isConversion && wide > 64:
		scalar = libraryCall
	case isConversion:
		scalar = m.one(VectorUnit, 5).times(2)
	case op != ir.OpTrunc:
		scalar = m.one(IntegerUnit, 1)
	}
	if lanes <= 1 {
		return scalar
	}
	convertsLong := isConversion && (from.IsInt() && from.Width() > 32 || to.IsInt() && to.Width() > 32)
	if !m.vectorHolds(from) || !m.vectorHolds(to) || convertsLong && m.Arch != AArch64 && !m.Has("avx512dq") {
		return m.laneByLane(scalar, lanes)
	}
	c := m.resizeCost(narrow, wide, lanes, m.bitsOf(to) == wide)
	if isConversion {
		c = c.then(m.spread(m.one(VectorUnit, 4), wide*lanes, m.core.datapath))
	}
	isUnsigned := op == ir.OpFPToUI || op == ir.OpUIToFP && from.Width() >= 32
	if isUnsigned && m.Arch.IsX86() && !m.Has("avx512f") {
		c = c.then(m.vectorALU(wide * lanes).chain(4))
	}
	return c
}

// resizeCost returns the cost of moving lanes between two widths.
func (m *Machine) resizeCost(narrow, wide, lanes int, widens bool) Cost {
	if wide > narrow && (m.Has("avx512bw") || widens && m.Has("sse4.1")) {
		return m.shuffle(wide * lanes)
	}
	var c Cost
	for width := wide; width > narrow; width /= 2 {
		c = c.then(m.shuffle(width * lanes))
	}
	return c
}

// ReduceCost returns the cost of combining the lanes of a vector by halves, in any order, with an opcode.
func (m *Machine) ReduceCost(op ir.Opcode, elem *ir.Type, lanes int) Cost {
	if lanes > 1 && !m.vectorHolds(elem) {
		return m.scalarCost(op, elem).chain(float64(lanes - 1))
	}
	var c Cost
	for ; lanes > 1; lanes = (lanes + 1) / 2 {
		if bits := lanes * m.bitsOf(elem); bits <= m.MaxVectorBits {
			c = c.then(m.shuffle(bits))
		}
		c = c.then(m.Cost(op, elem, max(lanes/2, 2)))
	}
	return c
}
