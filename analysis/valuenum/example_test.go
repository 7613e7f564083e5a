package valuenum_test

import (
	"fmt"
	"log"

	"github.com/loopopt/loopopt/analysis/valuenum"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
)

func ExampleTable_Twin() {
	m, err := text.Parse("twins.ll", []byte(`
define void @f(i32 %x, i32 %y) {
  %less = icmp slt i32 %x, %y
  %greater = icmp sgt i32 %x, %y
  %mirrored = icmp sgt i32 %y, %x
  ret void
}`), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	var table valuenum.Table
	for in := range m.Func("f").Instrs() {
		if twin := table.Twin(in, func(*ir.Instr) bool { return true }); twin != nil {
			fmt.Println(in.Name(), "repeats", twin.Name())
		}
	}
	// Output: mirrored repeats less
}
