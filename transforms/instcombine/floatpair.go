package instcombine

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
)

// isPair reports whether a type is <2 x float>, as which x86-64 passes two floats of a struct.
func isPair(t *ir.Type) bool {
	return t.IsVector() && !t.IsScalable() && t.Len() == 2 && t.Elem().Kind() == ir.TypeFloat
}

// splitPairLoad loads the floats of a pair one by one, if they are only used so.
func (c *combiner) splitPairLoad(in *ir.Instr) ir.Value {
	for u, n := in.FirstUse(), 0; u != nil; u, n = u.Next(), n+1 {
		if user := u.User(); n == maxUses || user.Op() != ir.OpExtractElement || !ir.IsConstant(user.Operand(1)) {
			return nil
		}
	}
	var whole ir.Value = ir.Poison(in.Type())
	for lane := range 2 {
		index := ir.NewInt(c.f.Context().Int(32), int64(lane))
		whole = c.b.Fold(c.b.Plain.InsertElement(whole, c.loadMember(in, lane), index))
	}
	return whole
}

// splitPairStore stores the floats of a pair one by one, if it is put together for that alone.
func (c *combiner) splitPairStore(in *ir.Instr) ir.Value {
	second := ir.AsInstr(match.OneUse(in.Operand(0)), ir.OpInsertElement)
	if second == nil || !match.IsOne(second.Operand(2)) {
		return nil
	}
	first := ir.AsInstr(second.Operand(0), ir.OpInsertElement)
	if first == nil || !ir.IsZero(first.Operand(2)) {
		return nil
	}
	c.storeMember(in, 0, first.Operand(1))
	c.storeMember(in, 1, second.Operand(1))
	return c.erase(in)
}
