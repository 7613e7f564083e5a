package ir

// AdoptBlocks moves blocks from another function of the module to the end of f, with their
// instructions and debug records, which all get new IDs. Operands that stay behind pass through
// remap, and what stays behind and uses a moved instruction gets poison instead. Edges across the
// border, their entries in phis, and debug scopes are the caller's to see to. No block may have its
// address taken.
func (f *Function) AdoptBlocks(blocks []*Block, remap func(Value) Value) {
	for _, b := range blocks {
		f.adoptBlock(b)
	}
	staysBehind := func(v Value) bool { return v != nil && v.asLocal() != nil && v.asLocal().fn != f }
	for _, b := range blocks {
		for in := b.first; in != nil; in = in.next {
			for i := range in.NumOperands() {
				if use := in.OperandUse(i); staysBehind(use.val) {
					use.Set(remap(use.val))
				}
			}
			for record := range in.DebugRecords() {
				for i := range record.ops {
					if use := &record.ops[i]; staysBehind(use.val) {
						use.set(remap(use.val))
					}
				}
			}
			in.poisonForeignUses()
		}
	}
}

func (f *Function) adoptBlock(b *Block) {
	old := b.fn
	old.joinBlocks(b.prev, b.next)
	old.blockCount, old.instrCount = old.blockCount-1, old.instrCount-int32(b.size)
	f.blockCount, f.instrCount = f.blockCount+1, f.instrCount+int32(b.size)
	b.fn, b.id = f, f.blockIDs
	f.blockIDs++
	f.linkBlock(b, f.last, nil)
	for in := b.first; in != nil; in = in.next {
		in.fn, in.id = f, f.valueCount
		f.valueCount++
		for record := range in.DebugRecords() {
			record.fn = f
		}
	}
}

func (in *Instr) poisonForeignUses() {
	for use := range in.Uses() {
		if use.user.fn != in.fn {
			use.Set(Poison(in.typ))
		}
	}
	for use := in.noted().debugUses; use != nil; {
		next := use.next
		if use.record.fn != in.fn {
			use.set(Poison(in.typ))
		}
		use = next
	}
}
