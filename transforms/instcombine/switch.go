package instcombine

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
)

// dispatch lets a switch look at a value before it is offset or extended.
func (c *combiner) dispatch(in *ir.Instr) ir.Value {
	x, step, _, isOffset := offset(match.OneUse(in.Cond()))
	restore := func(k apint.Int) (apint.Int, bool) { return k.Sub(step), true }
	if !isOffset {
		x = match.Operand(in.Cond(), ir.OpZExt)
		if x == nil || !c.isHandy(x.Type()) {
			return nil
		}
		restore = func(k apint.Int) (apint.Int, bool) { return k.Trunc(widthOf(x)), k.BitLen() <= widthOf(x) }
	}
	cases := make([]apint.Int, in.NumCases())
	for i := range cases {
		k, _ := in.Case(i)
		restored, ok := restore(k.Bits())
		if !ok {
			return nil
		}
		cases[i] = restored
	}
	for i, k := range cases {
		in.SetOperand(2+2*i, like(x, k))
	}
	return c.setOperand(in, 0, x)
}
