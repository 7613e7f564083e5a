package licm

import (
	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
)

// hoistFrom moves the invariant code of some blocks, given dominators first, to the preheader.
func (m *mover) hoistFrom(blocks []*ir.Block) {
	for _, b := range blocks {
		for in := range b.Instrs() {
			switch {
			case in.Op() == ir.OpPhi:
				if v := onlyIncoming(in); v != nil && m.loop.IsInvariant(v) {
					in.ReplaceWith(v)
					m.changed = true
				}
			case !m.hasInvariantOperands(in):
				m.regroup(in)
			case in.Op() == ir.OpStore:
				m.hoistStore(in)
			case m.isMobile(in):
				m.hoistValue(in)
			case in.Intrinsic() == "llvm.assume" && in.NumBundles() == 0 && m.alwaysRuns(in):
				m.hoist(in)
			}
		}
	}
}

// onlyIncoming returns the value that all entries of a phi hold, or nil.
func onlyIncoming(phi *ir.Instr) ir.Value {
	for _, v := range phi.Operands() {
		if v != phi.Operand(0) {
			return nil
		}
	}
	return phi.Operand(0)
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
	if o := m.disturbance(in); o.exists() {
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
	if !store.IsUnordered() || !m.alwaysRuns(store) {
		return
	}
	mem, loc := m.memory(), alias.LocationOf(store)
	inTheWay := func(other *ir.Instr) bool {
		if other == store {
			return false
		}
		access := mem.aliases.ModRef(other, loc)
		return access&ir.Writes != 0 || access == ir.Reads && !m.Dom.DominatesInstr(store, other)
	}
	if !mem.find(&mem.writers, loc.Ptr, inTheWay).exists() && !mem.find(&mem.readers, loc.Ptr, inTheWay).exists() {
		m.hoist(store)
		mem.verdicts, m.hoisted = nil, nil
	}
}

func (m *mover) hoist(in *ir.Instr) {
	m.Passed(passmgr.At(in), "Hoisted", "hoisting {Inst}", in.Op())
	m.Count("instructions hoisted", 1)
	in.MoveBefore(m.entry)
	m.relocate(in)
}

// An operation is the key under which a hoisted instruction meets its equals.
type operation struct {
	op        ir.Opcode
	predicate ir.Predicate
	typ       *ir.Type
	operands  [4]ir.Value
}

// mergeWithTwin replaces a newly hoisted instruction by an equal one that was hoisted before. Addresses
// computed from either are then seen to be the same.
func (m *mover) mergeWithTwin(in *ir.Instr) {
	key := operation{op: in.Op(), typ: in.Type()}
	if in.NumOperands() > len(key.operands) {
		return
	}
	if in.Op() == ir.OpICmp || in.Op() == ir.OpFCmp {
		key.predicate = in.Predicate()
	}
	for i, v := range in.Operands() {
		key.operands[i] = v
	}
	twin := m.hoisted[key]
	if twin == nil || !twin.SameOperation(in) {
		if m.hoisted == nil {
			m.hoisted = map[operation]*ir.Instr{}
		}
		m.hoisted[key] = in
		return
	}
	twin.SetFlags(twin.Flags() & in.Flags())
	twin.KeepMetadata(func(kind string) bool { return kind == "tbaa" || twin.Metadata(kind) == in.Metadata(kind) })
	in.ReplaceWith(twin)
}
