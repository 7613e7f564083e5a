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

func ExampleEachPart() {
	ctx := ir.NewContext()
	f := ir.NewModule(ctx, "m").AddFunction("f", ctx.Func(ctx.Void(), ctx.Int(1), ctx.Int(1)))
	empty, full := f.Params()[0], f.Params()[1]
	empty.SetName("empty")
	full.SetName("full")
	either := ir.AtEnd(f.AddBlock("entry")).Binary(ir.OpOr, empty, full).Named("either")

	match.EachPart(either, false, func(part ir.Value, holds bool) { fmt.Println(part.(ir.Local).Name(), holds) })
	// Output:
	// either false
	// empty false
	// full false
}
