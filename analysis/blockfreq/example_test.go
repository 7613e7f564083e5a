package blockfreq_test

import (
	"fmt"
	"log"

	"github.com/loopopt/loopopt/analysis/blockfreq"
	"github.com/loopopt/loopopt/ir/text"
)

func ExampleNew() {
	m, err := text.Parse("f.ll", []byte(`
define void @f(i1 %a, i1 %b) {
entry:
  br i1 %a, label %loop, label %done, !prof !{!"branch_weights", i32 1, i32 3}
loop:
  br i1 %b, label %loop, label %done, !prof !{!"branch_weights", i32 9, i32 1}
done:
  ret void
}`), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	runs := blockfreq.New(m.Func("f"))
	for b := range m.Func("f").Blocks() {
		fmt.Printf("%s %.1f\n", b.Name(), runs.Of(b))
	}
	// Output:
	// entry 1.0
	// loop 2.5
	// done 1.0
}
