package text_test

import (
	"fmt"
	"log"
	"os"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
)

func ExamplePrint() {
	ctx := ir.NewContext()
	m := ir.NewModule(ctx, "square")
	f := m.AddFunction("square", ctx.Func(ctx.Int(32), ctx.Int(32)))
	b := ir.AtEnd(f.AddBlock("entry"))
	b.Ret(b.Mul(f.Params()[0], f.Params()[0]))

	if err := text.Print(os.Stdout, m, text.PrintOptions{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// ; ModuleID = 'square'
	// source_filename = "square"
	//
	// define i32 @square(i32 %0) {
	// entry:
	//   %1 = mul i32 %0, %0
	//   ret i32 %1
	// }
}

func ExampleFormatter() {
	m, err := text.Parse("in.ll", []byte("define i8 @f(i8) {\n %2 = add nuw i8 %0, 1\n ret i8 %2\n}"), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	f := m.Func("f")
	show, add := text.NewFormatter(f), f.Entry().First()
	fmt.Println(show.Instr(add))
	fmt.Println(show.TypedValue(add.Operand(0)), "in", show.Value(add.Block()))
	// Output:
	// %2 = add nuw i8 %0, 1
	// i8 %0 in %1
}
