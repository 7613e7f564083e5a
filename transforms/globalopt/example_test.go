package globalopt_test

import (
	"context"
	"fmt"
	"log"

	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/globalopt"
)

func Example() {
	m, err := text.Parse("example.ll", []byte(`
@weight = internal global i32 3
@total = internal global i32 1

define void @f() {
  %w = load i32, ptr @weight
  store i32 %w, ptr @total
  ret void
}`), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	pipeline, err := passmgr.NewPipeline(nil, globalopt.Pass)
	if err != nil {
		log.Fatal(err)
	}
	if err := pipeline.Run(context.Background(), m, passmgr.Config{}); err != nil {
		log.Fatal(err)
	}
	for v := range m.Variables() {
		fmt.Println(v.Name(), v.IsConstant)
	}
	// Output:
	// weight true
	// total false
}
