package constprop_test

import (
	"fmt"

	"github.com/loopopt/loopopt/analysis/constprop"
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
)

func example() *ir.Function {
	m, err := text.Parse("example.ll", []byte(`
define i32 @f(i32 %mode) {
entry:
  %fast = icmp eq i32 %mode, 1
  br i1 %fast, label %done, label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %one = phi i32 [ 1, %entry ], [ %square, %loop ]
  %square = mul i32 %one, %one
  %next = add i32 %i, %square
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ 7, %entry ], [ %i, %loop ]
  ret i32 %result
}`), text.ParseOptions{})
	if err != nil {
		panic(err)
	}
	return m.Func("f")
}

func ExampleFacts_Solve() {
	f := example()
	var facts constprop.Facts
	facts.Solve(f, domtree.New(f))
	for phi := range f.Entry().Next().Phis() {
		fmt.Println(phi.Name(), facts.Range(phi))
	}
	// Output:
	// i [0,100)
	// one [1,2)
}

func ExampleTrial_Step() {
	f := example()
	var trial constprop.Trial
	trial.Start(f)
	trial.Assume(f.Params()[0], ir.NewInt(f.Context().Int(32), 1))
	for b := range trial.Reached(f.Entry()) {
		for in := range b.Instrs() {
			fmt.Println(b.Name(), in.Op(), "folds:", trial.Step(in) != nil)
		}
	}
	// Output:
	// entry icmp folds: true
	// entry br folds: true
	// done phi folds: false
	// done ret folds: false
}

func ExampleTrial_Spread() {
	f := example()
	var trial constprop.Trial
	trial.Start(f)
	trial.Assume(f.Params()[0], ir.NewInt(f.Context().Int(32), 1))
	gone := 0
	trial.Spread(domtree.New(f), func(*ir.Instr) { gone++ })
	fmt.Println(gone, "of", f.NumInstrs(), "instructions go away")
	// Output: 9 of 10 instructions go away
}
