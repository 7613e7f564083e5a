package ir

import "iter"

// succRange locates the successors among the operands.
func (in *Instr) succRange() (start, count, stride int) {
	n := len(in.ops)
	switch in.op {
	case OpBr:
		return 0, n, 1
	case OpCondBr, OpIndirectBr, OpCleanupRet, OpCatchRet, OpCatchSwitch:
		return 1, max(0, n-1), 1
	case OpSwitch:
		return 1, n / 2, 2
	case OpInvoke:
		return n - 3, min(n, 2), 1
	case OpCallBr:
		for start = n - 1; start > 0; start-- {
			if _, ok := in.ops[start-1].val.(*Block); !ok {
				break
			}
		}
		return start, n - 1 - start, 1
	}
	return 0, 0, 1
}

// NumSuccs returns the number of edges that leave a terminator; 0 for other instructions.
func (in *Instr) NumSuccs() int {
	_, count, _ := in.succRange()
	return count
}

func (in *Instr) succUse(i int) *Use {
	start, _, stride := in.succRange()
	return &in.ops[start+i*stride]
}

// Succ returns the target of edge i. The default of a switch is edge 0, and case i is edge i+1.
func (in *Instr) Succ(i int) *Block { return in.succUse(i).val.(*Block) }

// SetSucc retargets edge i. Phis are left alone.
func (in *Instr) SetSucc(i int, b *Block) { in.succUse(i).Set(b) }

// ReplaceSucc retargets all edges that lead to old. Phis are left alone.
func (in *Instr) ReplaceSucc(old, with *Block) {
	for i := range in.NumSuccs() {
		if in.Succ(i) == old {
			in.SetSucc(i, with)
		}
	}
}

// Cond returns the condition of a conditional branch, switch or select, and nil
// for other instructions.
func (in *Instr) Cond() Value {
	if in.op == OpCondBr || in.op == OpSwitch || in.op == OpSelect {
		return in.ops[0].val
	}
	return nil
}

// UnwindDest returns where an invoke, cleanupret or catchswitch unwinds to, and
// nil if that is the caller or the instruction is none of these.
func (in *Instr) UnwindDest() *Block {
	switch {
	case in.op == OpInvoke:
		return in.Succ(1)
	case in.op == OpCleanupRet && len(in.ops) == 2, in.op == OpCatchSwitch && in.Has(HasUnwindDest):
		return in.Succ(0)
	}
	return nil
}

// ParentPad returns the pad that a cleanuppad, catchpad or catchswitch is within.
func (in *Instr) ParentPad() Value {
	if in.op == OpCatchSwitch {
		return in.ops[0].val
	}
	return in.ops[len(in.ops)-1].val
}

// NumCases returns the number of a switch's cases, without the default.
func (in *Instr) NumCases() int { return len(in.ops)/2 - 1 }

// Case returns the value and the destination of a switch's case i.
func (in *Instr) Case(i int) (*Const, *Block) {
	return in.ops[2+2*i].val.(*Const), in.ops[3+2*i].val.(*Block)
}

// AddCase appends a case to a switch.
func (in *Instr) AddCase(value *Const, dest *Block) {
	in.AddOperand(value)
	in.AddOperand(dest)
}

// RemoveCase deletes case i in constant time: the last case takes its place.
// Phis and branch weights are left alone.
func (in *Instr) RemoveCase(i int) {
	in.swapRemoveOperand(3 + 2*i)
	in.swapRemoveOperand(2 + 2*i)
}

func (in *Instr) swapRemoveOperand(i int) {
	last := len(in.ops) - 1
	if in.ops[i].Set(nil); i != last {
		in.ops[last].moveTo(&in.ops[i])
	}
	in.ops = in.ops[:last]
}

// IncomingBlock returns the block that a phi's operand i comes from. A phi has
// one entry per edge, so a block may appear several times.
func (in *Instr) IncomingBlock(i int) *Block { return in.extra.incoming[i] }

// SetIncomingBlock changes the block that a phi's operand i comes from.
func (in *Instr) SetIncomingBlock(i int, b *Block) { in.extra.incoming[i] = b }

// Incoming yields a phi's values with the blocks that they come from.
func (in *Instr) Incoming() iter.Seq2[Value, *Block] {
	return func(yield func(Value, *Block) bool) {
		for i := 0; i < len(in.ops) && yield(in.ops[i].val, in.extra.incoming[i]); i++ {
		}
	}
}

// IncomingIndex returns the position of a phi's first entry for a block, or -1.
func (in *Instr) IncomingIndex(from *Block) int {
	for i, b := range in.extra.incoming {
		if b == from {
			return i
		}
	}
	return -1
}

// IncomingFor returns the value that a phi takes from a block, or nil.
func (in *Instr) IncomingFor(from *Block) Value {
	if i := in.IncomingIndex(from); i >= 0 {
		return in.ops[i].val
	}
	return nil
}

// AddIncoming appends an entry to a phi.
func (in *Instr) AddIncoming(v Value, from *Block) {
	in.AddOperand(v)
	in.extra.incoming = append(in.extra.incoming, from)
}

// RemoveIncoming deletes a phi's entry i in constant time: the last entry takes its place.
func (in *Instr) RemoveIncoming(i int) {
	in.swapRemoveOperand(i)
	blocks := in.extra.incoming
	blocks[i] = blocks[len(in.ops)]
	in.extra.incoming = blocks[:len(in.ops)]
}

// RemoveIncomingIf deletes the entries of a phi that drop selects, and keeps the others in order.
func (in *Instr) RemoveIncomingIf(drop func(Value, *Block) bool) {
	blocks, kept := in.extra.incoming, 0
	for i, b := range blocks {
		if drop(in.ops[i].val, b) {
			in.ops[i].Set(nil)
			continue
		}
		if kept != i {
			in.ops[i].moveTo(&in.ops[kept])
			blocks[kept] = b
		}
		kept++
	}
	in.ops, in.extra.incoming = in.ops[:kept], blocks[:kept]
}
