package affine_test

import (
	"fmt"

	"github.com/loopopt/loopopt/nest/affine"
)

// Can a[2*i] and a[2*j + 1] be the same cell? And a[2*i] and a[3*j + 1]?
func ExampleSolve() {
	i, j := affine.Of(affine.Counter(0)), affine.Of(affine.Counter(1))
	for _, stride := range []int64{2, 3} {
		gap := i.Scale(2).Sub(j.Scale(stride).Plus(1))
		fmt.Println(affine.Solve(affine.Zero(gap)) == affine.Yes)
	}
	// Output:
	// false
	// true
}
