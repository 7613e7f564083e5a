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
		case in.Intrinsic() == "llvm.assume", span.tag == "ptrauth", span.tag == "kcfi", span.tag == "convergencectrl":
		case span.tag == "deopt", span.tag == "funclet":
			callee |= Everywhere(Reads)
		default:
			callee = Everywhere(ReadsWrites)
		}
	}
	return callee & in.attrs.Fn().MemoryEffects()
}

// IsUnordered reports whether a load or store is neither volatile nor ordered.
func (in *Instr) IsUnordered() bool { return in.ordering <= Unordered && !in.Has(Volatile) }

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
		return in.HasFnAttr(AttrWillReturn)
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

// DropPoisonFacts removes the flags, metadata and result attributes that make
// the result poison where they do not hold.
func (in *Instr) DropPoisonFacts() {
	in.flags &^= PoisonFlags
	in.KeepMetadata(func(kind string) bool { return kind != "range" && kind != "nonnull" && kind != "align" })
	if ret := in.attrs.Ret(); ret != nil {
		in.attrs = in.attrs.WithRet(ret.ctx, ret.Without(AttrRange, AttrNonNull, AttrAlign, AttrNoFPClass))
	}
}

// DropUndefinedFacts removes the metadata and attributes that make the
// instruction undefined where they do not hold. Call it on an instruction that
// moves to where it runs more often.
func (in *Instr) DropUndefinedFacts() {
	in.KeepMetadata(func(kind string) bool {
		return kind == "range" || kind == "nonnull" || kind == "align" || kind == "annotation" || kind == "prof"
	})
	if in.attrs == nil {
		return
	}
	strip := func(s *AttrSet) *AttrSet {
		return s.Without(AttrNoUndef, AttrDereferenceable, AttrDereferenceableOrNull)
	}
	params := make([]*AttrSet, len(in.attrs.params))
	for i, set := range in.attrs.params {
		params[i] = strip(set)
	}
	in.attrs = in.typ.ctx.AttrList(in.attrs.fn, strip(in.attrs.ret), params...)
}
