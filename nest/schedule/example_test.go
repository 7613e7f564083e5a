package schedule_test

import (
	"fmt"

	"github.com/loopopt/loopopt/nest/schedule"
)

func ExampleParseFile() {
	file, _ := schedule.ParseFile("fast.schedule", "function product\ninterchange i j # columns first\nvectorize j 8\n")
	fmt.Println(file.Nests[0].Function, file.Nests[0].Steps)
	_, err := schedule.ParseFile("fast.schedule", "function product\ntyle i 32\n")
	fmt.Println(err)
	// Output:
	// product [interchange i j vectorize j 8]
	// fast.schedule:2: unknown step "tyle"; did you mean 'tile'?
}
