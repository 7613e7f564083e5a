package ir

import (
	"iter"
	"math/bits"
	"slices"
	"unsafe"
)

// The operands of an instruction are a slice that is kept in parts, to save a tenth of the instruction's size.

// capacity is a lower bound on the number of slots: below exactCapacity the number, and from there on its logarithm.
type capacity uint8

const exactCapacity = 128

func capacityOf(slots int) capacity {
	if slots < exactCapacity {
		return capacity(slots)
	}
	return capacity(exactCapacity + bits.Len(uint(slots)) - 1)
}

func (c capacity) slots() int {
	if c < exactCapacity {
		return int(c)
	}
	return 1 << (c - exactCapacity)
}

// operands returns the slots that are in use.
func (in *Instr) operands() []Use { return unsafe.Slice(in.slots, in.size) }

// holdOperands gives the instruction memory for its operands.
func (in *Instr) holdOperands(slots []Use) {
	in.slots, in.room = unsafe.SliceData(slots), capacityOf(len(slots))
}

// resize changes the number of operands, within the room that there is.
func (in *Instr) resize(n int) {
	in.size = uint32(n)
	in.operandsChanged()
}

// NumOperands returns the number of operands.
func (in *Instr) NumOperands() int { return int(in.size) }

// Operand returns operand i.
func (in *Instr) Operand(i int) Value { return in.OperandUse(i).val }

// OperandUse returns the slot of operand i.
func (in *Instr) OperandUse(i int) *Use {
	if uint(i) >= uint(in.size) {
		panic("ir: the instruction has no such operand")
	}
	return (*Use)(unsafe.Add(unsafe.Pointer(in.slots), uintptr(i)*unsafe.Sizeof(Use{})))
}

// SetOperand changes operand i.
func (in *Instr) SetOperand(i int, v Value) { in.OperandUse(i).Set(v) }

// Operands yields the operands with their positions.
func (in *Instr) Operands() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		for i := 0; i < in.NumOperands() && yield(i, in.Operand(i)); i++ {
		}
	}
}

// AddOperand appends an operand, such as a landingpad's clause or an
// indirectbr's destination.
func (in *Instr) AddOperand(v Value) {
	n := in.NumOperands()
	if n >= in.room.slots() {
		in.ReserveOperands(max(2, n))
	}
	in.size++
	slot := in.OperandUse(n)
	slot.user = in
	slot.Set(v)
}

// ReserveOperands makes room for n more operands.
func (in *Instr) ReserveOperands(n int) {
	wanted := in.NumOperands() + n
	if n <= 0 || wanted <= in.room.slots() {
		return
	}
	if wanted > exactCapacity {
		wanted = 1 << bits.Len(uint(wanted-1))
	}
	grown := in.fn.memory().uses.take(wanted, 2*int(in.fn.valueCount))
	for i := range in.NumOperands() {
		in.OperandUse(i).moveTo(&grown[i])
	}
	if in.holdOperands(grown); in.op == OpPhi {
		in.extra.incoming = slices.Grow(in.extra.incoming, n)
	}
}

// RemoveOperand takes operand i out, and moves the later ones up. For phis and
// switches see RemoveIncoming and RemoveCase.
func (in *Instr) RemoveOperand(i int) {
	slots := in.operands()
	slots[i].Set(nil)
	for ; i+1 < len(slots); i++ {
		slots[i+1].moveTo(&slots[i])
	}
	in.resize(i)
}

func (in *Instr) swapRemoveOperand(i int) {
	slots, last := in.operands(), in.NumOperands()-1
	if slots[i].Set(nil); i != last {
		slots[last].moveTo(&slots[i])
	}
	in.resize(last)
}

// Index returns the slot's position among its user's operands.
func (u *Use) Index() int {
	return int((uintptr(unsafe.Pointer(u)) - uintptr(unsafe.Pointer(u.user.slots))) / unsafe.Sizeof(*u))
}
