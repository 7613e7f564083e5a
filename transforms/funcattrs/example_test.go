package funcattrs_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/transforms/funcattrs"
)

func Example() {
	irtest.PrintAfter(funcattrs.Pass, `
define i32 @first(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}`)
	// Output:
	// ; Function Attrs: nofree norecurse nosync nounwind willreturn memory(argmem: read)
	// define i32 @first(ptr readonly captures(none) %p) #0 {
	//   %v = load i32, ptr %p, align 4
	//   ret i32 %v
	// }
}
