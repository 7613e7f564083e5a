// Package memory tells who may write, or read, a place between here and there. It puts the pairwise answers of
// package alias together:
//
//   - A [Region] holds the accesses of a loop, or of any blocks, in no order.
//   - A [Walker] follows control flow: between two instructions, back to where a value in memory comes from,
//     or on to who reads what a store wrote.
//
// Every search has a budget. One that runs out answers as if something were in the way.
package memory

import (
	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/ir"
)

// An Obstacle is what a search found. The zero value is none.
type Obstacle struct {
	// By is the access in the way.
	By *ir.Instr
	// GaveUp says that the budget ran out first.
	GaveUp bool
}

// Exists reports whether something is, or may be, in the way.
func (o Obstacle) Exists() bool { return o != Obstacle{} }

// String gives the reason, for a remark.
func (o Obstacle) String() string {
	switch {
	case o.GaveUp:
		return "there are too many accesses to compare"
	case o.By == nil:
		return "nothing is in the way"
	case o.By.CalledFunc() != nil:
		return "a call of " + o.By.CalledFunc().Name() + " may touch the same memory"
	}
	return "another access (" + o.By.Op().String() + ") may touch the same memory"
}

// LeavesUnseen reports whether an instruction may pass control to a caller without taking an edge or returning:
// by unwinding, or as longjmp does. The caller may then read all that [DiesWithFrame] does not cover.
func LeavesUnseen(in *ir.Instr) bool {
	if in.Op().IsCall() && !in.WillReturn() && touchesProgramMemory(in) {
		return true
	}
	return in.MayUnwindToCaller()
}

func touchesProgramMemory(call *ir.Instr) bool {
	return call.MemoryEffects().With(ir.InaccessibleMemory, ir.NoAccess).Overall() != ir.NoAccess
}

// DiesWithFrame reports whether nobody can read an object once a call has unwound through the function.
// The frame of a coroutine outlives that.
func DiesWithFrame(aliases *alias.Info, object ir.Value) bool {
	if local, ok := object.(ir.Local); ok && local.Func().HasAttr(ir.AttrPresplitCoroutine) {
		return false
	}
	if param, ok := object.(*ir.Param); ok {
		return param.Attrs().Has(ir.AttrByVal) || param.Attrs().Has(ir.AttrDeadOnUnwind)
	}
	return ir.AsInstr(object, ir.OpAlloca) != nil || aliases.IsPrivate(object)
}

// onlyArgument returns the pointer through which a call makes all its accesses, or nil.
func onlyArgument(call *ir.Instr) (address ir.Value) {
	if !usesOnlyArguments(call) {
		return nil
	}
	for i := range call.NumArgs() {
		if arg := call.Operand(i); arg.Type().Scalar().IsPointer() {
			if address != nil || arg.Type().IsVector() {
				return nil
			}
			address = arg
		}
	}
	return address
}

func usesOnlyArguments(call *ir.Instr) bool {
	return call.MemoryEffects().With(ir.ArgMemory, ir.NoAccess).Overall() == ir.NoAccess
}

// isInert reports whether an instruction is a marker that says nothing of any memory in particular.
func isInert(in *ir.Instr) bool {
	return in.HasTrait(ir.Marker) && in.MemoryEffects().On(ir.ArgMemory) == ir.NoAccess
}

func declaresScope(in *ir.Instr) bool {
	return in.Intrinsic() == ir.IntrinsicScopeDeclaration
}

// Disturbs reports whether writer may change the result of a call that only reads. It relies on no metadata, so
// the two may come in either order.
func Disturbs(aliases *alias.Info, writer, call *ir.Instr) bool {
	if written := alias.WrittenBy(writer); written.Ptr != nil && !writer.IsVolatile() && !writer.Synchronizes() {
		return aliases.ModRef(call, written.Untagged()) != ir.NoAccess
	}
	if isInert(writer) {
		return false
	}
	if !usesOnlyArguments(call) {
		return true
	}
	for i := range call.NumArgs() {
		arg := call.Operand(i)
		if !arg.Type().Scalar().IsPointer() {
			continue
		}
		if arg.Type().IsVector() || aliases.ModRef(writer, alias.Location{Ptr: arg, Size: alias.Anywhere})&ir.Writes != 0 {
			return true
		}
	}
	return false
}

// Restates reports whether a store leaves memory as it is, given that its place still holds the stored value,
// which earlier loaded or stored. It does not if it gives the memory another type.
func Restates(store, earlier *ir.Instr) bool {
	was := earlier.Metadata("tbaa")
	return was == store.Metadata("tbaa") || was == nil && earlier.Op() != ir.OpLoad
}
