// Package valuenum finds instructions that do the same to the same operands:
//
//	%a = add i32 %x, %y
//	%b = add nsw i32 %y, %x    ; a twin of %a
//
// It says nothing of whether one may stand for the other: see [ir.Instr.IsPure] and [ir.Instr.WeakenTo].
package valuenum

import (
	"math/bits"
	"reflect"

	"github.com/loopopt/loopopt/ir"
)

// reusableSize is the size up to which a table's memory is kept. Clearing a map costs its greatest size.
const reusableSize = 400

// A Table remembers the latest instruction of each computation. The zero value is empty.
type Table struct {
	latest map[uint64]*ir.Instr // by the hash of the computation
}

// A computation is what tells instructions apart, but for details that are rarely needed.
type computation struct {
	op        ir.Opcode
	predicate ir.Predicate
	index     uint32
	typ       *ir.Type
	operands  [4]ir.Value
}

// hash stands for the computation in a table, at a tenth of its size. Where two agree, a twin is missed.
func (c *computation) hash() uint64 {
	hash := mix(uint64(c.op)<<48|uint64(c.predicate)<<32|uint64(c.index), c.typ)
	for _, v := range c.operands {
		if _, isMetadata := v.(ir.MetadataOperand); v != nil && !isMetadata { // all other values are pointers
			hash = mix(hash, v)
		}
	}
	return hash
}

// mix adds the identity of what a pointer points to to a hash.
func mix(hash uint64, pointer any) uint64 {
	high, low := bits.Mul64(hash, 0x9e3779b97f4a7c15)
	return high ^ low ^ uint64(reflect.ValueOf(pointer).Pointer())
}

// Reset empties the table.
func (t *Table) Reset() {
	if len(t.latest) > reusableSize {
		t.latest = nil
	}
	clear(t.latest)
}

// Twin returns the remembered twin of an instruction, if there is one and serves accepts it. Otherwise it
// remembers the instruction and returns nil. Phis, and instructions of more than four operands, have no twins.
func (t *Table) Twin(in *ir.Instr, serves func(twin *ir.Instr) bool) *ir.Instr {
	key, ok := keyOf(in)
	if !ok {
		return nil
	}
	hash := key.hash()
	twin := t.latest[hash]
	if twin != nil && twin.Block() != nil && isSame(twin, in, key) && serves(twin) {
		return twin
	}
	if t.latest == nil {
		t.latest = map[uint64]*ir.Instr{}
	}
	t.latest[hash] = in
	return nil
}

// isSame also sees to it that the twin has not been edited since it was remembered.
func isSame(twin, in *ir.Instr, key computation) bool {
	now, _ := keyOf(twin)
	return now == key && (isCompare(in) || twin.SameOperation(in))
}

func isCompare(in *ir.Instr) bool { return in.Op() == ir.OpICmp || in.Op() == ir.OpFCmp }

func keyOf(in *ir.Instr) (key computation, ok bool) {
	if in.NumOperands() > len(key.operands) || in.Op() == ir.OpPhi {
		return key, false
	}
	key.op, key.typ = in.Op(), in.Type()
	for i := range in.NumOperands() {
		key.operands[i] = in.Operand(i)
	}
	swaps := ir.ValueID(key.operands[0]) < ir.ValueID(key.operands[1])
	switch {
	case isCompare(in):
		key.predicate = in.Predicate()
		if swaps {
			key.predicate = key.predicate.Swapped()
		}
	case in.Op() == ir.OpGEP:
		key.typ, swaps = in.ElemType(), false
	case len(in.Indices()) > 0:
		key.index, swaps = in.Indices()[0], false
	default:
		swaps = swaps && (in.Op().IsCommutative() || in.HasTrait(ir.Commutative) && in.Attrs().Params() == nil)
	}
	if swaps {
		key.operands[0], key.operands[1] = key.operands[1], key.operands[0]
	}
	return key, true
}
