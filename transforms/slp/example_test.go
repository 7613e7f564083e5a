package slp_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/transforms/slp"
)

func Example() {
	irtest.PrintAfter(slp.Pass, `
target triple = "x86_64-unknown-linux-gnu"

define void @f(ptr %p) {
  %q = getelementptr double, ptr %p, i64 1
  %x = load double, ptr %p
  %y = load double, ptr %q
  %a = fmul double %x, 2.0
  %b = fmul double %y, 3.0
  store double %a, ptr %p
  store double %b, ptr %q
  ret void
}`)
	// Output:
	// define void @f(ptr %p) {
	//   %1 = load <2 x double>, ptr %p, align 8
	//   %2 = fmul <2 x double> %1, <double 2.000000e+00, double 3.000000e+00>
	//   store <2 x double> %2, ptr %p, align 8
	//   ret void
	// }
}
