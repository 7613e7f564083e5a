package expand_test

import (
	"fmt"
	"log"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/utils/expand"
)

// The number of times that a loop repeats, here to - from - 1, is computed ahead of it.
func ExampleExpander_Expand() {
	m, err := text.Parse("count.ll", []byte(`
define void @f(i32 %from, i32 %to) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %from, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %to
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	dom := domtree.New(m.Func("f"))
	loops := loopinfo.New(dom)
	info, l := scev.New(dom, loops), loops.TopLevel()[0]

	expand.New(info).Expand(info.BackedgeCount(l).Exact, l.Preheader().Terminator())
	for in := range l.Preheader().Instrs() {
		fmt.Println(in.Op())
	}
	// Output:
	// add
	// sub
	// br
}
