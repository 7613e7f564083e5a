package passmgr_test

import (
	"context"
	"fmt"
	"log"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/passmgr"
)

// A pass with a parameter, run from a pipeline string.
func Example() {
	large := passmgr.FunctionPass{
		Name: "find-large",
		Doc:  "report large functions",
		Setup: func(s *passmgr.Setup) passmgr.FunctionFunc {
			limit := s.Params.Uint("limit", 100, "the most instructions that are not large")
			return func(c *passmgr.Context, f *ir.Function) (passmgr.Preserved, error) {
				if f.NumInstrs() > limit {
					c.Note(passmgr.In(f), "Large", "{Function} has {Size} instructions", f, f.NumInstrs())
				}
				return passmgr.Unchanged(), nil
			}
		},
	}
	registry, err := passmgr.NewRegistry(passmgr.Plugin{Name: "example", Passes: []passmgr.Pass{large}})
	if err != nil {
		log.Fatal(err)
	}
	pipeline, err := registry.Parse("find-large<limit=1>", nil)
	if err != nil {
		log.Fatal(err)
	}
	m, err := text.Parse("in.ll", []byte(`
		define i32 @twice(i32 %x) {
		  %y = add i32 %x, %x
		  ret i32 %y
		}`), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pipeline)
	err = pipeline.Run(context.Background(), m, passmgr.Config{Remark: func(r passmgr.Remark) { fmt.Println(r.Message()) }})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// function(find-large<limit=1>)
	// twice has 2 instructions
}

// An analysis is computed once, and again only after a pass fails to preserve it.
func ExampleAnalysis() {
	size := &passmgr.FunctionAnalysis[int]{
		Name: "size",
		Run: func(_ *passmgr.Context, f *ir.Function) int {
			fmt.Println("measuring", f.Name())
			return f.NumInstrs()
		},
	}
	m := ir.NewModule(ir.NewContext(), "example")
	f := m.AddFunction("f", m.Context().Func(m.Context().Void()))
	ir.AtEnd(f.AddBlock("entry")).Unreachable()

	c := passmgr.NewContext(context.Background(), m, "example", passmgr.Config{})
	fmt.Println(size.Get(c, f), size.Get(c, f))
	c.Invalidate(f, passmgr.Changed(passmgr.CFG))
	_, cached := size.Cached(c, f)
	fmt.Println(cached)
	// Output:
	// measuring f
	// 1 1
	// false
}
