package target_test

import (
	"fmt"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/target"
)

// In a pass, target.Of(f) gives the machine of a function.
func ExampleNew() {
	m := target.New("x86_64-unknown-linux-gnu", "znver3", "")
	double := ir.NewContext().Simple(ir.TypeDouble)
	lanes := m.Lanes(double)
	fma := m.IntrinsicCost("llvm.fmuladd", double, lanes)
	fmt.Println(lanes, "lanes;", m.VectorRegisters, "registers")
	fmt.Println("accumulators that keep the unit busy:", fma.Latency/fma.Throughput)
	// Output:
	// 4 lanes; 16 registers
	// accumulators that keep the unit busy: 8
}

func ExampleCheckCPU() {
	fmt.Println(target.CheckCPU("x86_64-unknown-linux-gnu", "haswel"))
	// Output: 'haswel' is not a known processor for x86_64; did you mean 'haswell'?
}
