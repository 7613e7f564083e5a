package simplifycfg

import (
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/debugvalue"
)

// sinkCommon moves the stores that all ways into a block end with into it, as one, and with them what only they use.
// The ways may then be short enough to become selects.
func (s *simplifier) sinkCommon(b *ir.Block) (changed bool) {
	const maxWays = 8
	var few [maxWays]*ir.Instr
	for !s.isHeader(b) {
		ends := few[:0]
		for pred := range b.Preds() {
			last := pred.Last()
			if len(ends) == maxWays || last.Op() != ir.OpBr || last.Prev() == nil || pred == b {
				return changed
			}
			ends = append(ends, last.Prev())
		}
		differing, ok := commonShape(ends, b)
		if !ok {
			break
		}
		sinkInto(b, ends, differing)
		changed = true
	}
	return changed
}

// commonShape reports whether some instructions, one in each predecessor of b, can become one in b that takes one new
// phi at most. It returns the operand that needs it, or -1.
func commonShape(ends []*ir.Instr, b *ir.Block) (differing int, ok bool) {
	if len(ends) < 2 || !isSinkable(ends[0]) {
		return 0, false
	}
	first, differing := ends[0], -1
	for _, in := range ends {
		if !in.SameOperation(first) || !isSinkable(in) || !haveSameUser(in, first, b) {
			return 0, false
		}
		for i, v := range in.Operands() {
			switch {
			case v == first.Operand(i):
			case differing >= 0 && differing != i, !mayVary(in, i), !mayVary(first, i), v.Type() != first.Operand(i).Type():
				return 0, false
			default:
				differing = i
			}
		}
	}
	return differing, true
}

func isSinkable(in *ir.Instr) bool {
	switch op := in.Op(); op {
	case ir.OpLoad, ir.OpStore:
		return in.IsPlainAccess()
	case ir.OpGEP:
		return in.NumOperands() == 2
	default:
		return op.IsBinary() || op.IsCast()
	}
}

// haveSameUser reports whether two results are both unused, or both only go to one phi of a block.
func haveSameUser(x, y *ir.Instr, b *ir.Block) bool {
	if !x.HasUses() || !y.HasUses() {
		return x.HasUses() == y.HasUses()
	}
	phi := x.FirstUse().User()
	return x.HasOneUse() && y.HasOneUse() && phi == y.FirstUse().User() && phi.Op() == ir.OpPhi && phi.Block() == b &&
		phi.IncomingFor(x.Block()) == ir.Value(x)
}

// mayVary reports whether an operand is no worse as a phi. A constant is free in most instructions, and so is the
// offset of an address; and a stack slot that a phi names cannot become a register.
func mayVary(in *ir.Instr, operand int) bool {
	v := in.Operand(operand)
	if v.Type().IsTokenLike() {
		return false
	}
	if in.Op() == ir.OpStore && operand == 0 {
		return !v.Type().IsAggregate()
	}
	if !v.Type().IsPointer() {
		return !ir.IsConstant(v)
	}
	base, offset := valuefacts.ConstantOffset(in.Func().Module().DataLayout(), v)
	param, isParam := base.(*ir.Param)
	isSwiftError := isParam && param.Attrs().Has(ir.AttrSwiftError)
	isSlot := ir.AsInstr(valuefacts.UnderlyingObject(v), ir.OpAlloca) != nil
	return offset == 0 && !isSwiftError && !isSlot && (in.Op() == ir.OpGEP || !ir.IsConstant(v))
}

func sinkInto(b *ir.Block, ends []*ir.Instr, differing int) {
	merged := ends[0]
	var result *ir.Instr
	if merged.HasUses() {
		result = merged.FirstUse().User()
	}
	if differing >= 0 {
		phi := ir.Before(b.First()).Phi(merged.Operand(differing).Type())
		for _, in := range ends {
			phi.AddIncoming(in.Operand(differing), in.Block())
		}
		merged.SetOperand(differing, phi)
	}
	for _, in := range ends {
		debugvalue.Forget(in)
	}
	merged.MoveBefore(b.InsertionPoint())
	if result != nil {
		result.ReplaceWith(merged)
	}
	for _, in := range ends[1:] {
		merged.MergeWith(in)
		in.Erase()
	}
}
