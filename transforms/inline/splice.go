package inline

import "github.com/loopopt/loopopt/ir"

// addNormalJump puts a branch behind an invoke, so that the inlined code can return as from a call.
func (s *splicer) addNormalJump() {
	if call := s.call; call.Op() == ir.OpInvoke {
		jump := s.caller.NewInstr(ir.OpBr, s.module.Context().Void(), call.Succ(0))
		jump.SetLoc(call.Loc())
		jump.SetMetadata(ir.LoopIDKind, call.Metadata(ir.LoopIDKind))
		jump.MoveAfter(call)
	}
}

// splice puts the inlined blocks in the place of the call, and erases that.
func (s *splicer) splice() {
	call := s.call
	if s.callerMayHaveTokens() {
		keepTokenFirst(call)
	}
	if len(s.returns) == 1 && s.returns[0].Block() == s.entry {
		call.Block().MoveRange(s.entry.First(), s.entry.Last(), call.Next())
		s.entry.Erase()
		s.finish(resultOf(s.returns[0]))
		s.returns[0].Erase()
		return
	}

	if call.Block().IsEntry() {
		keepFrameInEntry(call)
	}
	last := s.caller.LastBlock()
	if s.end != nil {
		last = s.end.Prev()
	}
	exit := s.callee.Name() + ".exit"
	if len(s.returns) == 1 {
		s.spliceOneReturn(s.returns[0], exit, last)
		return
	}
	head, tail := splitAfter(call, exit)
	tail.MoveAfter(last)
	appendBlock(head, s.entry)
	s.finish(s.mergeResults(tail))
	for _, ret := range s.returns {
		replaceTerminator(ret, ir.Before(ret).Br(tail))
	}
}

// spliceOneReturn makes one block, named exit and placed behind last, of the return's and of what follows the call.
func (s *splicer) spliceOneReturn(ret *ir.Instr, exit string, last *ir.Block) {
	b, from := s.call.Block(), ret.Block()
	if movesTail(s.call) {
		moveTail(s.call, from)
		from.SetName(exit)
		from.MoveAfter(last)
		appendBlock(b, s.entry)
	} else {
		head := splitOffHead(s.call, exit)
		b.MoveAfter(last)
		appendBlock(head, s.entry)
		b.MoveRange(from.First(), ret, b.First())
		from.ReplaceAllUses(b)
		from.Erase()
	}
	s.finish(resultOf(ret))
	ret.Erase()
}

// keepFrameInEntry moves ahead of the call what would change its meaning by leaving the entry block.
func keepFrameInEntry(call *ir.Instr) {
	for in := call.Next(); in != nil; {
		next := in.Next()
		if in.IsStaticAlloca() || in.Op() == ir.OpCall && in.Intrinsic() == ir.IntrinsicLocalEscape {
			in.MoveBefore(call)
		}
		in = next
	}
}

func resultOf(ret *ir.Instr) ir.Value {
	if ret.NumOperands() == 0 {
		return nil
	}
	return ret.Operand(0)
}

// mergeResults returns the call's value at the start of tail, or nil if it has or needs none.
func (s *splicer) mergeResults(tail *ir.Block) ir.Value {
	if len(s.returns) == 0 || !s.call.HasUses() {
		return nil
	}
	common := resultOf(s.returns[0])
	for _, ret := range s.returns {
		if resultOf(ret) != common {
			common = nil
		}
	}
	if common != nil {
		return common
	}
	phi := ir.Before(tail.First()).Phi(s.call.Type()).Named(s.call.Name())
	phi.SetLoc(s.call.Loc())
	phi.ReserveOperands(len(s.returns))
	for _, ret := range s.returns {
		phi.AddIncoming(resultOf(ret), ret.Block())
	}
	return phi
}

func (s *splicer) finish(result ir.Value) {
	if result == nil || result == ir.Value(s.call) { // unreachable code may pass a call its own result
		if s.call.HasUses() {
			s.call.ReplaceAllUses(ir.Poison(s.call.Type()))
		}
	} else {
		s.call.ReplaceAllUses(result)
	}
	s.call.Erase()
}

// splitAfter cuts a block behind at. The head is left without a terminator.
func splitAfter(at *ir.Instr, tailName string) (head, tail *ir.Block) {
	b := at.Block()
	if movesTail(at) {
		return b, splitOffTail(at, tailName)
	}
	return splitOffHead(at, tailName), b
}

// movesTail reports which side of a cut behind at is to leave the block. The cheaper one does, so that inlining all
// calls of a long block is not quadratic. Where both are cheap it is the tail: blocks then lie in memory in their
// order, which makes walks of a large function faster.
func movesTail(at *ir.Instr) bool {
	const cheap = 8
	b := at.Block()
	allowed := cheap - b.NumSuccs()
	for before, after := at.Prev(), at.Next(); after != nil || allowed < 0; {
		if before != nil {
			before, allowed = before.Prev(), allowed+1
		} else if allowed <= 0 {
			return b.HasAddressTaken()
		}
		if after != nil {
			after, allowed = after.Next(), allowed-1
		}
	}
	return true
}

// splitOffHead moves the start of a block, up to and including last, to a new block that takes
// over its name and the edges to it.
func splitOffHead(last *ir.Instr, tailName string) *ir.Block {
	b := last.Block()
	head := b.Func().AddBlock(b.Name())
	head.MoveBefore(b)
	head.MoveRange(b.First(), last, nil)
	b.ReplaceAllUses(head)
	b.SetName(tailName)
	return head
}

// splitOffTail moves what follows last in its block to a new block.
func splitOffTail(last *ir.Instr, name string) *ir.Block {
	b := last.Block()
	tail := b.Func().AddBlock(name)
	tail.MoveAfter(b)
	moveTail(last, tail)
	return tail
}

// moveTail moves what follows last in its block to the end of another.
func moveTail(last *ir.Instr, to *ir.Block) {
	b := last.Block()
	to.MoveRange(last.Next(), b.Last(), nil)
	retargetPhis(b, to)
}

// appendBlock moves the instructions of from, which has no predecessors, to the end of b.
func appendBlock(b, from *ir.Block) {
	b.MoveRange(from.First(), from.Last(), nil)
	retargetPhis(from, b)
	from.Erase()
}

// retargetPhis tells the successors of b that its terminator has come from old.
func retargetPhis(old, b *ir.Block) {
	var done map[*ir.Block]bool // for a switch with many edges to one block
	if b.NumSuccs() > 8 {
		done = map[*ir.Block]bool{}
	}
	for succ := range b.Succs() {
		if !done[succ] {
			succ.ReplacePhiPred(old, b)
		}
		if done != nil {
			done[succ] = true
		}
	}
}
