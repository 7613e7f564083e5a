package schedule_test

import (
	"fmt"

	"github.com/loopopt/loopopt/nest/internal/sample"
	"github.com/loopopt/loopopt/nest/schedule"
)

func ExampleSchedule() {
	n, _ := sample.Nest()
	s := schedule.New(n)
	fmt.Println(s.Interchange("c", "r"))
	fmt.Println(s.Reverse("r"))
	fmt.Print(s.Nest())
	// Output:
	// <nil>
	// cannot reverse r: the store to a[r][c] comes before the load of a[r - 1][c], at distance (r: 1, c: 0)
	// for r = 1 to 399
	//   for c = 0 to 499
	//     a[r][c] = a[r][c] + a[r - 1][c]
}

func ExampleParseFile() {
	file, _ := schedule.ParseFile("fast.schedule", "function product\ninterchange i j # columns first\nvectorize j 8\n")
	fmt.Println(file.Nests[0].Function, file.Nests[0].Steps)
	_, err := schedule.ParseFile("fast.schedule", "function product\ntyle i 32\n")
	fmt.Println(err)
	// Output:
	// product [interchange i j vectorize j 8]
	// fast.schedule:2: unknown step "tyle"; did you mean 'tile'?
}
