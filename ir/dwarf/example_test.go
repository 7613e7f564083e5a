package dwarf_test

import (
	"fmt"

	"github.com/loopopt/loopopt/ir/dwarf"
)

func ExampleTable() {
	fmt.Println(dwarf.Operations.Name(dwarf.OpStackValue))
	fmt.Println(dwarf.Tags.Value("DW_TAG_array_type"))
	// Output:
	// DW_OP_stack_value
	// 1 true
}
