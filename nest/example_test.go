package nest_test

import (
	"fmt"

	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/internal/sample"
)

func ExampleNest_Survey() {
	n, _ := sample.Nest()
	for l := range nest.Loops(n.Body) {
		for _, ref := range n.Survey().In(l) {
			if ref.Write {
				fmt.Println(l.Name, "moves", n.Printer().Ref(ref), "by", n.Printer().Poly(ref.Cell.Stride(l.Counter)), "bytes")
			}
		}
	}
	// Output:
	// c moves the store to a[r][c] by 4 bytes
	// r moves the store to a[r][c] by 2000 bytes
}
