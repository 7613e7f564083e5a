package cost_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/loopopt/loopopt/analysis/cost"
	"github.com/loopopt/loopopt/internal/testkit/exprtest"
	"github.com/loopopt/loopopt/ir"
)

func TestBlocks(t *testing.T) {
	for source, want := range map[string]cost.Summary{
		"add i32 %x, 1":                           {Size: 1},
		"udiv i32 %x, 8":                          {Size: 1},
		"sdiv i32 %x, 8":                          {Size: 4},
		"zext i32 %x to i64":                      {},
		"sext i32 %x to i64":                      {Size: 1},
		"getelementptr i64, ptr %p, i32 %x":       {},
		"getelementptr [3 x i8], ptr %p, i32 %x":  {Size: 1},
		"alloca i8":                               {},
		"alloca i8, i32 %x":                       {Size: 1},
		"call void %p(i32 %x, i32 %x)":            {Size: 3, Calls: 1},
		"call void %p() convergent noduplicate":   {Size: 1, Calls: 1, Convergent: true, NoDuplicate: true},
		"call i32 @llvm.umin.i32(i32 %x, i32 10)": {Size: 2},

		"%c = icmp eq i32 %x, 0\ncall void @llvm.assume(i1 %c)": {},
	} {
		f := exprtest.MustParse("define void @f(i32 %x, ptr %p) {\n" + source + "\nret void\n}")
		want.Size++ // the ret
		assert.Equal(t, want, cost.Blocks([]*ir.Block{f.Entry()}), source)
	}
}

func ExampleInstr() {
	f := exprtest.MustParse(`define i8 @f(i32 %x, i32 %y) {
	  %quotient = sdiv i32 %x, %y
	  %low = trunc i32 %quotient to i8
	  ret i8 %low
	}`)
	for in := range f.Instrs() {
		fmt.Println(in.Op(), cost.Instr(in))
	}
	// Output:
	// sdiv 4
	// trunc 0
	// ret 1
}
