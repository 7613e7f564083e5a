package target

import "github.com/loopopt/loopopt/ir"

// IntrinsicCost returns what an intrinsic takes on so many lanes of elem. The name is that of
// [ir.Instr.Intrinsic], such as "llvm.fmuladd". One that is not known costs a call for each lane.
func (m *Machine) IntrinsicCost(name string, elem *ir.Type, lanes int) Cost {
	lanes = max(lanes, 1)
	cost := func(op ir.Opcode) Cost { return m.Cost(op, elem, lanes) }
	isScalar, isX86 := lanes == 1, m.Arch.IsX86()
	switch traits := ir.TraitsOf(name); {
	case traits.Has(ir.Checked) && traits.Op() == ir.OpMul:
		return cost(ir.OpMul).times(2).then(cost(ir.OpICmp))
	case traits.Has(ir.Checked):
		return cost(ir.OpAdd).then(cost(ir.OpICmp))
	}
	switch name {
	case ir.IntrinsicMaskedLoad, ir.IntrinsicMaskedStore, ir.IntrinsicGather, ir.IntrinsicScatter:
		return m.maskedCost(name, elem, lanes)
	case ir.IntrinsicPrefetch:
		return m.one(LoadUnit, 0)
	case ir.IntrinsicFMA, ir.IntrinsicFMulAdd:
		if m.FMA && m.computesWith(elem) {
			fused := cost(ir.OpFMul)
			fused.Latency = m.core.fma
			return fused
		}
		if name == ir.IntrinsicFMulAdd {
			return cost(ir.OpFMul).then(cost(ir.OpFAdd))
		}
	case ir.IntrinsicSqrt:
		return cost(ir.OpFDiv).chain(1.4)
	case ir.IntrinsicFAbs:
		return cost(ir.OpFNeg)
	case ir.IntrinsicCopySign:
		return cost(ir.OpFNeg).chain(2)
	case ir.IntrinsicMinNum, ir.IntrinsicMaxNum, ir.IntrinsicMinimum, ir.IntrinsicMaximum,
		ir.IntrinsicMinimumNum, ir.IntrinsicMaximumNum:
		if m.Arch == AArch64 {
			return cost(ir.OpFAdd)
		}
		return cost(ir.OpFCmp).times(2).then(cost(ir.OpSelect))
	case ir.IntrinsicFloor, ir.IntrinsicCeil, ir.IntrinsicTrunc, ir.IntrinsicRInt, ir.IntrinsicNearbyInt,
		ir.IntrinsicRoundEven, ir.IntrinsicRound:
		if m.Has("sse4.1") || m.Arch == AArch64 || m.Arch == Wasm {
			return cost(ir.OpFAdd).chain(2)
		}
	case ir.IntrinsicSMin, ir.IntrinsicSMax, ir.IntrinsicUMin, ir.IntrinsicUMax, ir.IntrinsicAbs:
		isNative := m.Has("avx512f") || m.bitsOf(elem) < 64 && (!isX86 || m.Has("sse4.1") || m.bitsOf(elem) < 32)
		if isNative && !isScalar {
			return cost(ir.OpAdd)
		}
		return cost(ir.OpICmp).then(cost(ir.OpSelect))
	case ir.IntrinsicSAddSat, ir.IntrinsicUAddSat, ir.IntrinsicSSubSat, ir.IntrinsicUSubSat:
		if !isScalar && (m.Arch == AArch64 || m.bitsOf(elem) <= 16) {
			return cost(ir.OpAdd)
		}
		return cost(ir.OpAdd).then(cost(ir.OpICmp)).then(cost(ir.OpSelect))
	case ir.IntrinsicSCmp, ir.IntrinsicUCmp:
		return cost(ir.OpAdd).then(cost(ir.OpICmp))
	case ir.IntrinsicFShl, ir.IntrinsicFShr:
		if isScalar || m.Has("avx512f") && m.bitsOf(elem) >= 32 {
			return cost(ir.OpShl)
		}
		return cost(ir.OpShl).times(2).then(cost(ir.OpOr))
	case ir.IntrinsicBSwap:
		if isScalar {
			return cost(ir.OpShl)
		}
		return cost(ir.OpShuffleVector)
	case ir.IntrinsicCtpop:
		if isScalar && (m.Has("popcnt") || m.Arch == Wasm) || m.Has("avx512vpopcntdq") || m.Arch == AArch64 {
			return cost(ir.OpAdd).chain(2)
		}
		return cost(ir.OpAdd).chain(10)
	case ir.IntrinsicCtlz, ir.IntrinsicCttz:
		if isScalar || m.Has("avx512cd") || m.Arch == AArch64 {
			return cost(ir.OpAdd).chain(3)
		}
		return cost(ir.OpAdd).chain(12)
	case ir.IntrinsicBitReverse:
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
	if name == ir.IntrinsicMaskedStore || name == ir.IntrinsicScatter {
		access = ir.OpStore
	}
	isContiguous := name == ir.IntrinsicMaskedLoad || name == ir.IntrinsicMaskedStore
	n := float64(lanes)
	switch {
	case isContiguous && m.HasMaskedAccess(elem) && access == ir.OpStore && !m.Has("avx512f"):
		cycles := m.core.maskStore * max(float64(lanes*m.bitsOf(elem))/256, 0.5)
		return Cost{10, cycles, 3 * cycles, StoreUnit}
	case isContiguous && m.HasMaskedAccess(elem):
		return m.Cost(access, elem, lanes).then(m.Cost(ir.OpAnd, elem, lanes))
	case name == ir.IntrinsicGather && m.HasGather(elem):
		return Cost{20 + n/2, m.core.gatherLane * n, 4 * m.core.gatherLane * n, LoadUnit}
	case name == ir.IntrinsicScatter && m.HasScatter(elem):
		return Cost{10 + n, 2 * m.core.gatherLane * n, 4 * n, StoreUnit}
	}
	testAndBranch := Cost{1, 1, 2, IntegerUnit}
	return m.laneByLane(testAndBranch.then(m.scalarCost(access, elem)), lanes)
}
