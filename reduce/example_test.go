package reduce_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/loopopt/loopopt/driver"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/reduce"
)

const program = `
define internal i32 @mean(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  %half = sdiv i32 %sum, 2
  ret i32 %half
}

define i32 @main() {
  %mean = call i32 @mean(i32 -8, i32 5)
  %status = sub i32 0, %mean
  ret i32 %status
}`

func ExampleModule() {
	m, err := text.Parse("mean.ll", []byte(program), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	divides := func(_ context.Context, m *ir.Module) (bool, error) {
		return strings.Contains(text.String(m), "sdiv"), nil
	}
	r, err := reduce.Module(context.Background(), m, divides, reduce.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(text.String(r.Module))
	// Output:
	// ; ModuleID = 'mean.ll'
	//
	// define void @mean() {
	//   %half = sdiv i32 0, 0
	//   ret void
	// }
}

func ExamplePipeline() {
	halve := passmgr.FunctionPass{
		Name: "halve",
		Doc:  "shift instead of dividing, which is wrong for negative numbers",
		Run: func(_ *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
			for in := range f.Instrs() {
				if in.Op() == ir.OpSDiv && in.Operand(1) == ir.NewInt(in.Type(), 2) {
					in.ReplaceWith(ir.Before(in).Binary(ir.OpAShr, in.Operand(0), ir.NewInt(in.Type(), 1)))
				}
			}
			return passmgr.Changed(passmgr.CFG), nil
		},
	}
	registry, err := passmgr.NewRegistry(driver.Builtins(), passmgr.Plugin{Name: "mine", Passes: []passmgr.Pass{halve}})
	if err != nil {
		log.Fatal(err)
	}
	m, err := text.Parse("mean.ll", []byte(program), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	r, err := reduce.Pipeline(context.Background(), m, "mem2reg,halve,dce",
		reduce.InProcess{Registry: registry}, reduce.Interpreter(reduce.Input{}), reduce.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Failure)
	fmt.Println(r.Passes)
	for f := range r.Module.Functions() {
		for in := range f.Instrs() {
			fmt.Println(text.NewFormatter(f).Instr(in))
		}
	}
	// Output:
	// miscompilation: the program ends with exit status 2 instead of exit status 1
	// halve
	// %half = sdiv i32 %sum, 2
	// ret i32 %half
}
