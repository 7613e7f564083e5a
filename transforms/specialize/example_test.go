package specialize_test

import (
	"context"
	"fmt"
	"log"

	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/specialize"
)

func Example() {
	m, err := text.Parse("example.ll", []byte(`
declare i32 @inc(i32)

define i32 @apply(ptr %f, i32 %x) {
  %r = call i32 %f(i32 %x)
  ret i32 %r
}

define i32 @main() {
  %r = call i32 @apply(ptr @inc, i32 1)
  ret i32 %r
}`), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	pipeline, err := passmgr.NewPipeline(nil, specialize.Pass)
	if err != nil {
		log.Fatal(err)
	}
	report := func(r passmgr.Remark) { fmt.Println(r.Message()) }
	if err := pipeline.Run(context.Background(), m, passmgr.Config{Remark: report}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// apply specialised as apply.specialized.1 for main (size=3, savings=0, bonus=50)
}
