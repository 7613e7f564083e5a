package fold

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/utils/debugvalue"
)

// IsDead reports whether an instruction is unused and [Removable].
func IsDead(in *ir.Instr) bool { return !in.HasUses() && Removable(in) }

// Removable reports whether an instruction can be erased once its result is unused.
func Removable(in *ir.Instr) bool {
	if op := in.Op(); op.IsTerminator() || op.IsPad() {
		return false
	} else if op != ir.OpCall {
		return !in.HasSideEffects()
	}
	switch traits := in.Traits(); {
	case traits.Has(ir.Lifetime):
		return onlyMarked(in.Operand(in.NumArgs() - 1))
	case traits.Has(ir.Discardable):
		return true
	case in.Intrinsic() == ir.IntrinsicAssume:
		return in.NumBundles() == 0 && match.IsOne(in.Operand(0))
	}
	return !in.HasSideEffects() || in.AllocKind()&ir.AllocAlloc != 0
}

// onlyMarked reports whether nothing but a few lifetime markers use a stack slot.
func onlyMarked(ptr ir.Value) bool {
	const maxMarkers = 64
	slot := ir.AsInstr(ptr, ir.OpAlloca)
	if slot == nil {
		return ir.IsUndefined(ptr)
	}
	u := slot.FirstUse()
	for n := 0; n < maxMarkers && u != nil && u.User().HasTrait(ir.Lifetime); n++ {
		u = u.Next()
	}
	return u == nil
}

// Erase erases an unused instruction after [debugvalue.Salvage].
func Erase(in *ir.Instr) {
	debugvalue.Salvage(in)
	in.Erase()
}

// EraseDead erases those of the values that are dead instructions, and then the operands that die with
// them. It skips nil and erased values, and reports whether it erased any. It may erase instructions that
// come later in a block, so do not call it while walking one.
func EraseDead(values ...ir.Value) bool {
	erased := false
	var few [16]*ir.Instr
	work := few[:0]
	for _, v := range values {
		if in, ok := v.(*ir.Instr); ok && in != nil {
			work = append(work, in)
		}
		for len(work) > 0 {
			in := work[len(work)-1]
			work = work[:len(work)-1]
			if in.Block() == nil || !IsDead(in) {
				continue
			}
			for i := range in.NumOperands() {
				if operand, ok := in.Operand(i).(*ir.Instr); ok && operand.Func() == in.Func() {
					work = append(work, operand)
				}
			}
			Erase(in)
			erased = true
		}
	}
	return erased
}
