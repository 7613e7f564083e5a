package raise_test

import (
	"fmt"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/nest/internal/sample"
	"github.com/loopopt/loopopt/nest/raise"
)

func ExampleFunction_Nest() {
	dom := domtree.New(sample.Function())
	loops := loopinfo.New(dom)
	outermost := loops.TopLevel()[0]
	n, err := raise.In(dom, loops).Nest(outermost, outermost)
	if err == nil {
		fmt.Print(n)
	}
	// Output:
	// for c = 0 to 499
	//   for r = 1 to 399
	//     a[r][c] = a[r][c] + a[r - 1][c]
}
