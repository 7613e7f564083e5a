package ir

import "iter"

// notCopied is the numSuccs of a block whose terminator must be asked.
const notCopied = -1

// operandsChanged keeps the successors of the instruction's block right.
func (in *Instr) operandsChanged() {
	if in.op.IsTerminator() && in.block != nil {
		in.block.copySuccs()
	}
}

func (b *Block) copySuccs() {
	b.numSuccs = 0
	last := b.Terminator()
	if last == nil {
		return
	}
	b.numSuccs, b.succs = notCopied, [2]*Block{}
	if last.op == OpCallBr { // its edges take a search
		return
	}
	start, count, stride := last.succRange()
	if start < 0 || count > len(b.succs) {
		return
	}
	for i := range count {
		succ, isKnown := last.Operand(start + i*stride).(*Block)
		if !isKnown {
			return
		}
		b.succs[i] = succ
	}
	b.numSuccs = int8(count)
}

// NumSuccs returns the number of edges that leave the block.
func (b *Block) NumSuccs() int {
	if b.numSuccs == notCopied {
		return b.last.NumSuccs()
	}
	return int(b.numSuccs)
}

// Succ returns the target of edge i.
func (b *Block) Succ(i int) *Block {
	if i < int(b.numSuccs) {
		return b.succs[i]
	}
	return b.last.Succ(i)
}

// Succs yields the target of each edge that leaves the block.
func (b *Block) Succs() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		last := b.last
		for i := range b.NumSuccs() {
			var succ *Block
			if i < int(b.numSuccs) && b.last == last { // the loop body may have split the block
				succ = b.succs[i]
			} else {
				succ = last.Succ(i)
			}
			if !yield(succ) {
				return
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
