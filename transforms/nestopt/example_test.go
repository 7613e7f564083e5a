package nestopt_test

import (
	"context"
	"fmt"
	"log"

	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/nest/schedule"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/nestopt"
)

const shift = `define void @shift(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %to = getelementptr inbounds i32, ptr %from, i64 4
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}`

// A pass that takes the widest vectors that are legal.
func ExamplePass() {
	widest := nestopt.Pass{Name: "widest", Run: func(_ *passmgr.Context, s *schedule.Schedule) error {
		for lanes := 8; lanes > 1; lanes /= 2 {
			err := s.Vectorize(s.Bands()[0][0], lanes)
			if err == nil {
				break
			}
			fmt.Println(err)
		}
		fmt.Print(s.Nest())
		return nil
	}}
	passes, err := passmgr.NewRegistry(passmgr.Plugin{Name: "example", Passes: []passmgr.Pass{widest}})
	if err != nil {
		log.Fatal(err)
	}
	pipeline, err := passes.Parse("widest", nil)
	if err != nil {
		log.Fatal(err)
	}
	m, err := text.Parse("shift.ll", []byte(shift), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	if err := pipeline.Run(context.Background(), m, passmgr.Config{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// cannot vectorize i 8: the store to a[i + 4] comes before the load of a[i], at distance (i: 4)
	// for i = 0 to n - 1, vectorize 4
	//   a[i + 4] = a[i]
}
