package partial_test

import (
	"context"
	"fmt"
	"log"

	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/partial"
)

func Example() {
	m, err := text.Parse("example.ll", []byte(`
declare void @write()

define void @log(i1 %on) {
  br i1 %on, label %slow, label %done
slow:
  call void @write()
  call void @write()
  br label %done
done:
  ret void
}

define void @f(i1 %on) {
  call void @log(i1 %on)
  ret void
}`), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	pipeline, err := passmgr.NewPipeline(nil, partial.Pass)
	if err != nil {
		log.Fatal(err)
	}
	report := func(r passmgr.Remark) { fmt.Println(r.Message()) }
	if err := pipeline.Run(context.Background(), m, passmgr.Config{Remark: report}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// log can be partially inlined into f with cost=0 (threshold=225)
	// log partially inlined into f
}
