package match_test

import (
	"fmt"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
)

func Example() {
	ctx := ir.NewContext()
	f := ir.NewModule(ctx, "m").AddFunction("f", ctx.Func(ctx.Int(64), ctx.Int(32)))
	f.Params()[0].SetName("n")
	b := ir.AtEnd(f.AddBlock("entry"))
	wide := b.Cast(ir.OpZExt, b.Add(ir.NewInt(ctx.Int(32), 7), f.Params()[0]), ctx.Int(64))

	x, c, ok := match.BinaryInt(match.OneUse(match.Operand(wide, ir.OpZExt)), ir.OpAdd)
	fmt.Println(x.(ir.Local).Name(), c, ok)
	_, _, ok = match.BinaryInt(match.Operand(wide, ir.OpSExt), ir.OpAdd)
	fmt.Println(ok)
	// Output:
	// n 7 true
	// false
}
