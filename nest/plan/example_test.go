package plan_test

import (
	"fmt"

	"github.com/loopopt/loopopt/nest/internal/sample"
	"github.com/loopopt/loopopt/nest/plan"
	"github.com/loopopt/loopopt/nest/schedule"
)

func ExampleBest() {
	n, _ := sample.Nest()
	p := plan.Best(schedule.New(n), plan.Options{Only: []schedule.Op{schedule.Interchange}})
	fmt.Println(p.Schedule, p.Gain > 2)
	// Output: interchange r c true
}
