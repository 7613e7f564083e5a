package ir

func valuesOf[T Value](items []T) []Value {
	values := make([]Value, len(items))
	for i, item := range items {
		values[i] = item
	}
	return values
}

// Ret ends the block with a return of v, or of nothing if v is nil.
func (b *Builder) Ret(v Value) *Instr {
	if v == nil {
		return b.add(OpRet, b.void())
	}
	return b.add(OpRet, b.void(), v)
}

// Br ends the block with a jump.
func (b *Builder) Br(dest *Block) *Instr { return b.add(OpBr, b.void(), dest) }

// CondBr ends the block with a two-way branch.
func (b *Builder) CondBr(cond Value, ifTrue, ifFalse *Block) *Instr {
	return b.add(OpCondBr, b.void(), cond, ifTrue, ifFalse)
}

// Switch ends the block with a switch that has no cases yet.
func (b *Builder) Switch(cond Value, otherwise *Block) *Instr {
	return b.add(OpSwitch, b.void(), cond, otherwise)
}

// IndirectBr ends the block with a jump to the address of one of dests.
func (b *Builder) IndirectBr(address Value, dests ...*Block) *Instr {
	return b.addList(OpIndirectBr, b.void(), []Value{address}, valuesOf(dests))
}

// Unreachable ends a block that never gets to its end.
func (b *Builder) Unreachable() *Instr { return b.add(OpUnreachable, b.void()) }

// Invoke ends the block with a call that may unwind.
func (b *Builder) Invoke(signature *Type, callee Value, normal, unwind *Block, args ...Value) *Instr {
	return b.call(OpInvoke, signature, callee, args, []Value{normal, unwind})
}

// CallBr ends the block with a call that may jump. The first of dests is the default.
func (b *Builder) CallBr(signature *Type, callee Value, dests []*Block, args ...Value) *Instr {
	return b.call(OpCallBr, signature, callee, args, valuesOf(dests))
}

// LandingPad adds a landingpad. Give it the flag Cleanup where needed.
func (b *Builder) LandingPad(t *Type, clauses ...Constant) *Instr {
	return b.add(OpLandingPad, t, valuesOf(clauses)...)
}

// Resume ends the block by continuing to unwind.
func (b *Builder) Resume(exception Value) *Instr { return b.add(OpResume, b.void(), exception) }

// CatchSwitch ends the block with a catchswitch. parent is a pad or the token
// none; a nil unwind stands for the caller.
func (b *Builder) CatchSwitch(parent Value, unwind *Block, handlers ...*Block) *Instr {
	token := b.ctx().simple[TypeToken]
	if unwind == nil {
		return b.addList(OpCatchSwitch, token, []Value{parent}, valuesOf(handlers))
	}
	return b.addList(OpCatchSwitch, token, []Value{parent, unwind}, valuesOf(handlers)).With(HasUnwindDest)
}

// CatchPad adds a catchpad.
func (b *Builder) CatchPad(catchSwitch Value, args ...Value) *Instr {
	return b.addList(OpCatchPad, b.ctx().simple[TypeToken], args, []Value{catchSwitch})
}

// CleanupPad adds a cleanuppad. parent is a pad or the token none.
func (b *Builder) CleanupPad(parent Value, args ...Value) *Instr {
	return b.addList(OpCleanupPad, b.ctx().simple[TypeToken], args, []Value{parent})
}

// CatchRet ends the block and a catch handler.
func (b *Builder) CatchRet(pad Value, dest *Block) *Instr {
	return b.add(OpCatchRet, b.void(), pad, dest)
}

// CleanupRet ends the block and a cleanup. A nil unwind stands for the caller.
func (b *Builder) CleanupRet(pad Value, unwind *Block) *Instr {
	if unwind == nil {
		return b.add(OpCleanupRet, b.void(), pad)
	}
	return b.add(OpCleanupRet, b.void(), pad, unwind)
}
