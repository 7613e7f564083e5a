package ir

// ModRef says whether memory may be read, written, both or neither.
type ModRef uint8

// The kinds of access.
const (
	NoAccess ModRef = iota
	Reads
	Writes
	ReadsWrites
)

// String returns the access as the memory attribute spells it.
func (m ModRef) String() string { return keyword([]string{"none", "read", "write", "readwrite"}, m) }

// MemoryKind is a class of memory that the memory attribute tells apart.
type MemoryKind uint8

// The classes of memory.
const (
	ArgMemory MemoryKind = iota
	InaccessibleMemory
	ErrnoMemory
	OtherMemory
	TargetMemory0
	TargetMemory1
	memoryKinds
)

// String returns the class as the memory attribute spells it; OtherMemory has no name.
func (k MemoryKind) String() string {
	return keyword([]string{"argmem", "inaccessiblemem", "errnomem", "", "target_mem0", "target_mem1"}, k)
}

// MemoryEffects is an access for each class of memory: the Int of AttrMemory.
type MemoryEffects uint32

// Everywhere returns the effects that allow one access to all memory.
func Everywhere(access ModRef) MemoryEffects {
	return MemoryEffects(access) * ((1<<(2*memoryKinds) - 1) / 3)
}

// On returns the access to one class of memory.
func (e MemoryEffects) On(kind MemoryKind) ModRef { return ModRef(e >> (2 * kind) & 3) }

// With returns the effects with another access for one class of memory.
func (e MemoryEffects) With(kind MemoryKind, access ModRef) MemoryEffects {
	return e&^(3<<(2*kind)) | MemoryEffects(access)<<(2*kind)
}

// Overall returns the union of the accesses.
func (e MemoryEffects) Overall() ModRef {
	var access ModRef
	for ; e != 0; e >>= 2 {
		access |= ModRef(e & 3)
	}
	return access
}

// MemoryEffects returns what a set of function attributes allows.
func (s *AttrSet) MemoryEffects() MemoryEffects {
	if attr, ok := s.Get(AttrMemory); ok {
		return MemoryEffects(attr.Int)
	}
	return Everywhere(ReadsWrites)
}

// MemoryEffects returns what a call may do to memory, by its own attributes,
// those of the function called, and its operand bundles.
func (in *Instr) MemoryEffects() MemoryEffects {
	callee := in.calleeAttrs().Fn().MemoryEffects()
	for _, span := range in.bundleSpans() {
		switch {
		case in.Intrinsic() == IntrinsicAssume, span.tag == "ptrauth", span.tag == "kcfi", span.tag == "convergencectrl":
		case span.tag == "deopt", span.tag == "funclet":
			callee |= Everywhere(Reads)
		default:
			callee = Everywhere(ReadsWrites)
		}
	}
	return callee & in.attrs.Fn().MemoryEffects()
}

// ArgAccess returns what a call may do to memory through its pointer argument i. It reads one that it passes by
// value, whatever the callee does.
func (in *Instr) ArgAccess(i int) ModRef {
	allowed := in.MemoryEffects().On(ArgMemory)
	switch {
	case in.HasArgAttr(i, AttrByVal):
		return Reads
	case in.HasArgAttr(i, AttrReadNone):
		return NoAccess
	case in.HasArgAttr(i, AttrReadOnly):
		return allowed & Reads
	case in.HasArgAttr(i, AttrWriteOnly):
		return allowed & Writes
	}
	return allowed
}

// IsUnordered reports whether a load or store is neither volatile nor ordered.
func (in *Instr) IsUnordered() bool { return in.Ordering() <= Unordered && !in.Has(Volatile) }

// IsPlainAccess reports whether the instruction is a load or a store that is neither volatile nor atomic.
func (in *Instr) IsPlainAccess() bool {
	return (in.op == OpLoad || in.op == OpStore) && in.Ordering() == NotAtomic && !in.Has(Volatile)
}

// IsVolatile reports whether the instruction is a volatile access, or a call of an intrinsic that is told
// to make one.
func (in *Instr) IsVolatile() bool {
	if in.op != OpCall {
		return in.Has(Volatile)
	}
	return in.asksForVolatile(in.Traits())
}

// Synchronizes reports whether the instruction is a fence or an atomic access that orders other accesses.
func (in *Instr) Synchronizes() bool {
	return in.Ordering() > Monotonic || in.op == OpCmpXchg && in.FailureOrdering() > Monotonic
}

// MaySynchronize reports whether the instruction [Instr.Synchronizes], or is a call that may. No store may move
// down past one, even to memory that other threads only learn of later.
func (in *Instr) MaySynchronize() bool {
	if !in.op.IsCall() {
		return in.Synchronizes()
	}
	if in.HasFnAttr(AttrNoSync) || in.HasTrait(Copies|Fills) && !in.IsVolatile() {
		return false
	}
	return in.IsConvergent() || in.MayWriteMemory()
}

// Access returns what the instruction may do to memory. A volatile or ordered
// access counts as both a read and a write.
func (in *Instr) Access() ModRef {
	switch in.op {
	case OpLoad, OpStore:
		if !in.IsUnordered() {
			return ReadsWrites
		} else if in.op == OpLoad {
			return Reads
		}
		return Writes
	case OpFence, OpCmpXchg, OpAtomicRMW, OpVAArg, OpCatchPad, OpCatchRet:
		return ReadsWrites
	case OpCall, OpInvoke, OpCallBr:
		return in.MemoryEffects().Overall()
	}
	return NoAccess
}

// MayReadMemory reports whether Access includes reading.
func (in *Instr) MayReadMemory() bool { return in.Access()&Reads != 0 }

// MayWriteMemory reports whether Access includes writing.
func (in *Instr) MayWriteMemory() bool { return in.Access()&Writes != 0 }

// MayThrow reports whether the instruction may unwind. An invoke counts,
// although it has a block to unwind to.
func (in *Instr) MayThrow() bool {
	switch in.op {
	case OpCall, OpInvoke:
		return !in.HasFnAttr(AttrNoUnwind)
	case OpCleanupRet, OpCatchSwitch:
		return in.UnwindDest() == nil
	}
	return in.op == OpResume
}

// WillReturn reports whether the instruction is sure to finish, normally or by unwinding.
func (in *Instr) WillReturn() bool {
	if in.op.IsCall() {
		return in.HasFnAttr(AttrWillReturn) && !in.IsVolatile()
	}
	return !in.Has(Volatile)
}

// HasSideEffects reports whether the instruction may write memory, unwind or not finish.
func (in *Instr) HasSideEffects() bool {
	if in.op.IsCall() {
		if asm, ok := in.Callee().(*InlineAsm); ok && asm.asm.SideEffect {
			return true
		}
	}
	return in.MayWriteMemory() || in.MayThrow() || !in.WillReturn()
}

// TransfersExecution reports whether control is sure to go on from the instruction to the next one, or to a
// successor of its block.
func (in *Instr) TransfersExecution() bool {
	switch in.op {
	case OpRet, OpUnreachable, OpCatchPad:
		return false
	case OpLoad: // even a volatile one returns
		return true
	}
	return in.WillReturn() && !in.MayUnwindToCaller()
}

// MayUnwindToCaller reports whether an exception may leave the function at the instruction. It may at an invoke
// whose pad has no cleanup and does not catch everything.
func (in *Instr) MayUnwindToCaller() bool {
	return in.MayThrow() && (in.op != OpInvoke || !in.UnwindDest().stopsEveryException())
}

func (b *Block) stopsEveryException() bool {
	pad := b.FirstNonPhi()
	if pad.op != OpLandingPad {
		return pad.op == OpCleanupPad
	}
	for _, clause := range pad.Operands() {
		if c, ok := clause.(*Const); ok && c.typ.IsPointer() && c.IsZero() {
			return true
		}
	}
	return pad.Has(Cleanup)
}

// MakesProgress reports whether the instruction may do something that entitles a loop to run for ever, even
// one that must progress: input or output, or a volatile or atomic access.
func (in *Instr) MakesProgress() bool {
	if in.IsVolatile() || in.Ordering() > Unordered {
		return true
	}
	if !in.op.IsCall() || in.HasTrait(Copies|Fills|Masked) {
		return false
	}
	if in.HasTrait(Marker) {
		return in.HasTrait(Progresses)
	}
	return in.HasSideEffects() || in.IsConvergent()
}
