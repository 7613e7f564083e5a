package ir

import (
	"iter"
	"sync/atomic"
)

// Block is a basic block. Its uses are the edges that lead to it.
type Block struct {
	local
	count        int32
	addressTaken atomic.Bool // other functions may take the address
	erased       bool
	first, last  *Instr
	lastPhi      *Instr // of those that the block starts with
	prev, next   *Block
	trailing     *recordList // debug records that wait for a new last instruction
}

// AddBlock appends an empty block to the function.
func (f *Function) AddBlock(name string) *Block {
	b := &f.memory().blocks.take(1, int(f.blockIDs))[0]
	b.typ, b.fn, b.name, b.id = f.typ.ctx.simple[TypeLabel], f, name, f.blockIDs
	f.blockIDs++
	f.blockCount++
	f.linkBlock(b, f.last, nil)
	return b
}

func (f *Function) joinBlocks(prev, next *Block) {
	if prev != nil {
		prev.next = next
	} else {
		f.first = next
	}
	if next != nil {
		next.prev = prev
	} else {
		f.last = prev
	}
}

func (f *Function) linkBlock(b, prev, next *Block) {
	f.joinBlocks(prev, b)
	f.joinBlocks(b, next)
}

// MoveBefore puts the block ahead of another one of its function.
func (b *Block) MoveBefore(pos *Block) {
	if b != pos {
		b.fn.joinBlocks(b.prev, b.next)
		b.fn.linkBlock(b, pos.prev, pos)
	}
}

// MoveAfter puts the block behind another one of its function.
func (b *Block) MoveAfter(pos *Block) {
	if b != pos {
		b.fn.joinBlocks(b.prev, b.next)
		b.fn.linkBlock(b, pos, pos.next)
	}
}

// Erase deletes the block with its instructions and debug records. Remaining
// uses of its instructions, which must be unreachable, become poison. Edges to
// the block and its entries in phis are the caller's to remove. Its address
// becomes inttoptr (i32 1 to ptr) when written out.
func (b *Block) Erase() {
	if b.erased {
		return
	}
	for in := b.last; in != nil; in = b.last {
		for record := range in.DebugRecords() {
			record.Erase()
		}
		if in.uses != nil {
			in.ReplaceAllUses(Poison(in.typ))
		}
		in.Erase()
	}
	for b.trailing != nil {
		b.trailing.first.Erase()
	}
	b.fn.joinBlocks(b.prev, b.next)
	b.fn.blockCount--
	b.erased, b.prev = true, nil // next stays, for a loop over the blocks that stands here
}

// IsErased reports whether the block has been deleted.
func (b *Block) IsErased() bool { return b.erased }

// Next returns the following block of the function, or nil.
func (b *Block) Next() *Block {
	next := b.next
	for next != nil && next.erased {
		next = next.next
	}
	return next
}

// Prev returns the preceding block of the function, or nil.
func (b *Block) Prev() *Block { return b.prev }

// IsEntry reports whether the block is its function's first.
func (b *Block) IsEntry() bool { return b.fn.first == b }

// HasAddressTaken reports whether a blockaddress of the block was ever made.
func (b *Block) HasAddressTaken() bool { return b.addressTaken.Load() }

// Len returns the number of instructions.
func (b *Block) Len() int { return int(b.count) }

// First returns the first instruction, or nil.
func (b *Block) First() *Instr { return b.first }

// Last returns the last instruction, or nil.
func (b *Block) Last() *Instr { return b.last }

// Terminator returns the instruction that ends the block, or nil while it has none.
func (b *Block) Terminator() *Instr {
	if b.last == nil || !b.last.op.IsTerminator() {
		return nil
	}
	return b.last
}

// FirstNonPhi returns, in constant time, the first instruction that is no phi, or nil.
func (b *Block) FirstNonPhi() *Instr {
	if b.lastPhi != nil {
		return b.lastPhi.next
	}
	return b.first
}

// InsertionPoint returns the first instruction that ordinary code may be put
// ahead of: past the phis and the pad. A catchswitch block has none.
func (b *Block) InsertionPoint() *Instr {
	in := b.FirstNonPhi()
	if in != nil && in.op.IsPad() {
		return in.next
	}
	return in
}

// IsPad reports whether the block is entered by unwinding.
func (b *Block) IsPad() bool {
	in := b.FirstNonPhi()
	return in != nil && in.op.IsPad()
}

// Instrs yields the instructions in order. The loop body may erase or move the
// one that it was given, but not the next; what it adds between the two is skipped.
func (b *Block) Instrs() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for in := b.first; in != nil; {
			next := in.next
			if !yield(in) {
				return
			}
			in = next
		}
	}
}

// Phis yields the block's phis, under the rules of Instrs.
func (b *Block) Phis() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for in := range b.Instrs() {
			if in.op != OpPhi || !yield(in) {
				return
			}
		}
	}
}

// NumSuccs returns the number of edges that leave the block.
func (b *Block) NumSuccs() int {
	if b.last == nil {
		return 0
	}
	return b.last.NumSuccs()
}

// Succ returns the target of edge i.
func (b *Block) Succ(i int) *Block { return b.last.Succ(i) }

// Succs yields the target of each edge that leaves the block.
func (b *Block) Succs() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		if in := b.last; in != nil {
			start, count, stride := in.succRange()
			for i := 0; i < count && yield(in.ops[start+i*stride].val.(*Block)); i++ {
			}
		}
	}
}

// Preds yields the source of each edge that leads to the block, newest first.
// Collect them before changing edges.
func (b *Block) Preds() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for u := b.uses; u != nil; u = u.next {
			if from := u.user.block; from != nil && u.user.op.IsTerminator() && !yield(from) {
				return
			}
		}
	}
}

// NumPreds counts the edges that lead to the block.
func (b *Block) NumPreds() int {
	n := 0
	for range b.Preds() {
		n++
	}
	return n
}

// SinglePred returns the source of the only edge to the block, or nil.
func (b *Block) SinglePred() *Block {
	var only *Block
	for pred := range b.Preds() {
		if only != nil {
			return nil
		}
		only = pred
	}
	return only
}

// UniquePred returns the block that all edges to this one come from, or nil.
func (b *Block) UniquePred() *Block {
	var only *Block
	for pred := range b.Preds() {
		if only != nil && only != pred {
			return nil
		}
		only = pred
	}
	return only
}

// SingleSucc returns the target of the only edge from the block, or nil.
func (b *Block) SingleSucc() *Block {
	if b.NumSuccs() != 1 {
		return nil
	}
	return b.Succ(0)
}
