package verify

import (
	"math/bits"

	"github.com/loopopt/loopopt/ir"
)

func (v *verifier) memory(in *ir.Instr) {
	t, ordering := in.Type(), in.Ordering()
	switch in.Op() {
	case ir.OpGEP:
		v.addressComputation(in.ElemType(), t, in.NumOperands(), in.Operand)
	case ir.OpAlloca:
		v.alloca(in)
	case ir.OpLoad:
		v.access(in, t)
		v.require(ordering != ir.Release && ordering != ir.AcqRel, "a load cannot release")
	case ir.OpStore:
		v.access(in, operandType(in, 0))
		v.require(t.IsVoid(), "a store has no result")
		v.require(ordering != ir.Acquire && ordering != ir.AcqRel, "a store cannot acquire")
	case ir.OpFence:
		v.require(t.IsVoid(), "a fence has no result")
		v.require(ordering >= ir.Acquire, "a fence must acquire or release")
	case ir.OpCmpXchg:
		v.compareExchange(in)
	case ir.OpAtomicRMW:
		v.readModifyWrite(in)
	}
}

func (v *verifier) alloca(in *ir.Instr) {
	v.require(in.Type().IsPointer(), "an alloca gives a pointer")
	v.require(v.isSized(in.ElemType()), "an alloca needs a sized type")
	v.require(operandType(in, 0).IsInt(), "the count of an alloca must be an integer")
	v.require(in.Align() <= maxAlign, "the alignment is too large")
	if in.Has(ir.SwiftError) {
		count, _ := ir.IntValue(in.Operand(0))
		v.require(in.ElemType().IsPointer() && count.IsOne(), "a swifterror alloca must hold one pointer")
		v.swiftErrorUses(in)
	}
}

func (v *verifier) swiftErrorUses(slot ir.Local) {
	for use := range slot.Uses() {
		user := use.User()
		v.require(user.Op() == ir.OpLoad || user.Op() == ir.OpStore && use.Index() == 1 ||
			user.Op().IsCall() && user.HasArgAttr(use.Index(), ir.AttrSwiftError),
			"a swifterror value can only be loaded from, stored to, or passed as swifterror")
	}
}

// access checks what all reads and writes of a value of type t have in common.
func (v *verifier) access(in *ir.Instr, t *ir.Type) {
	v.require(in.Address().Type().IsPointer(), "the address must be a pointer")
	v.require(v.isSized(t), "memory can only hold values of sized types")
	v.require(in.Align() <= maxAlign, "the alignment is too large")
	if in.Ordering() == ir.NotAtomic {
		v.require(in.SyncScope() == "", "only an atomic access can have a syncscope")
		return
	}
	scalar := t.Scalar()
	v.require(!t.IsScalable() && (scalar.IsInt() || scalar.IsFloat() || scalar.IsPointer()),
		"an atomic access needs integers, floating-point values or pointers")
	size := v.module.DataLayout().SizeInBits(t)
	v.require(size >= 8 && bits.OnesCount64(size) == 1, "the size of an atomic access must be a power of two bytes")
	v.require(in.Align() != 0 || in.Op() != ir.OpLoad && in.Op() != ir.OpStore, "an atomic access needs an alignment")
}

func (v *verifier) compareExchange(in *ir.Instr) {
	t, failure := operandType(in, 1), in.FailureOrdering()
	v.require(t.IsInt() || t.IsPointer(), "cmpxchg works on integers and pointers")
	v.requireType(operandType(in, 2), t, "the new value")
	v.requireType(in.Type(), t.Context().Struct(t, t.Context().Int(1)), "the result")
	v.require(in.Ordering() >= ir.Monotonic && failure >= ir.Monotonic, "cmpxchg must be at least monotonic")
	v.require(failure != ir.Release && failure != ir.AcqRel, "a cmpxchg that fails cannot release")
	v.access(in, t)
}

func (v *verifier) readModifyWrite(in *ir.Instr) {
	t := operandType(in, 1)
	v.requireType(in.Type(), t, "the result")
	v.require(in.Ordering() >= ir.Monotonic, "atomicrmw must be at least monotonic")
	fits := t.IsInt()
	switch in.RMWOp() {
	case ir.RMWXchg:
		fits = !t.IsVector()
	case ir.RMWFAdd, ir.RMWFSub, ir.RMWFMax, ir.RMWFMin, ir.RMWFMaximum, ir.RMWFMinimum:
		fits = t.Scalar().IsFloat()
	}
	if !fits {
		v.failf("atomicrmw %s does not work on %s", in.RMWOp(), t)
	}
	v.access(in, t)
}
