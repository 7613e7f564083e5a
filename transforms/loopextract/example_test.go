package loopextract_test

import (
	"context"
	"fmt"
	"log"

	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/loopextract"
)

func Example() {
	m, err := text.Parse("example.ll", []byte(`
declare i1 @step()

define void @f(i1 %skip) {
  br i1 %skip, label %done, label %loop
loop:
  %more = call i1 @step()
  br i1 %more, label %loop, label %done
done:
  ret void
}`), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	pipeline, err := passmgr.NewPipeline(nil, loopextract.Pass)
	if err != nil {
		log.Fatal(err)
	}
	report := func(r passmgr.Remark) { fmt.Println(r.Message()) }
	if err := pipeline.Run(context.Background(), m, passmgr.Config{Remark: report}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// loop extracted into f.loop
}
