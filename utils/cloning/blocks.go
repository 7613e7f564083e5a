package cloning

import "github.com/loopopt/loopopt/ir"

// Options configure a copy of code. The zero value makes a plain copy at the function's end.
type Options struct {
	// Suffix is added to the name of each named copy.
	Suffix string
	// After is the block that the copies are put behind; nil for the function's last.
	After *ir.Block
	// Fold is shown each copy but for phis and terminators, with its operands mapped and before
	// it enters its block. A value other than nil stands for the instruction from then on, and the
	// copy is dropped unless it has side effects. [CloneBasicBlock] does not fold.
	Fold func(*ir.Instr) ir.Value
	// Summary, if set, is added to.
	Summary *Summary
	// Source, if set, spares [CloneAndPruneFunctionInto] the study of the function that it copies.
	Source *Source
}

// Summary describes cloned code. Its lists are in the order of copying.
type Summary struct {
	// Calls are the new calls, invokes and callbrs.
	Calls []*ir.Instr
	// BundleSites are the Calls that have operand bundles.
	BundleSites []*ir.Instr
	// HasDynamicAllocas reports an alloca of unknown size, or from outside the entry block.
	HasDynamicAllocas bool
	// Copies pairs each original with its own copy, where the [Map] holds what that was
	// simplified to. A copy that was dropped is in no block.
	Copies []Copy
}

// Copy is an instruction with the one that was made from it.
type Copy struct{ Original, Instr *ir.Instr }

// Reset empties the summary and keeps its memory.
func (s *Summary) Reset() {
	clear(s.Calls)
	clear(s.BundleSites)
	clear(s.Copies)
	*s = Summary{Calls: s.Calls[:0], BundleSites: s.BundleSites[:0], Copies: s.Copies[:0]}
}

func (s *Summary) add(original, in *ir.Instr) {
	if s == nil {
		return
	}
	s.Copies = append(s.Copies, Copy{original, in})
	switch {
	case in.Block() == nil:
	case in.Op().IsCall():
		s.Calls = append(s.Calls, in)
		if in.NumBundles() > 0 {
			s.BundleSites = append(s.BundleSites, in)
		}
	case in.Op() == ir.OpAlloca:
		_, sized := ir.IntValue(in.Operand(0))
		if !sized || !original.Block().IsEntry() || in.Has(ir.InAlloca) {
			s.HasDynamicAllocas = true
		}
	}
}

// maxSuffixedName keeps the names in copies of copies from growing for ever.
const maxSuffixedName = 200

func suffixed(name, suffix string) string {
	if name == "" || len(name) > maxSuffixedName {
		return name
	}
	return name + suffix
}

// CloneBasicBlock copies a block with its debug records, and enters it and its instructions in
// the map. The copy goes to the function of opts.After, or else to the end of b's. It still refers
// to the originals: call [RemapInstruction] once all blocks are copied, or use [CloneBlocks].
func CloneBasicBlock(b *ir.Block, values *Map, opts Options) *ir.Block {
	after := opts.After
	if after == nil {
		after = b.Func().LastBlock()
	}
	f := after.Func()
	block := f.AddBlock(suffixed(b.Name(), opts.Suffix))
	block.MoveAfter(after)
	values.Set(b, block)
	for original := range b.Instrs() {
		in := f.CloneInstr(original, nil).Named(suffixed(original.Name(), opts.Suffix))
		block.Append(in)
		for record := range original.DebugRecords() {
			in.AddDebugRecord(f.CloneDebugRecord(record, nil))
		}
		values.Set(original, in)
		opts.Summary.add(original, in)
	}
	return block
}

// CloneBlocks copies blocks within their function, and returns the copies in the same order. They
// refer to each other as the originals do, and have alias scopes and debug identities of their
// own. An instruction that is in the map beforehand is not copied, which is how a header's phis
// are replaced; so Reset a map between copies.
//
// Edges and phi entries that cross the region's border are copied as they are, and phis outside
// it are not touched. Any order of blocks will do, but reverse postorder lets opts.Fold see most.
func CloneBlocks(blocks []*ir.Block, values *Map, opts Options) []*ir.Block {
	if len(blocks) == 0 {
		return nil
	}
	f := blocks[0].Func()
	values = values.orNew()
	FreshScopes(blocks, values, opts.Suffix)
	mp := localMapper(f, values)
	c := copier{Mapper: &mp, Options: opts, into: f, sameFunction: true}
	return c.copyBlocks(blocks)
}

// copier makes copies that are mapped at once. Operands that lie ahead are set at the end.
type copier struct {
	*Mapper
	Options
	into         *ir.Function
	sameFunction bool
	irreducible  bool // blocks that cannot run may be copied, without the values that they use

	sawAhead     bool // an operand has been met whose copy is still to come
	instrsAhead  []Copy
	recordsAhead [][2]*ir.DebugRecord // original and copy
	records      []*ir.DebugRecord    // copies that wait for the next instruction
	bundled      []*ir.Instr          // copies that have operand bundles
	atoms        table[sourceAtom, uint64]
}

func (c *copier) copyBlocks(blocks []*ir.Block) []*ir.Block {
	copies := make([]*ir.Block, len(blocks))
	for i, b := range blocks {
		copies[i] = c.newBlock(b)
		c.place(copies[i])
	}
	for i, b := range blocks {
		for original := b.First(); original != nil; original = original.Next() {
			c.copyRecords(original)
			if c.values.Lookup(original) == nil {
				c.copyInstr(original, copies[i])
			}
		}
	}
	c.catchUp()
	return copies
}

// newBlock returns an empty block for b: the one that a blockaddress was promised, or a new one.
func (c *copier) newBlock(b *ir.Block) *ir.Block {
	block, _ := c.values.Lookup(b).(*ir.Block)
	if block == nil || block.Func() != c.into || block.Len() > 0 || block.IsErased() {
		block = c.into.AddBlock(suffixed(b.Name(), c.Suffix))
		c.values.Set(b, block)
	}
	return block
}

func (c *copier) place(block *ir.Block) {
	if c.After == nil {
		c.After = c.into.LastBlock()
	}
	block.MoveAfter(c.After)
	c.After = block
}

// isAhead reports whether v is an instruction without an entry in a block that is being copied.
func (c *copier) isAhead(v ir.Value) bool {
	in, ok := v.(*ir.Instr)
	return ok && in.Block() != nil && c.values.Lookup(in.Block()) != nil
}

func (c *copier) operand(v ir.Value) ir.Value {
	if to := c.values.Lookup(v); to != nil {
		return to
	}
	if _, isInstr := v.(*ir.Instr); isInstr && c.irreducible {
		return ir.Poison(v.Type())
	}
	if c.isAhead(v) {
		c.sawAhead = true
		return v
	}
	return c.Value(v)
}

func (c *copier) recordOperand(v ir.Value) ir.Value {
	if to := c.values.Lookup(v); to != nil {
		return to
	}
	if c.isAhead(v) {
		c.sawAhead = true
		return v
	}
	return c.debugOperand(v)
}

func (c *copier) copyRecords(from *ir.Instr) {
	if !from.HasDebugRecords() {
		return
	}
	for original := range from.DebugRecords() {
		c.sawAhead = false
		record := c.into.CloneDebugRecord(original, c.recordOperand)
		if c.sawAhead {
			c.recordsAhead = append(c.recordsAhead, [2]*ir.DebugRecord{original, record})
		}
		if c.sameFunction {
			c.freshAssignID(record.AssignID)
		}
		c.remapRecordDetails(record)
		c.records = append(c.records, record)
	}
}

// newInstr returns a mapped copy that is in no block yet.
func (c *copier) newInstr(original *ir.Instr) *ir.Instr {
	c.sawAhead = false
	in := c.into.CloneInstr(original, c.operand)
	if c.sawAhead {
		c.instrsAhead = append(c.instrsAhead, Copy{original, in})
	}
	if c.sameFunction && in.HasAttachments() {
		c.freshAssignID(in.Metadata("DIAssignID"))
	}
	c.remapDetails(in)
	return in
}

func (c *copier) copyInstr(original *ir.Instr, block *ir.Block) {
	in := c.newInstr(original)
	var folded ir.Value
	if c.Fold != nil && !c.sawAhead && in.Op() != ir.OpPhi && !in.Op().IsTerminator() {
		folded = c.Fold(in)
	}
	switch {
	case folded == nil || folded == ir.Value(in):
		c.keep(original, in, block)
	case in.HasSideEffects():
		c.keep(original, in, block)
		c.values.Set(original, folded)
	default:
		in.Erase()
		c.values.Set(original, folded)
		c.Summary.add(original, in)
	}
}

// keep appends in to the block as the copy of original.
func (c *copier) keep(original, in *ir.Instr, block *ir.Block) {
	block.Append(in.Named(suffixed(original.Name(), c.Suffix)))
	if len(c.records) > 0 && in.Op() != ir.OpPhi {
		for _, record := range c.records {
			in.AddDebugRecord(record)
		}
		c.records = c.records[:0]
	}
	if c.sameFunction {
		c.freshAtom(in)
	}
	if in.NumBundles() > 0 {
		c.bundled = append(c.bundled, in)
	}
	c.values.Set(original, in)
	c.Summary.add(original, in)
}

// catchUp sets the operands that lay ahead. It maps from the originals, as mapping twice would be wrong.
func (c *copier) catchUp() {
	for _, pair := range c.instrsAhead {
		for i, v := range pair.Original.Operands() {
			if _, ok := v.(*ir.Instr); ok {
				pair.Instr.SetOperand(i, c.Value(v))
			}
		}
	}
	for _, pair := range c.recordsAhead {
		for i := range pair[0].NumOperands() {
			pair[1].SetOperand(i, c.debugOperand(pair[0].Operand(i)))
		}
	}
	for _, call := range c.bundled {
		call.SeparateAuthentication()
	}
}
