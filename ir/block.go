package ir

import (
	"iter"
	"sync/atomic"
)

// Block is a basic block. Its uses are the edges that lead to it.
type Block struct {
	local
	addressTaken atomic.Bool // other functions may take the address
	erased       bool
	// A copy of the successors spares searches of the CFG two misses of the cache for each block.
	numSuccs    int8 // or notCopied
	succs       [2]*Block
	next, prev  *Block
	first, last *Instr
	lastPhi     *Instr // of those that the block starts with
}

// AddBlock appends an empty block to the function.
func (f *Function) AddBlock(name string) *Block {
	b := &f.memory().blocks.take(1, int(f.blockIDs))[0]
	b.typ, b.fn, b.id = f.typ.ctx.simple[TypeLabel], f, f.blockIDs
	b.SetName(name)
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
	for b.noted().records != nil {
		b.notes.records.first.Erase()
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
func (b *Block) Len() int { return int(b.size) }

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
