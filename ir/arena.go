package ir

// Arena is memory that a reader lends to one function after another, so that small functions share
// large allocations and leave none of them half used. The zero value is ready. Each goroutine needs
// its own.
type Arena struct {
	instrs      slab[Instr]
	uses        slab[Use]
	blocks      slab[Block]
	attachments slab[attachment]
	made        int
	borrower    *Function
}

// Lend takes back what the previous function has left over, and lets f allocate from it. f may be nil.
// Until then, the previous function must not be used by another goroutine.
func (a *Arena) Lend(f *Function) {
	if last := a.borrower; last != nil {
		a.swap(last)
		a.made += last.NumInstrs()
	}
	if a.borrower = f; f == nil {
		return
	}
	size := min(a.made, 1536)
	a.instrs.refill(size)
	a.uses.refill(2 * size)
	a.blocks.refill(size / 3)
	a.attachments.refill(size / 2)
	a.swap(f)
}

func (a *Arena) swap(f *Function) {
	a.instrs, f.instrSlab = f.instrSlab, a.instrs
	a.uses, f.useSlab = f.useSlab, a.uses
	a.blocks, f.blockSlab = f.blockSlab, a.blocks
	a.attachments, f.attachmentSlab = f.attachmentSlab, a.attachments
}

// refill replaces a slab that is nearly used up.
func (s *slab[T]) refill(n int) {
	if len(s.free) < n/64 {
		s.free = make([]T, n)
	}
}

// Reserve makes room in an empty module for about that many globals, comdats and pieces of metadata.
// It only saves time.
func (m *Module) Reserve(globals, comdats, metadata int) {
	if len(m.comdats) == 0 {
		m.comdats = make(map[string]*Comdat, comdats)
	}
	m.symbols.Reserve(globals)
	m.metadata.Reserve(metadata)
}
