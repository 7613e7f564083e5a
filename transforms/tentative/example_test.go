package tentative_test

import (
	"context"
	"log"
	"os"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/passmgr"
	"github.com/loopopt/loopopt/transforms/tentative"
	"github.com/loopopt/loopopt/utils/fold"
)

// A pass changes two functions, and keeps one of them.
func Example() {
	m, err := text.Parse("example.ll", []byte(`
define i32 @kept(i32 %x) {
  %y = add i32 %x, 0
  ret i32 %y
}
define i32 @undone(i32 %x) {
  %y = add i32 %x, 0
  ret i32 %y
}`), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	try := passmgr.ModulePass{Name: "try", Run: func(_ *passmgr.Context, m *ir.Module) (passmgr.Preserved, error) {
		for f := range m.Functions() {
			fold.Folder{}.Blocks(f.Entry())
		}
		tentative.Keep(m.Func("kept"))
		return passmgr.Changed(), nil
	}}
	pipeline, err := passmgr.NewPipeline(nil, tentative.SavePass, try, tentative.RestorePass)
	if err != nil {
		log.Fatal(err)
	}
	if err := pipeline.Run(context.Background(), m, passmgr.Config{}); err != nil {
		log.Fatal(err)
	}
	for f := range m.Functions() {
		if err := text.PrintFunction(os.Stdout, f); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// define i32 @kept(i32 %x) {
	//   ret i32 %x
	// }
	// define i32 @undone(i32 %x) {
	//   %y = add i32 %x, 0
	//   ret i32 %y
	// }
}
