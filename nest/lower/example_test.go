package lower_test

import (
	"fmt"

	"github.com/loopopt/loopopt/ir/verify"
	"github.com/loopopt/loopopt/nest/internal/sample"
	"github.com/loopopt/loopopt/nest/lower"
	"github.com/loopopt/loopopt/nest/schedule"
)

func ExampleNest() {
	n, edit := sample.Nest()
	s := schedule.New(n)
	if err := s.Vectorize("c", 4); err == nil {
		fmt.Println(lower.Nest(s.Finished(), edit).VectorBits, verify.Function(n.Func))
	}
	// Output: 128 <nil>
}
