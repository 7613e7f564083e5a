package nest_test

import (
	"fmt"
	"log"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/ir/verify"
	"github.com/loopopt/loopopt/nest/depend"
	"github.com/loopopt/loopopt/nest/lower"
	"github.com/loopopt/loopopt/nest/plan"
	"github.com/loopopt/loopopt/nest/raise"
	"github.com/loopopt/loopopt/nest/schedule"
	"github.com/loopopt/loopopt/utils/cfgedit"
)

const source = `target triple = "x86_64-unknown-linux-gnu"

define void @running_sums(ptr %a) {
entry:
  br label %columns
columns:
  %c = phi i64 [ 0, %entry ], [ %c.next, %column.done ]
  br label %rows
rows:
  %r = phi i64 [ 1, %columns ], [ %r.next, %rows ]
  %here = getelementptr inbounds [500 x float], ptr %a, i64 %r, i64 %c
  %above = getelementptr inbounds [500 x float], ptr %here, i64 -1
  %x = load float, ptr %here
  %y = load float, ptr %above
  %sum = fadd float %x, %y
  store float %sum, ptr %here
  %r.next = add nsw i64 %r, 1
  %r.more = icmp slt i64 %r.next, 400
  br i1 %r.more, label %rows, label %column.done
column.done:
  %c.next = add nsw i64 %c, 1
  %c.more = icmp slt i64 %c.next, 500
  br i1 %c.more, label %columns, label %done
done:
  ret void
}`

// A nest's way through the packages: it is raised, asked about, scheduled by hand and by the planner, and lowered.
func Example() {
	m, err := text.Parse("sums.ll", []byte(source), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	f := m.Func("running_sums")
	dom := domtree.New(f)
	loops := loopinfo.New(dom)
	n, err := raise.In(dom, loops).Nest(loops.TopLevel()[0], loops.TopLevel()[0])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(n)
	fmt.Println(depend.New(n).Carried(n.Loop("r"))[0])

	s := schedule.New(n)
	fmt.Println(s.Interchange("c", "r"))
	fmt.Println(s.Reverse("r") != nil)
	planned := plan.Best(s, plan.Options{Only: []schedule.Op{schedule.Vectorize}, Loop: "c", Interleave: 1, Forced: true})
	fmt.Println(planned.Schedule)

	outcome := lower.Nest(planned.Schedule.Finished(), cfgedit.Editor{Dom: dom, Loops: loops})
	fmt.Println(outcome.VectorBits, verify.Function(f))
	// Output:
	// for c = 0 to 499
	//   for r = 1 to 399
	//     a[r][c] = a[r][c] + a[r - 1][c]
	// the store to a[r][c] comes before the load of a[r - 1][c], at distance (c: 0, r: 1)
	// <nil>
	// true
	// interchange c r; vectorize c 4
	// 128 <nil>
}
