package linker_test

import (
	"fmt"
	"log"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/utils/linker"
)

func ExampleLink() {
	ctx := ir.NewContext()
	program := ir.NewModule(ctx, "program")
	for _, source := range []string{
		"@answer = weak global i32 0",
		"@answer = global i32 42",
	} {
		m, err := text.Parse("part.ll", []byte(source), text.ParseOptions{Context: ctx})
		if err != nil {
			log.Fatal(err)
		}
		if err := linker.Link(program, m, linker.Options{}); err != nil {
			log.Fatal(err)
		}
	}
	answer, _ := ir.IntValue(program.Lookup("answer").(*ir.Variable).Init)
	fmt.Println(answer.Int64())
	// Output: 42
}
