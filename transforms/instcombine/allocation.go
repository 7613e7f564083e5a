package instcombine

import (
	"slices"
	"strings"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/target"
)

// unreadAllocation erases a stack slot or a block of the heap that is only written to and freed, with those writes.
// The language lets such an allocation succeed without taking place.
func (c *combiner) unreadAllocation(object *ir.Instr) ir.Value {
	const maxUsers = 64
	var few [maxUsers]*ir.Instr
	users := append(few[:0], object)
	for i := 0; i < len(users); i++ {
		for u := users[i].FirstUse(); u != nil && users[i].Type().IsPointer(); u = u.Next() {
			isOnHeap := i == 0 && object.Op() != ir.OpAlloca
			canGo := onlyWrites(u) || isOnHeap && (frees(u) || testsForNull(u.User()))
			if !canGo || len(users) == maxUsers {
				return nil
			}
			users = append(users, u.User())
		}
	}
	if object.Op() != ir.OpAlloca {
		c.context.Passed(passmgr.At(object), "Allocation", "erased an allocation that nothing reads")
	}
	for _, in := range slices.Backward(users) {
		switch in.Op() {
		case ir.OpICmp:
			c.replace(in, truth(in, in.Predicate() == ir.NE))
		case ir.OpInvoke: // its edges must stay
			nothing := c.f.Module().DeclareIntrinsic(ir.IntrinsicDoNothing)
			c.b.Plain.Invoke(nothing.Signature(), nothing, in.Succ(0), in.Succ(1))
			c.erase(in)
		default:
			c.erase(in)
		}
	}
	return object
}

// onlyWrites reports whether a use of an address writes there, or computes another address, and does no more.
func onlyWrites(u *ir.Use) bool {
	switch user := u.User(); user.Op() {
	case ir.OpGEP:
		return u.Index() == 0 && user.Type().IsPointer()
	case ir.OpStore:
		return u.Index() == 1 && user.IsPlainAccess()
	case ir.OpCall:
		return user.HasTrait(ir.Lifetime) || user.HasTrait(ir.Copies|ir.Fills) && u.Index() == 0 && !user.IsVolatile()
	}
	return false
}

// allocates reports whether a call does nothing but return fresh memory, and can succeed.
func allocates(call *ir.Instr) bool {
	if !call.Type().IsPointer() || call.NumBundles() > 0 || call.Has(ir.MustTail) || call.Func().ChecksAccesses() {
		return false
	}
	for i := range call.NumArgs() {
		if !call.HasArgAttr(i, ir.AttrAllocAlign) {
			continue
		}
		if align, ok := match.Int(call.Operand(i)); !ok || !align.IsPowerOfTwo() {
			return false
		}
	}
	return call.AllocKind()&ir.AllocAlloc != 0 || strings.HasPrefix(target.LibraryCall(call), "_Zn") // C++'s new
}

func frees(u *ir.Use) bool {
	call := u.User()
	if call.Op() != ir.OpCall || !call.Type().IsVoid() || u.Index() >= call.NumArgs() {
		return false
	}
	if call.AllocKind()&ir.AllocFree != 0 {
		return call.HasArgAttr(u.Index(), ir.AttrAllocPtr)
	}
	return u.Index() == 0 && strings.HasPrefix(target.LibraryCall(call), "_Zd") // C++'s delete
}

func testsForNull(in *ir.Instr) bool {
	p, x, y, ok := match.ICmp(in)
	return ok && p.IsEquality() && ir.IsZero(y) && x.Type().AddrSpace() == 0 && !in.Func().HasAttr(ir.AttrNullPointerIsValid)
}
