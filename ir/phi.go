package ir

import "iter"

// manyEntries is the number of entries from which a phi keeps an index of its blocks.
const manyEntries = 64

// A phiIndex finds the entries of a large phi by their block. Edits keep it right, so reading never writes.
type phiIndex map[*Block]phiEntries

type phiEntries struct{ first, count int32 }

// reindex makes the index anew, if the phi needs one.
func (e *instrExtra) reindex() {
	if len(e.incoming) < manyEntries {
		e.index = nil
		return
	}
	e.index = make(phiIndex, len(e.incoming))
	for i, b := range e.incoming {
		e.index.add(b, i)
	}
}

func (x phiIndex) add(b *Block, at int) {
	entries, known := x[b]
	if !known || int32(at) < entries.first {
		entries.first = int32(at)
	}
	entries.count++
	x[b] = entries
}

// unindex forgets entry i, which still holds its block.
func (e *instrExtra) unindex(i int) {
	b := e.incoming[i]
	entries := e.index[b]
	if entries.count--; entries.count == 0 {
		delete(e.index, b)
		return
	}
	for int(entries.first) == i || e.incoming[entries.first] != b {
		entries.first++
	}
	e.index[b] = entries
}

// IncomingBlock returns the block that a phi's operand i comes from. A phi has
// one entry per edge, so a block may appear several times.
func (in *Instr) IncomingBlock(i int) *Block { return in.extra.incoming[i] }

// SetIncomingBlock changes the block that a phi's operand i comes from.
func (in *Instr) SetIncomingBlock(i int, b *Block) {
	e := in.extra
	if e.index != nil {
		e.unindex(i)
		e.index.add(b, i)
	}
	e.incoming[i] = b
}

// Incoming yields a phi's values with the blocks that they come from.
func (in *Instr) Incoming() iter.Seq2[Value, *Block] {
	return func(yield func(Value, *Block) bool) {
		for i := 0; i < in.NumOperands() && yield(in.Operand(i), in.extra.incoming[i]); i++ {
		}
	}
}

// IncomingIndex returns, in constant time, the position of a phi's first entry for a block, or -1.
func (in *Instr) IncomingIndex(from *Block) int {
	if index := in.extra.index; index != nil {
		if entries, ok := index[from]; ok {
			return int(entries.first)
		}
		return -1
	}
	for i, b := range in.extra.incoming {
		if b == from {
			return i
		}
	}
	return -1
}

// IncomingFor returns the value that a phi takes from a block, or nil.
func (in *Instr) IncomingFor(from *Block) Value {
	if i := in.IncomingIndex(from); i >= 0 {
		return in.Operand(i)
	}
	return nil
}

// AddIncoming appends an entry to a phi.
func (in *Instr) AddIncoming(v Value, from *Block) {
	in.AddOperand(v)
	e := in.extra
	e.incoming = append(e.incoming, from)
	if e.index != nil {
		e.index.add(from, len(e.incoming)-1)
	} else if len(e.incoming) >= manyEntries {
		e.reindex()
	}
}

// RemoveIncoming deletes a phi's entry i in constant time: the last entry takes its place.
func (in *Instr) RemoveIncoming(i int) {
	in.swapRemoveOperand(i)
	e, last := in.extra, in.NumOperands()
	in.SetIncomingBlock(i, e.incoming[last])
	if e.index != nil {
		e.unindex(last)
	}
	e.incoming = e.incoming[:last]
}

// RemoveIncomingIf deletes the entries of a phi that drop selects, and keeps the others in order.
func (in *Instr) RemoveIncomingIf(drop func(Value, *Block) bool) {
	blocks, kept := in.extra.incoming, 0
	for i, b := range blocks {
		if drop(in.Operand(i), b) {
			in.SetOperand(i, nil)
			continue
		}
		if kept != i {
			in.OperandUse(i).moveTo(in.OperandUse(kept))
			blocks[kept] = b
		}
		kept++
	}
	if kept < len(blocks) {
		in.resize(kept)
		in.extra.incoming = blocks[:kept]
		in.extra.reindex()
	}
}

// ReplacePhiPred makes the block's phis take from with what they took from old.
func (b *Block) ReplacePhiPred(old, with *Block) {
	if old == with {
		return
	}
	for phi := range b.Phis() {
		for i := phi.IncomingIndex(old); i >= 0; i = phi.IncomingIndex(old) {
			phi.SetIncomingBlock(i, with)
		}
	}
}
