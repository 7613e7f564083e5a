package licm

import (
	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/memory"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/passmgr"
)

// hoistFrom moves the invariant code of some blocks, given dominators first, to the preheader.
func (m *mover) hoistFrom(blocks []*ir.Block) {
	for _, b := range blocks {
		for in := range b.Instrs() {
			switch {
			case in.Op() == ir.OpPhi:
				if v := match.OnlyInput(in); v != nil && m.loop.IsInvariant(v) {
					in.ReplaceWith(v)
					m.changed = true
				}
			case !m.hasInvariantOperands(in):
				m.regroup(in)
			case in.Op() == ir.OpStore:
				m.hoistStore(in)
			case in.CanMove():
				m.hoistValue(in)
			case in.Intrinsic() == ir.IntrinsicAssume && in.NumBundles() == 0 && m.alwaysRuns(in):
				m.hoist(in)
			}
		}
	}
}

func (m *mover) hasInvariantOperands(in *ir.Instr) bool {
	for i := range in.NumOperands() {
		if !m.loop.IsInvariant(in.Operand(i)) {
			return false
		}
	}
	return true
}

func (m *mover) hoistValue(in *ir.Instr) {
	if o := m.disturbance(in); o.Exists() {
		m.Missed(passmgr.At(in), "LoadWithLoopInvariantAddressInvalidated", "invariant {Inst} not hoisted: {Reason}", in.Op(), o)
		return
	}
	harmless := m.speculate && valuefacts.At(m.entry, m.Dom).Speculatable(in)
	makesPromises := in.HasAttachments() || in.Op() == ir.OpCall
	if (!harmless || makesPromises) && !m.alwaysRuns(in) {
		if !harmless {
			m.missedAsConditional(in)
			return
		}
		in.DropUndefinedFacts()
	}
	m.hoist(in)
	m.mergeWithTwin(in)
}

func (m *mover) missedAsConditional(in *ir.Instr) {
	reason := "it is not safe to run early"
	if !m.speculate {
		reason = "speculation is off"
	}
	m.Missed(passmgr.At(in), "LoadWithLoopInvariantAddressCondExecuted",
		"invariant {Inst} not hoisted: the loop may not reach it, and {Reason}", in.Op(), reason)
}

// hoistStore hoists a store if all who could tell the difference come after it anyway.
func (m *mover) hoistStore(store *ir.Instr) {
	if !store.IsUnordered() || m.loop.Func().CatchesFaults() || !m.alwaysRuns(store) {
		return
	}
	mem, loc := m.memory(), alias.LocationOf(store)
	inTheWay := func(other *ir.Instr) bool {
		if other == store {
			return false
		}
		// Another store may give the memory another type, which this one would then have to restore.
		if other.MayWriteMemory() && mem.Aliases.ModRef(other, untyped(loc))&ir.Writes != 0 {
			return true
		}
		return mem.Aliases.ModRef(other, loc) != ir.NoAccess && !m.Dom.DominatesInstr(store, other)
	}
	if !mem.Find(ir.ReadsWrites, loc.Ptr, inTheWay).Exists() {
		m.hoist(store)
		mem.Forget()
		m.hoisted.Reset()
	}
}

// untyped returns a location without its type tag. Unlike [alias.Location.Untagged], it keeps the scopes.
func untyped(loc alias.Location) alias.Location {
	loc.TBAA = nil
	return loc
}

func (m *mover) hoist(in *ir.Instr) {
	m.Passed(passmgr.At(in), "Hoisted", "hoisting {Inst}", in.Op())
	m.Count("instructions hoisted", 1)
	in.MoveBefore(m.entry)
	m.relocate(in)
}

// mergeWithTwin replaces a newly hoisted instruction by an equal one that was hoisted before. Addresses
// computed from either are then seen to be the same.
func (m *mover) mergeWithTwin(in *ir.Instr) {
	if twin := m.hoisted.Twin(in, func(*ir.Instr) bool { return true }); twin != nil {
		twin.WeakenTo(in)
		in.ReplaceWith(twin)
	}
}

// disturbance finds something in the loop that may change what an instruction reads, were it to run ahead of
// the loop.
func (m *mover) disturbance(in *ir.Instr) memory.Obstacle {
	if in.Access() == ir.NoAccess {
		return memory.Obstacle{}
	}
	o := m.memory().Disturber(in)
	if o.Exists() && in.Op() == ir.OpLoad && m.isDeclaredInvariant(in) {
		return memory.Obstacle{}
	}
	return o
}

// isDeclaredInvariant reports whether a load has a promise to read the same as it would ahead of the loop.
func (m *mover) isDeclaredInvariant(load *ir.Instr) bool {
	loc := alias.LocationOf(load)
	if load.Metadata("invariant.load") != nil {
		// That holds once the memory is there, and a call in the loop may be what brings it about.
		mayProvide := func(in *ir.Instr) bool {
			mayPrecede := in.Op().IsCall() && !m.Dom.DominatesInstr(load, in)
			return mayPrecede && m.memory().Aliases.ModRef(in, loc.Untagged())&ir.Writes != 0
		}
		isThere := valuefacts.At(m.entry, m.Dom).Dereferenceable(loc.Ptr, loc.Size, 1)
		return isThere || !m.memory().Find(ir.Writes, loc.Ptr, mayProvide).Exists()
	}
	const maxUses = 8
	ptr, ok := loc.Ptr.(ir.Local)
	if !ok {
		return false
	}
	for u, n := ptr.FirstUse(), 0; u != nil && n < maxUses; u, n = u.Next(), n+1 {
		if marker := u.User(); marker.Intrinsic() == ir.IntrinsicInvariantStart && !marker.HasUses() {
			size, _ := ir.IntValue(marker.Operand(0))
			if size.IsPositive() && size.Uint64() >= loc.Size && m.Dom.DominatesInstr(marker, m.entry) {
				return true
			}
		}
	}
	return false
}
