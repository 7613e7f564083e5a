package induction_test

import (
	"fmt"

	"github.com/loopopt/loopopt/analysis/induction"
)

func Example() {
	s, l := firstLoop(`
define double @variation(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi double [ 0.0, %entry ], [ %total, %loop ]
  %previous = phi double [ 0.0, %entry ], [ %x, %loop ]
  %p = getelementptr double, ptr %a, i64 %i
  %x = load double, ptr %p
  %change = fsub double %x, %previous
  %total = fadd double %sum, %change
  %next = add i64 %i, 2
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret double %total
}`)
	vars := induction.Of(s, l)
	bounds, _ := induction.BoundsOf(s, l)
	step, _ := bounds.Step()
	fmt.Println(bounds.Phi.Name(), "gains", step, "while", bounds.While)
	stride, _ := induction.Stride(s, l, l.Header().FirstNonPhi())
	fmt.Println("p gains", stride)
	sum := vars.Reductions[0]
	fmt.Println(sum.Phi.Name(), "gathers by", sum.Op, "in order:", sum.InOrder)
	fmt.Println(vars.Recurrences[0].Phi.Name(), "is handed on")
	// Output:
	// i gains 2 while slt
	// p gains 16
	// sum gathers by fadd in order: true
	// previous is handed on
}
