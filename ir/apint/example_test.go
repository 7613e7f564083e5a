package apint_test

import (
	"fmt"

	"github.com/loopopt/loopopt/ir/apint"
)

func ExampleInt() {
	sum, wrapped := apint.New(8, 200).UAddOverflow(apint.New(8, 100))
	fmt.Println(sum, wrapped)
	fmt.Println(apint.OneBit(128, 100))
	// Output:
	// 44 true
	// 1267650600228229401496703205376
}

func ExampleRange() {
	digits := apint.Between(apint.New(8, 0), apint.New(8, 9))
	sums := digits.Add(digits)
	fmt.Println(sums.UMin(), sums.UMax())
	// Output: 0 18
}
