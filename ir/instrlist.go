package ir

import "math"

// Block returns the instruction's block, or nil if it is in none.
func (in *Instr) Block() *Block { return in.block }

// Next returns the following instruction of the block, or nil.
func (in *Instr) Next() *Instr { return in.next }

// Prev returns the preceding instruction of the block, or nil.
func (in *Instr) Prev() *Instr { return in.prev }

// Preceding is [Instr.Prev], and goes on to the end of a block's only predecessor. In unreachable code that can lead
// round in a circle.
func (in *Instr) Preceding() *Instr {
	if previous := in.Prev(); previous != nil {
		return previous
	}
	if pred := in.Block().SinglePred(); pred != nil {
		return pred.Last()
	}
	return nil
}

// Before reports, in constant time, whether in precedes another instruction of its block.
func (in *Instr) Before(other *Instr) bool { return in.order < other.order }

// MoveBefore puts the instruction ahead of pos and of pos's debug records. It
// may be new or stand elsewhere in the function; its debug records stay there.
func (in *Instr) MoveBefore(pos *Instr) {
	if in != pos {
		in.unlink()
		pos.block.insert(in, pos)
	}
}

// MoveAfter is like MoveBefore, but puts the instruction behind pos.
func (in *Instr) MoveAfter(pos *Instr) {
	if in != pos {
		in.unlink()
		pos.block.insert(in, pos.next)
	}
}

// Append puts a new instruction, or one from elsewhere in the function, at the block's end.
func (b *Block) Append(in *Instr) {
	in.unlink()
	b.insert(in, nil)
}

// Erase deletes the instruction. Its debug records pass to the next one, and
// records that describe its value lose that value. Replace its uses first: the
// verifier reports any that remain.
func (in *Instr) Erase() {
	in.unlink()
	for i := range in.NumOperands() {
		in.SetOperand(i, nil)
	}
	in.fn.discard(in)
	if in.size = 0; in.op == OpPhi {
		in.extra.incoming, in.extra.index = nil, nil
	}
	if in.HasDebugUsers() {
		in.replaceDebugUses(Poison(in.typ))
	}
}

// ReplaceWith hands the instruction's uses to v and erases it.
func (in *Instr) ReplaceWith(v Value) {
	in.ReplaceAllUses(v)
	in.Erase()
}

func (in *Instr) unlink() {
	b := in.block
	if b == nil {
		return
	}
	if records := in.detachRecords(); records != nil {
		b.prependRecords(records, in.next)
	}
	if b.join(in.prev, in.next); in.next == nil {
		b.copySuccs()
	}
	if in == b.lastPhi {
		b.lastPhi = in.prev
	} else if in.prev == b.lastPhi {
		for next := in.next; next != nil && next.op == OpPhi; next = next.next { // it stood among the phis
			b.lastPhi = next
		}
	}
	b.size--
	in.fn.instrCount--
	in.block, in.prev, in.next = nil, nil, nil
}

// join makes two instructions neighbours; nil stands for an end of the block.
func (b *Block) join(prev, next *Instr) {
	if prev != nil {
		prev.next = next
	} else {
		b.first = next
	}
	if next != nil {
		next.prev = prev
	} else {
		b.last = prev
	}
}

// insert links an unlinked instruction ahead of next, or at the end if next is nil.
func (b *Block) insert(in, next *Instr) {
	if in.fn != b.fn {
		panic("ir: an instruction cannot move to another function; clone it")
	}
	prev := b.last
	if next != nil {
		prev = next.prev
	}
	in.block = b
	b.join(prev, in)
	b.join(in, next)
	b.size++
	b.fn.instrCount++
	in.assignOrder()
	if in.op == OpPhi && prev == b.lastPhi {
		b.lastPhi = in
	} else if in.op != OpPhi && b.lastPhi != nil && in.Before(b.lastPhi) {
		b.lastPhi = prev
	}
	if next != nil {
		return
	}
	b.copySuccs()
	if in.op != OpPhi && b.noted().records != nil {
		b.prependRecords(b.detachRecords(), in)
	}
}

const (
	orderStep  = 1 << 32
	orderStart = 1 << 62
)

// assignOrder numbers a just-linked instruction between its neighbours. Where
// they leave no gap, it spreads out the shortest run whose span exceeds the
// square of its length, for an amortised logarithmic cost.
func (in *Instr) assignOrder() {
	var low uint64
	switch {
	case in.prev != nil:
		low = in.prev.order
	case in.next == nil:
		low = orderStart
	case in.next.order > 2*orderStep:
		low = in.next.order - 2*orderStep
	}
	end, n := in.next, uint64(2)
	for end != nil && end.order-low <= n*n {
		end, n = end.next, n+1
	}
	step := uint64(orderStep)
	if end != nil {
		step = min(step, (end.order-low)/n)
	} else if low > math.MaxUint64-n*orderStep {
		in, low = in.block.first, orderStart
	}
	for ; in != end; in = in.next {
		low += step
		in.order = low
	}
}

// MoveRange moves the instructions from first to last, which lie in one block,
// with their debug records. They go ahead of pos, which is in b, or to b's end
// if pos is nil. It costs the number of instructions moved.
func (b *Block) MoveRange(first, last, pos *Instr) {
	for in, done := first, false; !done; {
		next, records := in.next, in.detachRecords()
		done = in == last
		if in.unlink(); records != nil {
			in.notes.records = records
		}
		b.insert(in, pos)
		in = next
	}
}
