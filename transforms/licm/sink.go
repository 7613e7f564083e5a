package licm

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/fold"
)

// maxSunkUses is how many uses in exits an instruction may have and still be copied to them.
const maxSunkUses = 16

// sinkFrom erases the dead code of some blocks, given dominators first, and moves to the exits what only they use.
func (m *mover) sinkFrom(blocks []*ir.Block) {
	for _, b := range slices.Backward(blocks) {
		writtenLater := false
		for in, previous := b.Last(), (*ir.Instr)(nil); in != nil; in = previous {
			previous = in.Prev()
			if fold.IsDead(in) {
				fold.Erase(in)
				m.changed = true
			} else if m.onlyExitsUse(in) && m.canSink(in, writtenLater) && m.isolateUses(in) {
				m.sink(in)
			} else {
				writtenLater = writtenLater || in.MayWriteMemory()
			}
		}
	}
}

func (m *mover) onlyExitsUse(in *ir.Instr) bool {
	uses := 0
	for u := in.FirstUse(); u != nil; u = u.Next() {
		phi := u.User()
		if uses++; uses > maxSunkUses || phi.Op() != ir.OpPhi || m.loop.Contains(phi.Block()) || !m.loop.Contains(u.Block()) {
			return false
		}
	}
	return uses > 0
}

// canSink reports whether in would compute the same in the exits. writtenLater says that the rest of its
// block may write memory.
func (m *mover) canSink(in *ir.Instr, writtenLater bool) bool {
	if !in.CanMove() || in.Ordering() != ir.NotAtomic || !in.CanDuplicate() || m.inCoroutine() {
		return false
	}
	if in.Op() == ir.OpCall && in.Intrinsic() == "" && in.Func().Personality != nil {
		return false // the exit may lie in a funclet, where a call needs a bundle
	}
	for _, v := range in.Operands() {
		if v.Type().IsTokenLike() {
			return false
		}
	}
	undisturbed := !writtenLater
	for u := range in.Uses() {
		undisturbed = undisturbed && u.Block() == in.Block()
	}
	if undisturbed || in.Access() == ir.NoAccess {
		return true
	}
	if in.Op() == ir.OpLoad {
		// What its metadata promises lapses when a later store retypes the memory, or a call frees it.
		return !m.memory().Writer(alias.LocationOf(in).Untagged()).Exists()
	}
	return !m.memory().Disturber(in).Exists()
}

// isolateUses tries to make each user of in a phi of in alone, in an exit block that can hold a copy.
func (m *mover) isolateUses(in *ir.Instr) bool {
	var shared []*ir.Block
	for u := range in.Uses() {
		exit := u.User().Block()
		if m.wholeExits[exit] || exit.InsertionPoint() == nil {
			return false
		}
		if match.OnlyInput(u.User()) == nil && !slices.Contains(shared, exit) {
			shared = append(shared, exit)
		}
	}
	for _, exit := range shared {
		if !m.splitExit(exit) {
			if m.wholeExits == nil {
				m.wholeExits = map[*ir.Block]bool{}
			}
			m.wholeExits[exit] = true
			return false
		}
	}
	return true
}

// splitExit gives each block that branches to an exit an exit of its own.
func (m *mover) splitExit(exit *ir.Block) bool {
	preds := slices.Collect(exit.Preds())
	outside := func(b *ir.Block) bool { return !m.loop.Contains(b) }
	if exit.IsPad() || slices.ContainsFunc(preds, outside) || !cfgedit.CanSplitPreds(exit, preds) {
		return false
	}
	slices.SortFunc(preds, m.Dom.Compare)
	m.SplitPredGroups(exit, slices.Collect(slices.Chunk(slices.Compact(preds), 1)), ".split.loop.exit")
	m.closed, m.changed = nil, true
	return true
}

// sink replaces the phis that use in by a copy of it in each of their blocks.
func (m *mover) sink(in *ir.Instr) {
	m.Passed(passmgr.At(in), "InstSunk", "sinking {Inst}", in.Op())
	m.Count("instructions sunk", 1)
	var copies []*ir.Instr
	for in.HasUses() {
		phi := in.FirstUse().User()
		at := slices.IndexFunc(copies, func(c *ir.Instr) bool { return c.Block() == phi.Block() })
		if at < 0 {
			at, copies = len(copies), append(copies, m.copyTo(in, phi))
		}
		phi.ReplaceWith(copies[at])
	}
	fold.Erase(in)
}

// copyTo copies in to the block of one of its phis. The copy's operands pass through phis in their turn.
func (m *mover) copyTo(in, phi *ir.Instr) *ir.Instr {
	exit := phi.Block()
	sunk := in.Func().CloneInstr(in, nil).Named(cfgedit.Suffixed(in, ".le"))
	sunk.MoveBefore(exit.InsertionPoint())
	m.relocate(sunk)
	for i, v := range in.Operands() {
		def, ok := v.(*ir.Instr)
		if !ok {
			continue
		}
		if home := m.Loops.LoopOf(def.Block()); home != nil && !home.Contains(exit) {
			sunk.SetOperand(i, m.closedLike(phi, def))
		}
	}
	return sunk
}

type exitValue struct {
	exit *ir.Block
	def  *ir.Instr
}

// closedLike returns a phi of def alone in the block of another phi.
func (m *mover) closedLike(like, def *ir.Instr) *ir.Instr {
	key := exitValue{like.Block(), def}
	if phi := m.closed[key]; phi != nil {
		return phi
	}
	phi := def.Func().NewInstr(ir.OpPhi, def.Type()).Named(cfgedit.Suffixed(def, ".lcssa"))
	phi.MoveBefore(like)
	for _, from := range like.Incoming() {
		phi.AddIncoming(def, from)
	}
	if m.closed == nil {
		m.closed = map[exitValue]*ir.Instr{}
	}
	m.closed[key] = phi
	return phi
}
