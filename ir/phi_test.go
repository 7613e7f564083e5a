package ir_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/loopopt/loopopt/internal/testkit/property"
	"github.com/loopopt/loopopt/ir"
)

func emptyFunction() *ir.Function {
	ctx := ir.NewContext()
	return ir.NewModule(ctx, "").AddFunction("f", ctx.Func(ctx.Void()))
}

func TestIncomingIndexFollowsEdits(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		f := emptyFunction()
		blocks := make([]*ir.Block, 40)
		for i := range blocks {
			blocks[i] = f.AddBlock("")
		}
		anyBlock, zero := rapid.SampledFrom(blocks), ir.NewInt(f.Context().Int(8), 0)
		phi := f.NewInstr(ir.OpPhi, zero.Type())
		blocks[0].Append(phi)
		for range rapid.IntRange(55, 90).Draw(t, "entries") {
			phi.AddIncoming(zero, anyBlock.Draw(t, "from"))
		}
		for step := 0; step < 20 && phi.NumOperands() > 0; step++ {
			b, entry := anyBlock.Draw(t, "block"), rapid.IntRange(0, phi.NumOperands()-1).Draw(t, "entry")
			switch rapid.IntRange(0, 4).Draw(t, "edit") {
			case 0:
				phi.AddIncoming(zero, b)
			case 1:
				phi.RemoveIncoming(entry)
			case 2:
				phi.SetIncomingBlock(entry, b)
			case 3:
				phi.RemoveIncomingIf(func(_ ir.Value, from *ir.Block) bool { return from == b })
			case 4:
				old := phi.IncomingBlock(entry)
				blocks[0].ReplacePhiPred(old, b)
				require.Equal(t, old == b, phi.IncomingIndex(old) >= 0)
			}
			var from []*ir.Block
			for _, b := range phi.Incoming() {
				from = append(from, b)
			}
			for _, b := range blocks {
				require.Equal(t, slices.Index(from, b), phi.IncomingIndex(b))
			}
		}
	})
}

func TestFirstNonPhiFollowsEdits(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		f := emptyFunction()
		b := f.AddBlock("")
		for range 30 {
			all := slices.Collect(b.Instrs())
			at := rapid.IntRange(0, len(all)).Draw(t, "at")
			in := f.NewInstr(rapid.SampledFrom([]ir.Opcode{ir.OpPhi, ir.OpPhi, ir.OpFence}).Draw(t, "op"), f.Context().Void())
			switch {
			case at == len(all):
				b.Append(in)
			case rapid.Bool().Draw(t, "erase"):
				all[at].Erase()
			default:
				in.MoveBefore(all[at])
			}
			want := b.First()
			for want != nil && want.Op() == ir.OpPhi {
				want = want.Next()
			}
			require.True(t, want == b.FirstNonPhi())
		}
	})
}
