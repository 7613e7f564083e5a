// Package match takes values apart by their shape.
//
// Each function tests one shape and returns its parts. All accept nil and find nothing in it, so a
// pattern is a nest of calls, read from the inside out, and allocates nothing:
//
//	x, c, ok := match.BinaryInt(match.OneUse(match.Operand(v, ir.OpZExt)), ir.OpAdd) // zext (x + c)
//
// An integer constant may be a scalar or a splat, so that one rule serves scalars and vectors.
// Operations are instructions, never constant expressions.
package match

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// OneUse returns v if it is an instruction that exactly one operand holds, and nil otherwise.
func OneUse(v ir.Value) ir.Value {
	if in, ok := v.(*ir.Instr); ok && in.HasOneUse() {
		return v
	}
	return nil
}

// Flagged returns v if it is an instruction with all the flags, and nil otherwise.
func Flagged(v ir.Value, flags ir.Flags) ir.Value {
	if in, ok := v.(*ir.Instr); ok && in.Has(flags) {
		return v
	}
	return nil
}

// Flags returns the flags of an instruction, and none for any other value.
func Flags(v ir.Value) ir.Flags {
	if in, ok := v.(*ir.Instr); ok {
		return in.Flags()
	}
	return 0
}

// Operand returns the first operand of an instruction with the opcode, such as what a cast converts, or nil.
func Operand(v ir.Value, op ir.Opcode) ir.Value {
	if in := ir.AsInstr(v, op); in != nil {
		return in.Operand(0)
	}
	return nil
}

// Extension matches zext x and sext x. For anything else it returns OpInvalid and nil.
func Extension(v ir.Value) (op ir.Opcode, x ir.Value) {
	if in, ok := v.(*ir.Instr); ok && (in.Op() == ir.OpZExt || in.Op() == ir.OpSExt) {
		return in.Op(), in.Operand(0)
	}
	return ir.OpInvalid, nil
}

// Binary matches "x op y".
func Binary(v ir.Value, op ir.Opcode) (x, y ir.Value, ok bool) {
	if in := ir.AsInstr(v, op); in != nil {
		return in.Operand(0), in.Operand(1), true
	}
	return nil, nil, false
}

// BinaryInt matches "x op c" with an integer constant c, and "c op x" where that is the same.
func BinaryInt(v ir.Value, op ir.Opcode) (x ir.Value, c apint.Int, ok bool) {
	in := ir.AsInstr(v, op)
	if in == nil {
		return nil, c, false
	}
	c, ok = Int(in.Operand(1))
	if ok {
		return in.Operand(0), c, true
	}
	c, ok = Int(in.Operand(0))
	if ok && op.IsCommutative() {
		return in.Operand(1), c, true
	}
	return nil, apint.Int{}, false
}

// Other returns x if v is "x op y" with the given y, or "y op x" where that is the same, and nil otherwise.
func Other(v ir.Value, op ir.Opcode, y ir.Value) ir.Value {
	switch in := ir.AsInstr(v, op); {
	case in == nil:
	case in.Operand(1) == y:
		return in.Operand(0)
	case in.Operand(0) == y && op.IsCommutative():
		return in.Operand(1)
	}
	return nil
}

// Sum matches "x + y", written as add or as or disjoint, and returns which of NUW and NSW hold for it.
func Sum(v ir.Value) (x, y ir.Value, flags ir.Flags, ok bool) {
	switch in, isInstr := v.(*ir.Instr); {
	case !isInstr:
	case in.Op() == ir.OpAdd:
		return in.Operand(0), in.Operand(1), in.Flags(), true
	case in.Op() == ir.OpOr && in.Has(ir.Disjoint):
		return in.Operand(0), in.Operand(1), ir.NUW | ir.NSW, true
	}
	return nil, nil, 0, false
}

// Not returns x if v is the xor of x with all ones, and nil otherwise.
func Not(v ir.Value) ir.Value {
	if x, c, ok := BinaryInt(v, ir.OpXor); ok && c.IsAllOnes() {
		return x
	}
	return nil
}

// Neg returns x if v is "0 - x", and nil otherwise.
func Neg(v ir.Value) ir.Value {
	if zero, x, ok := Binary(v, ir.OpSub); ok && ir.IsZero(zero) {
		return x
	}
	return nil
}

// ICmp matches "icmp p x, y". A constant comes second, wherever it is written.
func ICmp(v ir.Value) (p ir.Predicate, x, y ir.Value, ok bool) {
	in := ir.AsInstr(v, ir.OpICmp)
	if in == nil {
		return 0, nil, nil, false
	}
	p, x, y = in.Predicate(), in.Operand(0), in.Operand(1)
	if ir.IsConstant(x) && !ir.IsConstant(y) {
		return p.Swapped(), y, x, true
	}
	return p, x, y, true
}

// ICmpInt matches "icmp p x, c" with an integer constant c on either side.
func ICmpInt(v ir.Value) (p ir.Predicate, x ir.Value, c apint.Int, ok bool) {
	p, x, y, _ := ICmp(v)
	c, ok = Int(y)
	if ok {
		return p, x, c, true
	}
	return 0, nil, c, false
}

// Select matches "select cond, ifTrue, ifFalse".
func Select(v ir.Value) (cond, ifTrue, ifFalse ir.Value, ok bool) {
	if in := ir.AsInstr(v, ir.OpSelect); in != nil {
		return in.Operand(0), in.Operand(1), in.Operand(2), true
	}
	return nil, nil, nil, false
}

// Logical matches a conjunction or disjunction of two i1 values, written as and, or or select. It returns
// OpAnd or OpOr, and OpInvalid for anything else. In a select, y may be poison where x decides the result.
func Logical(v ir.Value) (op ir.Opcode, x, y ir.Value) {
	switch in, ok := v.(*ir.Instr); {
	case !ok || !in.Type().IsBool():
	case in.Op() == ir.OpAnd || in.Op() == ir.OpOr:
		return in.Op(), in.Operand(0), in.Operand(1)
	case in.Op() != ir.OpSelect:
	case ir.IsZero(in.Operand(2)):
		return ir.OpAnd, in.Operand(0), in.Operand(1)
	case IsOne(in.Operand(1)):
		return ir.OpOr, in.Operand(0), in.Operand(2)
	}
	return ir.OpInvalid, nil, nil
}

// EachPart calls visit with a condition and its value, and then with each part whose value follows from that: what
// it negates, both sides of a conjunction that holds, and both of a disjunction that does not. It goes four levels deep.
func EachPart(cond ir.Value, holds bool, visit func(part ir.Value, holds bool)) {
	const levels = 4
	eachPart(cond, holds, levels, visit)
}

func eachPart(cond ir.Value, holds bool, levels int, visit func(ir.Value, bool)) {
	visit(cond, holds)
	if levels == 0 {
		return
	}
	if x := Not(cond); x != nil {
		eachPart(x, !holds, levels-1, visit)
	} else if op, x, y := Logical(cond); op != ir.OpInvalid && holds == (op == ir.OpAnd) {
		eachPart(x, holds, levels-1, visit)
		eachPart(y, holds, levels-1, visit)
	}
}

// OnlyInput returns the value that a phi takes on all its edges, as one does that closes a loop, and nil otherwise.
func OnlyInput(v ir.Value) ir.Value {
	phi := ir.AsInstr(v, ir.OpPhi)
	if phi == nil || phi.NumOperands() == 0 {
		return nil
	}
	for _, input := range phi.Operands() {
		if input != phi.Operand(0) {
			return nil
		}
	}
	return phi.Operand(0)
}
