package fold

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
)

func (s *simplifier) cast(op ir.Opcode, x ir.Value) ir.Value {
	to := s.in.Type()
	if x.Type() == to {
		return x
	}
	inner, ok := x.(*ir.Instr)
	if !ok || !inner.Op().IsCast() || inner.Operand(0).Type() != to {
		return nil
	}
	source, undoes := inner.Operand(0), false
	switch before := inner.Op(); op {
	case ir.OpTrunc:
		undoes = before == ir.OpZExt || before == ir.OpSExt
	case ir.OpZExt:
		undoes = before == ir.OpTrunc && (inner.Has(ir.NUW) || s.facts.Range(source).UMax().BitLen() <= x.Type().Scalar().Width())
	case ir.OpSExt:
		undoes = before == ir.OpTrunc && inner.Has(ir.NSW)
	case ir.OpFPTrunc:
		undoes = before == ir.OpFPExt
	case ir.OpBitCast:
		undoes = before == ir.OpBitCast
	case ir.OpPtrToInt:
		space := x.Type().AddrSpace()
		undoes = before == ir.OpIntToPtr && to.Scalar().Width() <= s.layout().PointerWidth(space) && !s.layout().IsNonIntegral(space)
	}
	if undoes {
		return source
	}
	return nil
}

func (s *simplifier) address(ops []ir.Value) ir.Value {
	base, moves := ops[0], false
	for i, v := range ops {
		if match.IsPoison(v) {
			return ir.Poison(s.in.Type())
		}
		moves = moves || i > 0 && !ir.IsZero(v)
	}
	if base.Type() != s.in.Type() {
		return nil
	}
	if !moves {
		return base
	}
	// Steps of the same size that cancel out.
	inner := ir.AsInstr(base, ir.OpGEP)
	if inner != nil && len(ops) == 2 && inner.NumOperands() == 2 && inner.ElemType() == s.in.ElemType() {
		a, okA := ir.IntValue(inner.Operand(1))
		b, okB := ir.IntValue(ops[1])
		cancel := okA && okB && a.IsInt64() && b.IsInt64() && a.Int64() == -b.Int64()
		if cancel && inner.Operand(0).Type() == base.Type() {
			return inner.Operand(0)
		}
	}
	return nil
}
