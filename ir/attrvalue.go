package ir

// Captures says what may be kept of a pointer once a call is over: the Int of AttrCaptures. It has a part for
// the call's result and one for all other ways.
type Captures uint8

// Sets of captures, which combine with | and &.
const (
	CapturesNone Captures = 0
	CapturesAll  Captures = 0xff
	// CapturesByReturn allows anything through the result, and nothing otherwise.
	CapturesByReturn Captures = 0x0f
	// CapturesNullness reveals whether the pointer is null, and CapturesAddress all of its address.
	CapturesNullness Captures = 0x11
	CapturesAddress  Captures = 0x33
	// CapturesProvenance lets a copy of the pointer access memory.
	CapturesProvenance Captures = 0xcc
)

// Captures returns what the attributes of a parameter allow.
func (s *AttrSet) Captures() Captures {
	if attr, ok := s.Get(AttrCaptures); ok {
		return Captures(attr.Int)
	}
	return CapturesAll
}

// ArgCaptures returns what a call may keep of argument i, by its own attributes and those of the function called.
func (in *Instr) ArgCaptures(i int) Captures {
	if in.HasArgAttr(i, AttrByVal) {
		return CapturesNone
	}
	return in.attrs.Param(i).Captures() & in.calleeAttrs().Param(i).Captures()
}

// AllocKind says what an allocator's function does: the Int of AttrAllocKind.
type AllocKind uint8

// The bits of an AllocKind.
const (
	AllocAlloc AllocKind = 1 << iota
	AllocRealloc
	AllocFree
	AllocUninitialized
	AllocZeroed
	AllocAligned
)

// AllocKind returns what a call does as an allocator's, and 0 if that is nothing or the call is nobuiltin.
func (in *Instr) AllocKind() AllocKind {
	attr, ok := in.attrs.Fn().Get(AttrAllocKind)
	if !ok {
		attr, _ = in.calleeAttrs().Fn().Get(AttrAllocKind)
	}
	if in.HasFnAttr(AttrNoBuiltin) && !in.attrs.Fn().Has(AttrBuiltin) {
		return 0
	}
	return AllocKind(attr.Int)
}

// AllocSizeArgs returns the one or two arguments of a call whose product is the size of what it allocates, if any.
func (in *Instr) AllocSizeArgs() (args []int) {
	attr, ok := in.attrs.Fn().Get(AttrAllocSize)
	if !ok {
		attr, ok = in.calleeAttrs().Fn().Get(AttrAllocSize)
	}
	for _, arg := range [...]uint32{uint32(attr.Int >> 32), uint32(attr.Int)} {
		if ok && uint64(arg) < uint64(in.NumArgs()) {
			args = append(args, int(arg))
		}
	}
	return args
}

// HasExactDefinition reports whether the body here is the one that runs. Otherwise the linker may pick another,
// or this one compiled differently, so what the body happens not to do is no promise to its callers.
func (f *Function) HasExactDefinition() bool {
	isODR := f.Linkage == LinkageLinkOnceODR || f.Linkage == LinkageWeakODR || f.Linkage == LinkageAvailableExternally
	return !f.IsDeclaration() && !isODR && !f.IsInterposable()
}
