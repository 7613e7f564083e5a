package lowering_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/transforms/lowering"
)

func Example() {
	irtest.PrintAfter(lowering.ConstantPass, `
define i64 @f() {
  %buffer = alloca [40 x i8]
  %rest = getelementptr i8, ptr %buffer, i64 8
  %room = call i64 @llvm.objectsize.i64.p0(ptr %rest, i1 false, i1 true, i1 false)
  ret i64 %room
}`)
	// Output:
	// define i64 @f() {
	//   ret i64 32
	// }
}
