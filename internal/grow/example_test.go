package grow_test

import (
	"fmt"

	"github.com/loopopt/loopopt/internal/grow"
)

func ExampleAppend() {
	full := make([]int, 1<<16)
	longer := grow.Append(full, 7)
	fmt.Println(longer[len(full):], cap(longer) >= 2*cap(full))
	// Output: [7] true
}

func ExampleZeros() {
	fmt.Println(grow.Zeros([]int{1, 2, 3}[:1], 2))
	// Output: [1 0 0]
}
