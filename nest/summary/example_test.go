package summary_test

import (
	"fmt"
	"log"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/scev"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/nest/raise"
	"github.com/loopopt/loopopt/nest/summary"
)

// triangle is: for i in 0..99, for j in 0..i, a[j + 2][i] = a[j][i].
const triangle = `define void @f(ptr %a) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %from = getelementptr inbounds [100 x float], ptr %a, i64 %j, i64 %i
  %to = getelementptr inbounds [100 x float], ptr %from, i64 2
  %x = load float, ptr %from
  store float %x, ptr %to
  %j.next = add nuw nsw i64 %j, 1
  %row.done = icmp eq i64 %j, %i
  br i1 %row.done, label %latch, label %inner
latch:
  %i.next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %i.next, 100
  br i1 %done, label %exit, label %outer
exit:
  ret void
}`

func analyse(source string) (*domtree.Tree, *loopinfo.Info) {
	m, err := text.Parse("example.ll", []byte(source), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	dom := domtree.New(m.Func("f"))
	return dom, loopinfo.New(dom)
}

func ExampleOfTree() {
	dom, loops := analyse(triangle)
	outer := loops.TopLevel()[0]
	tree, err := raise.In(dom, loops).Nest(outer, outer)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(summary.OfTree(loops.TopLevel(), tree))
	// Output:
	// facts about the nest:
	//   loop i: 100 trips
	//   loop j: i + 1 trips
	//   load of a[j][i]: strides (i: 1, j: 100)
	//   store to a[j + 2][i]: strides (i: 1, j: 100)
	//   j carries the store to a[j + 2][i] before the load of a[j][i], at distance (i: 0, j: 2)
}

func ExampleOfLoops() {
	dom, loops := analyse(triangle)
	fmt.Println(summary.OfLoops(loops.TopLevel(), scev.New(dom, loops), raise.In(dom, loops).Name))
	// Output:
	// facts about the nest:
	//   loop i: 100 trips
	//   loop j: 1 + trip(i) trips
	//   load of a[…]: strides (i: 1, j: 100)
	//   store to a[…]: strides (i: 1, j: 100)
}
