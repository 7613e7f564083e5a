package mem2reg_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/transforms/mem2reg"
)

func Example() {
	irtest.PrintAfter(mem2reg.Pass, `
define i32 @f(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %v = load i32, ptr %slot
  ret i32 %v
}`)
	// Output:
	// define i32 @f(i32 %x) {
	//   ret i32 %x
	// }
}

func Example_sroa() {
	irtest.PrintAfter(mem2reg.SROAPass, `
define i64 @f(i64 %x, i64 %y) {
  %pair = alloca { i64, i64 }
  %second = getelementptr i8, ptr %pair, i64 8
  store i64 %x, ptr %pair
  store i64 %y, ptr %second
  %v = load i64, ptr %second
  ret i64 %v
}`)
	// Output:
	// define i64 @f(i64 %x, i64 %y) {
	//   ret i64 %y
	// }
}
