package licm_test

import (
	"context"
	"fmt"
	"log"

	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/licm"
)

func Example() {
	m, err := text.Parse("sum.ll", []byte(`
@sum = global i32 0

define void @add(i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %k = mul i32 %a, %b
  %old = load i32, ptr @sum
  %new = add i32 %old, %k
  store i32 %new, ptr @sum
  %more = icmp ult i32 %new, 1000
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	pipeline, err := passmgr.NewPipeline(nil, licm.Pass)
	if err != nil {
		log.Fatal(err)
	}
	if err := pipeline.Run(context.Background(), m, passmgr.Config{}); err != nil {
		log.Fatal(err)
	}
	for b := range m.Func("add").Blocks() {
		fmt.Print(b.Name(), ":")
		for in := range b.Instrs() {
			fmt.Print(" ", in.Op())
		}
		fmt.Println()
	}
	// Output:
	// entry: mul load br
	// loop: phi add icmp br
	// exit: phi store ret
}
