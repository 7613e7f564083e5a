package globaldce_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/transforms/globaldce"
)

func Example() {
	irtest.PrintAfter(globaldce.Pass, `
define internal void @unused() {
  call void @unused()
  ret void
}

define void @main() {
  ret void
}`)
	// Output:
	// define void @main() {
	//   ret void
	// }
}
