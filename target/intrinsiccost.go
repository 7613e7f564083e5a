package target

import "github.com/loopopt/loopopt/ir"

// IntrinsicCost returns what an intrinsic takes on so many lanes of elem. The name is that of
// [ir.Instr.Intrinsic], such as "llvm.fmuladd". One that is not known costs a call for each lane.
func (m *Machine) IntrinsicCost(name string, elem *ir.Type, lanes int) Cost {
	lanes = max(lanes, 1)
	cost := func(op ir.Opcode) Cost { return m.Cost(op, elem, lanes) }
	isScalar, isX86 := lanes == 1, m.Arch.IsX86()
	switch name {
	case "llvm.masked.load", "llvm.masked.store", "llvm.masked.gather", "llvm.masked.scatter":
		return m.maskedCost(name, elem, lanes)
	case "llvm.prefetch":
		return m.one(LoadUnit, 0)
	case "llvm.fma", "llvm.fmuladd":
		if m.FMA && m.computesWith(elem) {
			fused := cost(ir.OpFMul)
			fused.Latency = m.core.fma
			return fused
		}
		if name == "llvm.fmuladd" {
			return cost(ir.OpFMul).then(cost(ir.OpFAdd))
		}
	case "llvm.sqrt":
		return cost(ir.OpFDiv).chain(1.4)
	case "llvm.fabs":
		return cost(ir.OpFNeg)
	case "llvm.copysign":
		return cost(ir.OpFNeg).chain(2)
	case "llvm.minnum", "llvm.maxnum", "llvm.minimum", "llvm.maximum", "llvm.minimumnum", "llvm.maximumnum":
		if m.Arch == AArch64 {
			return cost(ir.OpFAdd)
		}
		return cost(ir.OpFCmp).times(2).then(cost(ir.OpSelect))
	case "llvm.floor", "llvm.ceil", "llvm.trunc", "llvm.rint", "llvm.nearbyint", "llvm.roundeven", "llvm.round":
		if m.Has("sse4.1") || m.Arch == AArch64 || m.Arch == Wasm {
			return cost(ir.OpFAdd).chain(2)
		}
	case "llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax", "llvm.abs":
		isNative := m.Has("avx512f") || m.bitsOf(elem) < 64 && (!isX86 || m.Has("sse4.1") || m.bitsOf(elem) < 32)
		if isNative && !isScalar {
			return cost(ir.OpAdd)
		}
		return cost(ir.OpICmp).then(cost(ir.OpSelect))
	case "llvm.sadd.sat", "llvm.uadd.sat", "llvm.ssub.sat", "llvm.usub.sat":
		if !isScalar && (m.Arch == AArch64 || m.bitsOf(elem) <= 16) {
			return cost(ir.OpAdd)
		}
		return cost(ir.OpAdd).then(cost(ir.OpICmp)).then(cost(ir.OpSelect))
	case "llvm.sadd.with.overflow", "llvm.uadd.with.overflow", "llvm.ssub.with.overflow", "llvm.usub.with.overflow",
		"llvm.scmp", "llvm.ucmp":
		return cost(ir.OpAdd).then(cost(ir.OpICmp))
	case "llvm.smul.with.overflow", "llvm.umul.with.overflow":
		return cost(ir.OpMul).times(2).then(cost(ir.OpICmp))
	case "llvm.fshl", "llvm.fshr":
		if isScalar || m.Has("avx512f") && m.bitsOf(elem) >= 32 {
			return cost(ir.OpShl)
		}
		return cost(ir.OpShl).times(2).then(cost(ir.OpOr))
	case "llvm.bswap":
		if isScalar {
			return cost(ir.OpShl)
		}
		return cost(ir.OpShuffleVector)
	case "llvm.ctpop":
		if isScalar && (m.Has("popcnt") || m.Arch == Wasm) || m.Has("avx512vpopcntdq") || m.Arch == AArch64 {
			return cost(ir.OpAdd).chain(2)
		}
		return cost(ir.OpAdd).chain(10)
	case "llvm.ctlz", "llvm.cttz":
		if isScalar || m.Has("avx512cd") || m.Arch == AArch64 {
			return cost(ir.OpAdd).chain(3)
		}
		return cost(ir.OpAdd).chain(12)
	case "llvm.bitreverse":
		return cost(ir.OpAdd).chain(12)
	}
	if isScalar {
		return libraryCall
	}
	return m.laneByLane(libraryCall, lanes)
}

// maskedCost is for the intrinsics that access the lanes which a mask chooses.
func (m *Machine) maskedCost(name string, elem *ir.Type, lanes int) Cost {
	access := ir.OpLoad
	if name == "llvm.masked.store" || name == "llvm.masked.scatter" {
		access = ir.OpStore
	}
	isContiguous := name == "llvm.masked.load" || name == "llvm.masked.store"
	n := float64(lanes)
	switch {
	case isContiguous && m.HasMaskedAccess(elem) && access == ir.OpStore && !m.Has("avx512f"):
		cycles := m.core.maskStore * max(float64(lanes*m.bitsOf(elem))/256, 0.5)
		return Cost{10, cycles, 3 * cycles, StoreUnit}
	case isContiguous && m.HasMaskedAccess(elem):
		return m.Cost(access, elem, lanes).then(m.Cost(ir.OpAnd, elem, lanes))
	case name == "llvm.masked.gather" && m.HasGather(elem):
		return Cost{20 + n/2, m.core.gatherLane * n, 4 * m.core.gatherLane * n, LoadUnit}
	case name == "llvm.masked.scatter" && m.HasScatter(elem):
		return Cost{10 + n, 2 * m.core.gatherLane * n, 4 * n, StoreUnit}
	}
	testAndBranch := Cost{1, 1, 2, IntegerUnit}
	return m.laneByLane(testAndBranch.then(m.scalarCost(access, elem)), lanes)
}
