package depend_test

import (
	"fmt"

	"github.com/loopopt/loopopt/nest/depend"
	"github.com/loopopt/loopopt/nest/internal/sample"
)

func ExampleInfo_Carried() {
	n, _ := sample.Nest()
	d := depend.New(n)
	fmt.Println(d.Carried(n.Loop("c")))
	fmt.Println(d.Carried(n.Loop("r")))
	// Output:
	// []
	// [the store to a[r][c] comes before the load of a[r - 1][c], at distance (c: 0, r: 1)]
}
