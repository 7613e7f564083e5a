package fold

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/constfold"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
)

// maxInserts is the longest chain of insertions that is searched for a member.
const maxInserts = 32

func (s *simplifier) extractValue(aggregate ir.Value) ir.Value {
	path := s.in.Indices()
	for range maxInserts {
		insert := ir.AsInstr(aggregate, ir.OpInsertValue)
		if insert == nil {
			break
		}
		switch at := insert.Indices(); {
		case slices.Equal(at, path):
			return insert.Operand(1)
		case slices.Equal(at[:min(len(at), len(path))], path[:min(len(at), len(path))]):
			return nil
		}
		aggregate = insert.Operand(0)
	}
	if call := ir.AsInstr(aggregate, ir.OpCall); call != nil {
		return s.checkedArithmetic(call, path[0] == 1)
	}
	if c := constfold.Instr(s.in, []ir.Value{aggregate}); c != nil {
		return c
	}
	return nil
}

// checkedArithmetic simplifies the result, or the overflow bit, of arithmetic that reports overflow.
func (s *simplifier) checkedArithmetic(call *ir.Instr, overflowBit bool) ir.Value {
	traits := call.Traits()
	if !traits.Has(ir.Checked) {
		return nil
	}
	neutral := ir.IsZero
	if traits.Op() == ir.OpMul {
		neutral = match.IsOne
	}
	isSignedBit := traits.Has(ir.Signed) && call.Operand(0).Type().Scalar().IsBool() // whose 1 is -1
	x, y := call.Operand(0), call.Operand(1)
	switch {
	case isSignedBit:
	case neutral(y) && overflowBit:
		return s.boolean(false)
	case neutral(y):
		return x
	case overflowBit && !traits.Has(ir.Signed) && traits.Op() != ir.OpSub:
		if valuefacts.NoWrapFlags(traits.Op(), s.facts.Range(x), s.facts.Range(y))&ir.NUW != 0 {
			return s.boolean(false)
		}
	}
	return nil
}

func (s *simplifier) insertValue(aggregate, member ir.Value) ir.Value {
	if match.IsPoison(member) {
		return aggregate
	}
	extract := ir.AsInstr(member, ir.OpExtractValue)
	if extract == nil || !slices.Equal(extract.Indices(), s.in.Indices()) {
		return nil
	}
	if whole := extract.Operand(0); whole == aggregate || match.IsPoison(aggregate) && whole.Type() == aggregate.Type() {
		return whole
	}
	return nil
}

func extractElement(vector, index ir.Value) ir.Value {
	lane, constant := ir.IntValue(index)
	for range maxInserts {
		insert := ir.AsInstr(vector, ir.OpInsertElement)
		if insert == nil {
			break
		} else if insert.Operand(2) == index {
			return insert.Operand(1)
		}
		if at, ok := ir.IntValue(insert.Operand(2)); !ok || !constant || at.Uint64() == lane.Uint64() {
			return nil
		}
		vector = insert.Operand(0)
	}
	if c, ok := vector.(*ir.Const); ok && constant && lane.IsUint64() && c.Elem(lane.Uint64()) != nil {
		return c.Elem(lane.Uint64())
	}
	if splat := ir.AsInstr(vector, ir.OpShuffleVector); splat != nil && ir.IsZero(splat.Operand(2)) {
		if insert := ir.AsInstr(splat.Operand(0), ir.OpInsertElement); insert != nil && ir.IsZero(insert.Operand(2)) {
			return insert.Operand(1)
		}
	}
	return nil
}

func insertElement(vector, member, index ir.Value) ir.Value {
	extract := ir.AsInstr(member, ir.OpExtractElement)
	if match.IsPoison(member) || extract != nil && extract.Operand(0) == vector && extract.Operand(1) == index {
		return vector
	}
	return nil
}

// shuffle recognises a mask that leaves the first vector as it is.
func (s *simplifier) shuffle(vector, mask ir.Value) ir.Value {
	lanes, ok := mask.(*ir.Const)
	if !ok || vector.Type() != s.in.Type() || vector.Type().IsScalable() {
		return nil
	}
	for i := range vector.Type().Len() {
		if from, ok := ir.IntValue(lanes.Elem(i)); ok && from.Uint64() != i {
			return nil
		}
	}
	return vector
}
