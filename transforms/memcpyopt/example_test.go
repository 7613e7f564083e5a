package memcpyopt_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/transforms/memcpyopt"
)

func Example() {
	irtest.PrintAfter(memcpyopt.Pass, `
declare void @make(ptr captures(none))

define void @f(ptr dead_on_unwind noalias writable sret([64 x i8]) %out) {
  %tmp = alloca [64 x i8]
  call void @make(ptr %tmp)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %tmp, i64 64, i1 false)
  ret void
}`)
	// Output:
	// define void @f(ptr dead_on_unwind noalias writable sret([64 x i8]) %out) {
	//   call void @make(ptr %out)
	//   ret void
	// }
}
