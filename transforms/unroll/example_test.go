package unroll_test

import (
	"context"
	"fmt"
	"log"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/passmgr/looppass"
	"github.com/loopopt/loopopt/transforms/unroll"
)

const countingLoop = `
declare void @use(i64)

define void @f(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @use(i64 %i)
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`

// A pass of your own decides which loops to unroll, and how.
func ExampleLoop() {
	byFour := looppass.Pass{
		Name: "unroll-by-four",
		Doc:  "unroll innermost loops by four",
		Run: func(c *looppass.Context, l *loopinfo.Loop) (passmgr.Preserved, error) {
			if !l.IsInnermost() {
				return passmgr.Unchanged(), nil
			}
			site := l.Site()
			result, err := unroll.Loop(c.Dom, l, unroll.Options{Count: 4, Remainder: unroll.Epilog})
			if err != nil {
				c.Missed(site, "Refused", "not unrolled: {Reason}", err)
				return passmgr.Unchanged(), nil
			}
			c.Passed(site, "Unrolled", "made {Count} copies; remainder loop: {Remainder}", result.Count, result.Remainder != nil)
			return passmgr.Changed(), nil
		},
	}

	m, err := text.Parse("count.ll", []byte(countingLoop), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	pipeline, err := passmgr.NewPipeline(nil, byFour)
	if err != nil {
		log.Fatal(err)
	}
	config := passmgr.Config{VerifyEach: true, Remark: func(r passmgr.Remark) { fmt.Println(r.Message()) }}
	if err := pipeline.Run(context.Background(), m, config); err != nil {
		log.Fatal(err)
	}
	// Output: made 4 copies; remainder loop: true
}

func ExamplePeel() {
	m, err := text.Parse("count.ll", []byte(countingLoop), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	f := m.Func("f")
	dom := domtree.New(f)
	if _, err := unroll.Peel(dom, loopinfo.New(dom).TopLevel()[0], 2); err != nil {
		log.Fatal(err)
	}
	for b := range f.Blocks() {
		fmt.Println(b.Name())
	}
	// Output:
	// entry
	// loop.peel1
	// entry.peel.newph
	// loop
	// exit.loopexit
	// exit
}
