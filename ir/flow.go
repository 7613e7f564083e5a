package ir

// succRange locates the successors among the operands.
func (in *Instr) succRange() (start, count, stride int) {
	n := in.NumOperands()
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
			if _, ok := in.Operand(start - 1).(*Block); !ok {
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
	return in.OperandUse(start + i*stride)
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
		return in.Operand(0)
	}
	return nil
}

// SuccFor returns where a conditional branch or a switch goes when its condition is cond, and where an
// indirectbr goes when its address is. It returns nil unless cond is a constant that settles that.
func (in *Instr) SuccFor(cond Value) *Block {
	if edge := in.EdgeFor(cond); edge >= 0 {
		return in.Succ(edge)
	}
	return nil
}

// EdgeFor is like SuccFor, but returns the number of the edge, or -1.
func (in *Instr) EdgeFor(cond Value) int {
	c, ok := cond.(*Const)
	switch {
	case !ok:
	case in.op == OpIndirectBr && c.Kind() == ConstBlockAddress:
		for edge := range in.NumSuccs() {
			if in.Succ(edge) == c.Block() {
				return edge
			}
		}
	case c.Kind() != ConstInt:
	case in.op == OpCondBr && c.IsZero():
		return 1
	case in.op == OpCondBr:
		return 0
	case in.op == OpSwitch:
		for i := range in.NumCases() {
			if in.Operand(2+2*i) == cond {
				return i + 1
			}
		}
		return 0
	}
	return -1
}

// UnwindDest returns where an invoke, cleanupret or catchswitch unwinds to, and
// nil if that is the caller or the instruction is none of these.
func (in *Instr) UnwindDest() *Block {
	switch {
	case in.op == OpInvoke:
		return in.Succ(1)
	case in.op == OpCleanupRet && in.NumOperands() == 2, in.op == OpCatchSwitch && in.Has(HasUnwindDest):
		return in.Succ(0)
	}
	return nil
}

// ParentPad returns the pad that a cleanuppad, catchpad or catchswitch is within.
func (in *Instr) ParentPad() Value {
	if in.op == OpCatchSwitch {
		return in.Operand(0)
	}
	return in.Operand(in.NumOperands() - 1)
}

// NumCases returns the number of a switch's cases, without the default.
func (in *Instr) NumCases() int { return in.NumOperands()/2 - 1 }

// Case returns the value and the destination of a switch's case i.
func (in *Instr) Case(i int) (*Const, *Block) {
	return in.Operand(2 + 2*i).(*Const), in.Operand(3 + 2*i).(*Block)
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
