package loopedit_test

import (
	"github.com/loopopt/loopopt/internal/testkit/irtest"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/utils/loopedit"
)

func ExampleEditor_Build() {
	sumBelow := func(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
		ret, n := f.Entry().Terminator(), f.Params()[0]
		zero, one := ir.Zero(n.Type()), ir.NewInt(n.Type(), 1)
		loop := loopedit.For(c, f).Build(ret, "i", loopedit.Range{From: zero, To: n, Step: one, While: ir.ULT})
		ret.SetOperand(0, loop.Carry(zero, func(sum ir.Value) ir.Value { return ir.Before(loop.End).Add(sum, loop.Counter) }))
		return loopedit.Preserved(), nil
	}
	irtest.PrintAfter(passmgr.FunctionPass{Name: "sum-below", Run: sumBelow}, `
define i32 @f(i32 %n) {
entry:
  ret i32 0
}`)
	// Output:
	// define i32 @f(i32 %n) {
	// entry:
	//   %0 = icmp ult i32 0, %n
	//   br i1 %0, label %i.ph, label %i.after
	//
	// i.ph:                                             ; preds = %entry
	//   br label %i.loop
	//
	// i.loop:                                           ; preds = %i.loop, %i.ph
	//   %i = phi i32 [ 0, %i.ph ], [ %i.next, %i.loop ]
	//   %1 = phi i32 [ 0, %i.ph ], [ %2, %i.loop ]
	//   %2 = add i32 %1, %i
	//   %i.next = add i32 %i, 1
	//   %3 = icmp ult i32 %i.next, %n
	//   br i1 %3, label %i.loop, label %i.exit
	//
	// i.exit:                                           ; preds = %i.loop
	//   %4 = phi i32 [ %2, %i.loop ]
	//   br label %i.after
	//
	// i.after:                                          ; preds = %i.exit, %entry
	//   %5 = phi i32 [ 0, %entry ], [ %4, %i.exit ]
	//   ret i32 %5
	// }
}
