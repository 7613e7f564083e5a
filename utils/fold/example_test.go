package fold_test

import (
	"fmt"
	"os"

	"github.com/loopopt/loopopt/internal/testkit/exprtest"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/utils/fold"
)

func ExampleSimplifyWith() {
	f := exprtest.MustParse(`define i32 @f(i32 %x, i32 %y) {
	  %product = mul i32 %x, %y
	  ret i32 %product
	}`)
	product, x := f.Entry().First(), f.Params()[0]
	fmt.Println(fold.Simplify(product))
	fmt.Println(fold.SimplifyWith(product, []ir.Value{x, ir.NewInt(x.Type(), 1)}) == x)
	// Output:
	// <nil>
	// true
}

func ExampleFolder_Blocks() {
	f := exprtest.MustParse(`define i32 @f(i32 %x, i32 %y) {
	  %sum = add i32 %x, %y
	  %back = sub i32 %sum, %y
	  ret i32 %back
	}`)
	fold.Folder{}.Blocks(f.Entry())
	if err := text.PrintFunction(os.Stdout, f); err != nil {
		fmt.Println(err)
	}
	// Output:
	// define i32 @f(i32 %x, i32 %y) {
	//   ret i32 %x
	// }
}
