package memcpyopt

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/debugvalue"
	"github.com/loopopt/loopopt/utils/fold"
)

// maxUses is the most uses of an object that shares its memory with another.
const maxUses = 48

// An end is the bytes that a copy reads or writes, in an object whose uses are all known.
type end struct {
	loc      alias.Location
	object   ir.Local
	offset   int64
	accesses []*ir.Instr // but for the copy
	markers  []*ir.Instr
	// isSeen says that the program may look at the object's address.
	isSeen bool
}

// merge lets a stack slot that is copied whole, to or from some place, live in that place.
func (o *optimizer) merge(copying *ir.Instr) bool {
	dest, ok := o.endOf(copying, 0)
	if !ok {
		return false
	}
	source, ok := o.endOf(copying, 1)
	if !ok || source.object == dest.object {
		return false
	}
	slot, host := source, dest
	if !o.fits(slot, host, true) {
		slot, host = dest, source
		if !o.fits(slot, host, slices.ContainsFunc(slot.accesses, o.writesTo(slot))) {
			return false
		}
	}
	if o.spoils(slot, host) || o.spoils(host, slot) {
		o.c.Missed(passmgr.At(copying), "BothLive", "copy kept: its two ends may hold different bytes that are both needed")
		return false
	}
	o.c.Passed(passmgr.At(copying), "SlotMerged", "copy of {Size} bytes erased: its two ends share their memory", slot.loc.Size)
	copying.Erase()
	o.moveInto(slot, host)
	return true
}

// endOf describes an operand of a copy, unless its object can be reached in ways that are not known.
func (o *optimizer) endOf(copying *ir.Instr, operand int) (e end, ok bool) {
	e.loc.Ptr = copying.Operand(operand)
	e.loc.Size, _ = plainCopy(copying)
	base, offset := valuefacts.ConstantOffset(o.layout, e.loc.Ptr)
	switch base := base.(type) {
	case *ir.Instr:
		ok = base.IsStaticAlloca() && !base.Has(ir.SwiftError)
	case *ir.Param:
		ok = alias.IsIdentified(base)
	}
	if !ok || offset < 0 {
		return e, false
	}
	e.object, e.offset = base.(ir.Local), offset
	addresses, uses := []ir.Local{e.object}, 0
	for i := 0; i < len(addresses); i++ {
		for u := addresses[i].FirstUse(); u != nil; u = u.Next() {
			user := u.User()
			uses++
			switch {
			case uses > maxUses:
				return e, false
			case user == copying:
			case user.Op() == ir.OpGEP && user.Type().IsPointer():
				addresses = append(addresses, user)
			case user.HasTrait(ir.Lifetime):
				e.markers = append(e.markers, user)
			case !isAccess(u):
				return e, false
			default:
				e.accesses = append(e.accesses, user)
				e.isSeen = e.isSeen || user.Op().IsCall() && user.ArgCaptures(u.Index()) != ir.CapturesNone
			}
		}
	}
	return e, true
}

// isAccess reports whether a use of an address reads or writes there, and leaves no way to do so later.
func isAccess(u *ir.Use) bool {
	switch user, i := u.User(), u.Index(); user.Op() {
	case ir.OpLoad:
		return user.IsPlainAccess()
	case ir.OpStore:
		return user.IsPlainAccess() && i == 1
	case ir.OpCall, ir.OpInvoke:
		if bulk, ok := user.BulkAccess(); ok {
			return !bulk.Volatile && ir.IsConstant(bulk.Length)
		}
		isArgument := i < user.NumArgs() && user.Intrinsic() == "" && !user.Has(ir.MustTail)
		return isArgument && user.ArgCaptures(i)&ir.CapturesProvenance == 0 && !user.HasArgAttr(i, ir.AttrReturned)
	}
	return false
}

// fits reports whether one end of a copy is a whole stack slot, and the other can take its place.
func (o *optimizer) fits(slot, host end, isWritten bool) bool {
	alloca := ir.AsInstr(slot.object, ir.OpAlloca)
	size, _ := valuefacts.ObjectSize(o.layout, slot.object)
	if alloca == nil || slot.offset != 0 || size != slot.loc.Size || slot.object.Type() != host.object.Type() {
		return false
	}
	param, isParam := host.object.(*ir.Param)
	switch {
	case slot.isSeen && (host.isSeen || isParam):
		return false
	case isParam && isWritten && !param.Attrs().Has(ir.AttrWritable):
		return false
	case isParam:
		return valuefacts.In(o.f).Dereferenceable(host.loc.Ptr, size, alloca.Align())
	}
	return uint64(host.offset)%alloca.Align() == 0 && valuefacts.In(o.f).Dereferenceable(host.loc.Ptr, size, 1)
}

func (o *optimizer) writesTo(e end) func(*ir.Instr) bool {
	return func(in *ir.Instr) bool { return o.memory.Aliases.ModRef(in, e.loc)&ir.Writes != 0 }
}

// spoils reports whether a write to one end would destroy what is still needed of the other, if they were one.
func (o *optimizer) spoils(written, other end) bool {
	writes := o.writesTo(written)
	return slices.ContainsFunc(written.accesses, func(in *ir.Instr) bool {
		if !writes(in) {
			return false
		}
		if slices.Contains(other.accesses, in) || in.Op().IsCall() && isSeenMidway(in, other) {
			return true
		}
		need := o.memory.Needed(in, other.loc)
		return need.Start != need.End
	})
}

// isSeenMidway reports whether the caller may read an end after a call that does not return.
func isSeenMidway(call *ir.Instr, e end) bool {
	param, isParam := e.object.(*ir.Param)
	return isParam && !call.TransfersExecution() && !param.Attrs().Has(ir.AttrDeadOnUnwind)
}

// moveInto replaces a stack slot by a part of another object. Both then live as long as the function.
func (o *optimizer) moveInto(slot, host end) {
	for _, marker := range slices.Concat(slot.markers, host.markers) {
		marker.Erase()
	}
	for _, in := range slices.Concat(slot.accesses, host.accesses) {
		forgetPlace(in)
	}
	old := slot.object.(*ir.Instr)
	if kept, ok := host.object.(*ir.Instr); ok {
		kept.SetAlign(max(kept.Align(), old.Align()))
		if old.Before(kept) {
			kept.MoveBefore(old)
		}
	}
	// The slot's variable need not be in the shared memory wherever it is in scope.
	debugvalue.Forget(old)
	old.ReplaceWith(fold.Before(old).Offset(ir.InBounds, host.object, host.offset))
}
