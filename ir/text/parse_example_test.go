package text_test

import (
	"fmt"

	"github.com/loopopt/loopopt/ir/text"
)

func ExampleParse() {
	const src = `
define i32 @twice(i32* %p) {
  %x = load i32, i32* %p
  %y = shl i32 %x, 1
  ret i32 %y
}`
	m, err := text.Parse("twice.ll", []byte(src), text.ParseOptions{})
	if err != nil {
		fmt.Println(err)
		return
	}
	for in := range m.Func("twice").Instrs() {
		fmt.Println(in.Op(), in.Operand(0).Type())
	}
	// Output:
	// load ptr
	// shl i32
	// ret i32
}

func ExampleParse_error() {
	_, err := text.Parse("in.ll", []byte("@p = global ptr @missing"), text.ParseOptions{})
	fmt.Println(err)
	// Output:
	// in.ll:1:17: error: use of undefined value '@missing'
	// @p = global ptr @missing
	//                 ^
}
