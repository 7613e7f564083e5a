package ir_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/ir"
)

func TestSuccessorsFollowEveryEditOfATerminator(t *testing.T) {
	ctx := ir.NewContext()
	m := ir.NewModule(ctx, "")
	signature := ctx.Func(ctx.Void())
	f, random := m.AddFunction("f", signature), rand.New(rand.NewPCG(1, 2))
	var blocks []*ir.Block
	for range 5 {
		blocks = append(blocks, f.AddBlock(""))
	}
	pick := func() *ir.Block { return blocks[random.IntN(len(blocks))] }
	zero := ir.NewInt(ctx.Int(8), 0)
	for range 20000 {
		b := pick()
		switch last, choice := b.Last(), random.IntN(7); {
		case last == nil:
			b.Append([]*ir.Instr{
				f.NewInstr(ir.OpBr, ctx.Void(), pick()),
				f.NewInstr(ir.OpCondBr, ctx.Void(), ctx.Bool(true), pick(), pick()),
				f.NewInstr(ir.OpSwitch, ctx.Void(), zero, pick()),
				f.NewInstr(ir.OpIndirectBr, ctx.Void(), f, pick(), pick()),
				f.NewInstr(ir.OpCall, ctx.Void(), f),
				f.NewInstr(ir.OpRet, ctx.Void()),
			}[random.IntN(6)])
		case choice == 0:
			last.Erase()
		case choice == 1:
			pick().Append(last)
		case choice == 2:
			b.ReplaceAllUses(pick())
		case last.Op() == ir.OpCall:
			last.MakeInvoke(pick(), pick())
		case last.Op() == ir.OpInvoke && choice == 3:
			last.SetBundles(ir.Bundle{Tag: "deopt", Operands: []ir.Value{zero}})
		case last.Op() == ir.OpSwitch && choice == 3:
			last.AddCase(zero, pick())
		case last.Op() == ir.OpSwitch && choice == 4 && last.NumCases() > 0:
			last.RemoveCase(random.IntN(last.NumCases()))
		case last.Op() == ir.OpIndirectBr && choice == 3:
			last.AddOperand(pick())
		case last.Op() == ir.OpIndirectBr && choice == 4 && last.NumSuccs() > 0:
			last.RemoveOperand(1 + random.IntN(last.NumSuccs()))
		case last.NumSuccs() > 0:
			last.SetSucc(random.IntN(last.NumSuccs()), pick())
		}
		for _, b := range blocks {
			var want []*ir.Block
			for i := 0; b.Last() != nil && i < b.Last().NumSuccs(); i++ {
				want = append(want, b.Last().Succ(i))
				require.Same(t, want[i], b.Succ(i))
			}
			require.True(t, slices.Equal(want, slices.Collect(b.Succs())))
		}
	}
}

func TestOperandsSurviveGrowingAndShrinking(t *testing.T) {
	ctx := ir.NewContext()
	f := ir.NewModule(ctx, "").AddFunction("f", ctx.Func(ctx.Void()))
	number := func(i int) ir.Value { return ir.NewInt(ctx.Int(32), int64(i)) }
	for _, start := range []int{0, 1, 127, 128, 129, 200, 256} {
		var want []ir.Value
		for i := range start {
			want = append(want, number(i))
		}
		in, neighbour := f.NewInstr(ir.OpLandingPad, ctx.Void(), want...), f.NewInstr(ir.OpRet, ctx.Void(), number(-1))
		for i := range 900 {
			if i%300 < 100 && len(want) > 0 {
				in.RemoveOperand(0)
				want = want[1:]
			} else {
				in.AddOperand(number(i))
				want = append(want, number(i))
			}
		}
		require.Equal(t, len(want), in.NumOperands())
		for i, v := range in.Operands() {
			require.True(t, v == want[i] && in.OperandUse(i).Index() == i)
		}
		require.True(t, neighbour.Operand(0) == number(-1))
		require.Panics(t, func() { in.Operand(len(want)) })
	}
}
