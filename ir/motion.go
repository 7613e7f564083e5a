package ir

// This file says what a transform may do with an instruction, whatever its operands hold, and what the
// instruction must then forget.

// IsConvergent reports whether the instruction may be a call that must not come under a new condition or lose
// one. An intrinsic of a GPU or an unknown target counts, whatever its declaration says.
func (in *Instr) IsConvergent() bool {
	if !in.op.IsCall() {
		return false
	}
	callee := in.CalledFunc()
	return in.HasFnAttr(AttrConvergent) || callee != nil && callee.mayImplyConvergence()
}

// CanDuplicate reports whether the function may hold a second copy of the instruction. Where the result
// [Type.IsTokenLike], its users must be copied along.
func (in *Instr) CanDuplicate() bool {
	if in.op.IsCall() {
		return !in.HasFnAttr(AttrNoDuplicate) && !in.HasTrait(Uncopyable)
	}
	return in.op != OpIndirectBr && !in.isSlotMarkedElsewhere()
}

// isSlotMarkedElsewhere reports whether a copy of an alloca would reach a lifetime marker through a phi, which
// no marker may name. The entry block gets no copy in its function.
func (in *Instr) isSlotMarkedElsewhere() bool {
	if in.op != OpAlloca || in.Block() == nil || in.Block().IsEntry() {
		return false
	}
	for u := range in.Uses() {
		if marker := u.User(); marker.Block() != in.Block() && marker.HasTrait(Lifetime) {
			return true
		}
	}
	return false
}

// CanMove reports whether the instruction only computes a value, from its operands and perhaps from memory. It
// may then run at any other place where it is as sure to run, has its operands and reads the same.
func (in *Instr) CanMove() bool {
	switch in.op {
	case OpLoad:
		return in.IsUnordered() && !in.typ.IsTokenLike()
	case OpCall:
		// A strictfp call depends on the rounding mode, and one in a coroutine may depend on the thread.
		dependsOnPlace := in.HasFnAttr(AttrStrictFP) || in.IsConvergent() || in.fn.HasAttr(AttrPresplitCoroutine)
		isPinned := in.NumBundles() > 0 || in.Has(MustTail) || in.HasFnAttr(AttrReturnsTwice) || in.usesToken()
		return !in.typ.IsVoid() && !in.typ.IsTokenLike() && !dependsOnPlace && !isPinned && !in.HasSideEffects()
	}
	return in.op.isArithmetic()
}

// isArithmetic reports whether the opcode makes a value of its operands alone.
func (op Opcode) isArithmetic() bool {
	switch op {
	case OpFNeg, OpGEP, OpICmp, OpFCmp, OpSelect, OpFreeze,
		OpExtractElement, OpInsertElement, OpShuffleVector, OpExtractValue, OpInsertValue:
		return true
	}
	return op.IsBinary() || op.IsCast()
}

func (in *Instr) usesToken() bool {
	for i := range in.NumOperands() {
		if in.Operand(i).Type().IsTokenLike() {
			return true
		}
	}
	return false
}

// IsPure reports whether the instruction [Instr.CanMove] and reads no memory, so that an earlier one of the
// same operation and operands can stand for it.
func (in *Instr) IsPure() bool {
	return in.op.isArithmetic() || in.op == OpCall && in.Access() == NoAccess && in.CanMove()
}

// CanRunEarly reports whether the instruction has no effect and cannot trap, wherever it runs and whatever its
// operands hold. Loads never qualify: valuefacts.Query.Speculatable also judges those, at a given place. Call
// [Instr.DropUndefinedFacts] on what is moved.
func (in *Instr) CanRunEarly() bool {
	switch op := in.op; op {
	case OpUDiv, OpURem, OpSDiv, OpSRem:
		divisor := in.Operand(1)
		if c, ok := divisor.(*Const); ok && c.kind == ConstSplat {
			divisor = c.ops[0]
		}
		n, ok := IntValue(divisor)
		return ok && !n.IsZero() && (op == OpUDiv || op == OpURem || !n.IsAllOnes())
	case OpCall:
		callee := in.CalledFunc()
		return callee != nil && callee.HasAttr(AttrSpeculatable) && in.CanMove() && !callee.demandsDefinedValues()
	}
	return in.op.isArithmetic()
}

func (f *Function) demandsDefinedValues() bool {
	for _, attrs := range f.Attrs.Params() {
		if attrs.Has(AttrNoUndef) || attrs.Has(AttrDereferenceable) || attrs.Has(AttrDereferenceableOrNull) {
			return true
		}
	}
	return false
}

// CanMerge reports whether one instruction may do the work of this one and of its twin on another path.
func (in *Instr) CanMerge() bool {
	if in.op.IsTerminator() || in.op.IsPad() || in.op == OpPhi || in.op == OpAlloca || in.typ.IsTokenLike() {
		return false
	}
	isPinned := in.Has(MustTail) || in.HasFnAttr(AttrNoMerge) || in.Intrinsic() == IntrinsicDeoptimize
	return !isPinned && !in.IsConvergent() && !in.HasTrait(Suspends|Uncopyable)
}

// ChecksAccesses reports whether a sanitizer or memory tags watch the function, so that a load or store that
// the program does not make may raise a false alarm although the memory is there.
func (f *Function) ChecksAccesses() bool {
	return f.HasAttr(AttrSanitizeAddress) || f.HasAttr(AttrSanitizeHWAddress) || f.HasAttr(AttrSanitizeThread) ||
		f.HasAttr(AttrSanitizeMemTag)
}

// HasHiddenEntries reports whether control may come back into the function along no edge: through a call such
// as setjmp that returns twice, or from a hardware fault under /EHa. Any call may then lead to code that reads
// the function's private memory. It scans the body.
func (f *Function) HasHiddenEntries() bool {
	if f.CatchesFaults() {
		return true
	}
	for in := range f.Instrs() {
		if in.ReturnsTwice() {
			return true
		}
	}
	return false
}

// ReturnsTwice reports whether the instruction is a call such as setjmp.
func (in *Instr) ReturnsTwice() bool {
	return in.op.IsCall() && (in.HasFnAttr(AttrReturnsTwice) || in.Intrinsic() == "llvm.eh.sjlj.setjmp")
}

// CatchesFaults reports whether the function's handlers also catch hardware faults, so that an invoke may
// unwind although its callee is nounwind.
func (f *Function) CatchesFaults() bool {
	if f.Personality == nil {
		return false
	}
	if routine, ok := f.Personality.(*Function); ok {
		switch routine.Name() {
		case "__C_specific_handler", "_except_handler3", "_except_handler4":
			return true
		}
	}
	return f.module.Flag("eh-asynch") != nil
}

// makesPoison reports whether metadata of a kind turns a result into poison where it does not hold.
func makesPoison(kind string) bool {
	return kind == "range" || kind == "nonnull" || kind == "align" || kind == "nofpclass"
}

// DropPoisonFacts removes the flags, metadata and result attributes that make
// the result poison where they do not hold.
func (in *Instr) DropPoisonFacts() {
	in.flags &^= PoisonFlags
	in.KeepMetadata(func(kind string) bool { return !makesPoison(kind) })
	if ret := in.attrs.Ret(); ret != nil {
		in.attrs = in.attrs.WithRet(ret.ctx, ret.Without(AttrRange, AttrNonNull, AttrAlign, AttrNoFPClass))
	}
}

// DropUndefinedFacts removes the metadata and attributes that make the
// instruction undefined where they do not hold. Call it on an instruction that
// moves to where it runs more often, and before asking whether its users may follow.
func (in *Instr) DropUndefinedFacts() {
	in.KeepMetadata(func(kind string) bool { return makesPoison(kind) || kind == "annotation" || kind == "prof" })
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

// WeakenTo is for an instruction that stays where it is and takes over the users of a later one with the same
// result. It drops the promises that could make it poison, or less exact, where the other is not.
func (in *Instr) WeakenTo(other *Instr) {
	in.flags &= other.flags | ^(PoisonFlags | FastMath)
	if !in.HasAttachments() {
		return
	}
	neverPoison := in.Metadata("noundef") != nil
	in.KeepMetadata(func(kind string) bool {
		affectsResult := makesPoison(kind) && !neverPoison || kind == "fpmath"
		return !affectsResult || in.Metadata(kind) == other.Metadata(kind)
	})
}

// MergeWith is for an instruction that moves, and does the work of its twin from another path. It keeps only
// the flags and metadata that both have, and gets a location that fits both.
func (in *Instr) MergeWith(twin *Instr) {
	in.flags &= twin.flags | ^(PoisonFlags | FastMath)
	in.KeepMetadata(func(kind string) bool { return in.Metadata(kind) == twin.Metadata(kind) })
	in.MergeLoc(twin.Loc())
}
