package hooks_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/transforms/hooks"
)

func Example() {
	irtest.PrintAfter(hooks.Pass, `
declare void @__cyg_profile_func_enter_bare()

define void @f() "instrument-function-entry"="__cyg_profile_func_enter_bare" {
  ret void
}`)
	// Output:
	// define void @f() {
	//   call void @__cyg_profile_func_enter_bare()
	//   ret void
	// }
}
