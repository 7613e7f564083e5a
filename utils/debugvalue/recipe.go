package debugvalue

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/dwarf"
	"github.com/loopopt/loopopt/ir/match"
)

// The DWARF encodings of signed and unsigned integers.
const encodingSigned, encodingUnsigned = 0x05, 0x07

// A recipe computes the value of an instruction from its first operand.
type recipe struct {
	steps []uint64
	// others are the further values that the steps need. A step names others[i] as the argument i.
	others []ir.Value
}

func recipeOf(in *ir.Instr) (r recipe, ok bool) {
	if in.Type().IsVector() || in.NumOperands() == 0 || in.Operand(0).Type().IsVector() {
		return r, false
	}
	layout := in.Func().Module().DataLayout()
	switch op := in.Op(); op {
	case ir.OpPhi:
		input := match.OnlyInput(in)
		return r, input != nil && input != ir.Value(in)
	case ir.OpFreeze:
		return r, true
	case ir.OpGEP:
		_, offset, ok := valuefacts.SplitGEP(layout, in, func(index ir.Value, scale int64) {
			r.push(index)
			r.steps = append(r.steps, dwarf.OpConstu, uint64(scale), dwarf.OpMul, dwarf.OpPlus)
		})
		r.steps = append(r.steps, addOffset(offset)...)
		return r, ok
	case ir.OpBitCast, ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpPtrToInt, ir.OpIntToPtr:
		from, to := layout.SizeInBits(in.Operand(0).Type()), layout.SizeInBits(in.Type())
		encoding := uint64(encodingUnsigned)
		if op == ir.OpSExt {
			encoding = encodingSigned
		}
		if from != to {
			r.steps = []uint64{dwarf.OpConvert, from, encoding, dwarf.OpConvert, to, encoding}
		}
		return r, true
	}
	if in.Op() != ir.OpICmp && !in.Op().IsBinary() {
		return r, false
	}
	return arithmetic(in, layout)
}

// A reading is what an operator needs to know of the bits above its operands. A debugger computes with signed
// numbers as wide as an address, and finds anything in the rest of a register.
type reading uint8

const (
	lowBits reading = iota
	signed
	unsigned
)

// An operator is the DWARF for an opcode or a predicate.
type operator struct {
	code    uint64
	reading reading
}

var binaryOperators = map[ir.Opcode]operator{
	ir.OpAdd: {dwarf.OpPlus, lowBits}, ir.OpSub: {dwarf.OpMinus, lowBits}, ir.OpMul: {dwarf.OpMul, lowBits},
	ir.OpAnd: {dwarf.OpAnd, lowBits}, ir.OpOr: {dwarf.OpOr, lowBits}, ir.OpXor: {dwarf.OpXor, lowBits},
	ir.OpShl: {dwarf.OpShl, lowBits}, ir.OpLShr: {dwarf.OpShr, unsigned}, ir.OpAShr: {dwarf.OpShra, signed},
	ir.OpSDiv: {dwarf.OpDiv, signed}, ir.OpURem: {dwarf.OpMod, unsigned},
}

var comparisons = map[ir.Predicate]uint64{
	ir.EQ: dwarf.OpEq, ir.NE: dwarf.OpNe, ir.SLT: dwarf.OpLt, ir.SLE: dwarf.OpLe, ir.SGT: dwarf.OpGt, ir.SGE: dwarf.OpGe,
}

// arithmetic returns the recipe for a compare or a binary operation of integers or pointers.
func arithmetic(in *ir.Instr, layout *ir.DataLayout) (r recipe, ok bool) {
	op, ok := binaryOperators[in.Op()]
	if in.Op() == ir.OpICmp {
		op, ok = operator{comparisons[in.Predicate().Signed()], unsigned}, true
		if in.Predicate().IsSigned() {
			op.reading = signed
		}
	}
	width, word := layout.SizeInBits(in.Operand(0).Type()), uint64(layout.PointerWidth(0))
	if !ok || width > min(word, 64) {
		return r, false
	}
	c, isConstant := ir.IntValue(in.Operand(1))
	switch {
	case isConstant && in.Op() == ir.OpAdd:
		return recipe{steps: addOffset(c.Int64())}, true
	case isConstant && in.Op() == ir.OpSub:
		return recipe{steps: addOffset(-c.Int64())}, true
	}
	adjust := extension(op.reading, word-width)
	isUnsignedOrder := in.Op() == ir.OpICmp && in.Predicate().IsUnsigned()
	if isUnsignedOrder && width == word {
		adjust = []uint64{dwarf.OpConstu, 1 << (word - 1), dwarf.OpXor}
	}
	r.steps = slices.Clone(adjust)
	r.push(in.Operand(1))
	if !isConstant || c.IsNegative() || width == word {
		r.steps = append(r.steps, adjust...)
	}
	r.steps = append(r.steps, op.code)
	return r, true
}

// extension returns the steps that fill the spare bits above a number.
func extension(as reading, spare uint64) []uint64 {
	switch {
	case as == lowBits || spare == 0:
		return nil
	case as == signed:
		return []uint64{dwarf.OpConstu, spare, dwarf.OpShl, dwarf.OpConstu, spare, dwarf.OpShra}
	}
	return []uint64{dwarf.OpConstu, spare, dwarf.OpShl, dwarf.OpConstu, spare, dwarf.OpShr}
}

func (r *recipe) push(v ir.Value) {
	if c, ok := ir.IntValue(v); ok {
		r.steps = append(r.steps, dwarf.OpConstu, uint64(c.Int64()))
		return
	}
	r.steps, r.others = append(r.steps, dwarf.OpArg, uint64(len(r.others))), append(r.others, v)
}

func addOffset(offset int64) []uint64 {
	switch {
	case offset > 0:
		return []uint64{dwarf.OpPlusUconst, uint64(offset)}
	case offset < 0:
		return []uint64{dwarf.OpConstu, uint64(-offset), dwarf.OpMinus}
	}
	return nil
}
