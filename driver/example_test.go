package driver_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/loopopt/loopopt/driver"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/licm"
	"github.com/loopopt/loopopt/transforms/mem2reg"
	"github.com/loopopt/loopopt/transforms/rotate"
	"github.com/loopopt/loopopt/transforms/unroll"
)

const twice = `
define i32 @twice(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %y = load i32, ptr %slot
  %sum = add i32 %y, %y
  ret i32 %sum
}`

func ExampleCommand() {
	driver.Command{
		Args:   []string{"-disable-output", "-passes=mem2reg,print"},
		Stdin:  strings.NewReader(twice),
		Stderr: os.Stdout,
	}.Run(context.Background())
	// Output:
	// define i32 @twice(i32 %x) {
	//   %sum = add i32 %x, %x
	//   ret i32 %sum
	// }
}

// The optimiser as a library: parse, build a pipeline, run, print.
func ExampleBuiltins() {
	m, err := text.Parse("twice.ll", []byte(twice), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	registry, err := passmgr.NewRegistry(driver.Builtins())
	if err != nil {
		log.Fatal(err)
	}
	pipeline, err := registry.Parse("mem2reg,lcssa", nil)
	if err != nil {
		log.Fatal(err)
	}
	if err := pipeline.Run(context.Background(), m, passmgr.Config{}); err != nil {
		log.Fatal(err)
	}
	if err := text.Print(os.Stdout, m, text.PrintOptions{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// ; ModuleID = 'twice.ll'
	// source_filename = "twice.ll"
	//
	// define i32 @twice(i32 %x) {
	//   %sum = add i32 %x, %x
	//   ret i32 %sum
	// }
}

// A pipeline of Go values needs no registry.
func Example_pipelineFromValues() {
	pipeline, err := passmgr.NewPipeline(passmgr.Options{"unroll-count": "4"},
		mem2reg.Pass, passmgr.Group(rotate.Pass, licm.Pass), passmgr.With(unroll.Pass, "runtime"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pipeline)
	// Output: function(mem2reg,loop(loop-rotate,licm),loop-unroll<runtime>)
}
