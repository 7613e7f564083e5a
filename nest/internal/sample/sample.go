// Package sample has the nest that the examples work on.
package sample

import (
	"log"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/nest"
	"github.com/loopopt/loopopt/nest/raise"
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

// Function returns one that adds each row of a matrix to the next, a column at a time.
func Function() *ir.Function {
	m, err := text.Parse("sums.ll", []byte(source), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	return m.Func("running_sums")
}

// Nest returns the nest of [Function], and the analyses that it was raised with.
func Nest() (*nest.Nest, cfgedit.Editor) {
	dom := domtree.New(Function())
	loops := loopinfo.New(dom)
	n, err := raise.In(dom, loops).Nest(loops.TopLevel()[0], loops.TopLevel()[0])
	if err != nil {
		log.Fatal(err)
	}
	return n, cfgedit.Editor{Dom: dom, Loops: loops}
}
