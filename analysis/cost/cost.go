// Package cost estimates the size of code, for the transforms that copy it.
//
// The unit is about one machine instruction of a 64-bit target, on the scale of LLVM's code-size costs
// for x86-64, so that thresholds carry over. Debug records, assumptions and lifetime markers are free.
package cost

import (
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
)

// expensive is the size of a division or a block copy.
const expensive = 4

// Instr returns the size of an instruction. It is 0 for one that needs no code of its own.
func Instr(in *ir.Instr) int {
	switch in.Op() {
	case ir.OpPhi, ir.OpFreeze, ir.OpExtractValue:
		return 0
	case ir.OpAlloca:
		return unless(in.IsStaticAlloca())
	case ir.OpGEP:
		return unless(isAddressingMode(in))
	case ir.OpStore:
		return 1 + unless(!isIndexed(in.Address()))
	case ir.OpUDiv, ir.OpURem, ir.OpSDiv, ir.OpSRem:
		if c, ok := match.Int(in.Operand(1)); ok && c.IsPowerOfTwo() && (in.Op() == ir.OpUDiv || in.Op() == ir.OpURem) {
			return 1
		}
		return expensive
	case ir.OpFRem:
		return expensive
	case ir.OpExtractElement:
		lane, ok := ir.IntValue(in.Operand(1))
		return unless(ok && lane.IsZero() && in.Type().IsFloat())
	case ir.OpCall, ir.OpInvoke, ir.OpCallBr:
		return call(in)
	}
	switch {
	case in.Op().IsCast():
		return unless(isFreeCast(in))
	case in.Op().IsBinary() && in.Type().IsInt() && in.Type().Width() > 64:
		return 2
	}
	return 1
}

func unless(free bool) int {
	if free {
		return 0
	}
	return 1
}

func isIndexed(address ir.Value) bool {
	gep := ir.AsInstr(address, ir.OpGEP)
	for i := 1; gep != nil && i < gep.NumOperands(); i++ {
		if _, constant := gep.Operand(i).(*ir.Const); !constant {
			return true
		}
	}
	return false
}

// isAddressingMode reports whether an address is base + index*scale + offset with a scale of 1, 2, 4 or 8.
func isAddressingMode(gep *ir.Instr) bool {
	indices, fits := 0, true
	_, offset, ok := valuefacts.SplitGEP(gep.Func().Module().DataLayout(), gep, func(_ ir.Value, scale int64) {
		indices, fits = indices+1, scale <= 8 && scale&(scale-1) == 0
	})
	return ok && indices <= 1 && fits && offset == int64(int32(offset))
}

func isFreeCast(in *ir.Instr) bool {
	from, to := in.Operand(0).Type(), in.Type()
	switch in.Op() {
	case ir.OpBitCast:
		return from == to || from.IsVector() && to.IsVector()
	case ir.OpPtrToInt, ir.OpPtrToAddr, ir.OpIntToPtr, ir.OpTrunc:
		return !to.IsVector()
	case ir.OpZExt, ir.OpSExt:
		load := ir.AsInstr(in.Operand(0), ir.OpLoad)
		return to.IsInt() && to.Width() <= 64 &&
			(load != nil && load.HasOneUse() && !from.IsBool() || in.Op() == ir.OpZExt && from.Width() == 32 && to.Width() == 64)
	}
	return false
}

func call(in *ir.Instr) int {
	switch traits := in.Traits(); {
	case traits.Has(ir.Marker | ir.NoCode):
		return 0
	case traits.Has(ir.Saturating), traits.Has(ir.Checked) && (traits.Has(ir.Signed) || traits.Op() == ir.OpMul):
		return expensive
	}
	if _, ok := in.Traits().Picks(); ok {
		return 2
	}
	switch in.Intrinsic() {
	case "":
		if IsCall(in) {
			return 1 + in.NumArgs()
		}
	case ir.IntrinsicFAbs, ir.IntrinsicFMulAdd, ir.IntrinsicCtlz:
		return 2
	case ir.IntrinsicAbs:
		return 3
	case ir.IntrinsicMemcpy, ir.IntrinsicSCmp, ir.IntrinsicUCmp:
		return expensive
	}
	return 1
}

// IsCall reports whether an instruction is likely to be a call in machine code: it calls something other
// than an intrinsic, inline assembly, or a library function that has an instruction of its own.
func IsCall(in *ir.Instr) bool {
	if !in.Op().IsCall() {
		return false
	}
	callee := in.CalledFunc()
	if callee == nil {
		_, isAsm := in.Callee().(*ir.InlineAsm)
		return !isAsm
	}
	switch callee.Name() {
	case "abs", "labs", "llabs", "fabs", "fabsf", "copysign", "copysignf", "sqrt", "sqrtf",
		"fmin", "fminf", "fmax", "fmaxf", "floor", "floorf", "ceil", "ceilf":
		return callee.Linkage.IsLocal()
	}
	return callee.Intrinsic() == ""
}

// IsEphemeral reports whether an instruction only serves assumptions, so that no code is made for it.
func IsEphemeral(in *ir.Instr) bool {
	budget := 16
	return onlyAssumed(in, &budget)
}

func onlyAssumed(in *ir.Instr, budget *int) bool {
	if in.Op() == ir.OpCall && in.Intrinsic() == ir.IntrinsicAssume {
		return true
	}
	if !in.HasUses() || in.Op() == ir.OpPhi || in.Op().IsTerminator() {
		return false
	}
	for u := in.FirstUse(); u != nil; u = u.Next() {
		if *budget--; *budget < 0 || !onlyAssumed(u.User(), budget) {
			return false
		}
	}
	return !in.HasSideEffects()
}

// A Summary is the size of some blocks, with the facts that forbid or constrain copying them.
type Summary struct {
	// Size is the sum of [Instr] over the instructions that are not ephemeral.
	Size int
	// Calls counts the instructions for which [IsCall] holds.
	Calls int
	// Convergent tells of a call that must not come to depend on further conditions.
	Convergent bool
	// NoDuplicate tells of a call that must not be copied.
	NoDuplicate bool
	// AddressTaken tells of a block that has a blockaddress.
	AddressTaken bool
}

// Blocks sums up a set of blocks.
func Blocks(blocks []*ir.Block) Summary {
	var s Summary
	for _, b := range blocks {
		s.AddressTaken = s.AddressTaken || b.HasAddressTaken()
		for in := b.First(); in != nil; in = in.Next() {
			s.add(in)
		}
	}
	return s
}

func (s *Summary) add(in *ir.Instr) {
	if size := Instr(in); size > 0 && !IsEphemeral(in) {
		s.Size += size
	}
	if !in.Op().IsCall() {
		return
	}
	s.Calls += unless(!IsCall(in))
	s.Convergent = s.Convergent || in.IsConvergent()
	s.NoDuplicate = s.NoDuplicate || !in.CanDuplicate()
}
