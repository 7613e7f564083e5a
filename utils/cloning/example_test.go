package cloning_test

import (
	"fmt"
	"log"
	"os"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/utils/cfgedit"
	"github.com/loopopt/loopopt/utils/cloning"
)

// power returns a module with @power(x, n), which calls @report in each round if %loud.
func power() *ir.Module {
	m, err := text.Parse("power.ll", []byte(`
declare void @report(i32)

define i32 @power(i32 %x, i32 %n, i1 %loud) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %latch ]
  %acc = phi i32 [ %x, %entry ], [ %product, %latch ]
  br i1 %loud, label %tell, label %latch
tell:
  call void @report(i32 %acc)
  br label %latch
latch:
  %product = mul i32 %acc, %x
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ %product, %latch ]
  ret i32 %result
}`), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	return m
}

func ExampleCloneBasicBlock() {
	f := power().Func("power")
	latch := f.LastBlock().Prev()

	var values cloning.Map
	clone := cloning.CloneBasicBlock(latch, &values, cloning.Options{Suffix: ".copy"})
	for in := range clone.Instrs() {
		cloning.RemapInstruction(in, &values)
	}
	fmt.Println(clone.Name(), "branches on", clone.Last().Cond().(*ir.Instr).Name())
	// Output: latch.copy branches on more.copy
}

// This makes two versions of a loop, and lets %loud choose.
func ExampleCloneLoop() {
	f := power().Func("power")
	dom := domtree.New(f)
	loops := loopinfo.New(dom)
	loop, loud := loops.TopLevel()[0], f.Params()[2]
	preheader := loop.Preheader()

	var values cloning.Map
	values.Set(loud, f.Context().Bool(false))
	quiet := cloning.CloneLoop(loop, &values, cloning.LoopOptions{Options: cloning.Options{Suffix: ".quiet"}, Dom: dom})

	preheader.Last().Erase()
	ir.AtEnd(preheader).CondBr(loud, loop.Header(), quiet.Header())
	cfgedit.Editor{Dom: dom, Loops: loops}.Update(preheader)
	fmt.Println(loops.TopLevel(), dom.Verify(), loops.Verify())
	// Output: [loop %loop loop %loop.quiet] <nil> <nil>
}

func ExampleCloneFunction() {
	m := power()
	f := m.Func("power")

	var values cloning.Map
	values.Set(f.Params()[1], ir.NewInt(m.Context().Int(32), 3))
	cube, err := cloning.CloneFunction(f, &values, cloning.Options{Suffix: ".3"})
	if err != nil {
		log.Fatal(err)
	}
	m.Add(cube)
	fmt.Println(cube.Name(), cube.Signature())
	// Output: power.3 i32 (i32, i1)
}

func ExampleCloneFunctionInto() {
	src := power().Func("power")

	other := ir.NewModule(src.Context(), "other")
	returns, err := cloning.CloneFunctionInto(other.AddFunction("power", src.Signature()), src, nil, cloning.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(returns), "return; @report is declared:", other.Func("report").IsDeclaration())
	// Output: 1 return; @report is declared: true
}

func ExampleCloneAndPruneFunctionInto() {
	m := power()
	f := m.Func("power")

	var values cloning.Map
	values.Set(f.Params()[2], m.Context().Bool(false))
	var summary cloning.Summary
	quiet := m.AddFunction("quiet", f.Signature())
	if _, err := cloning.CloneAndPruneFunctionInto(quiet, f, &values, cloning.Options{Summary: &summary}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(quiet.NumBlocks(), "of", f.NumBlocks(), "blocks,", len(summary.Calls), "calls")
	// Output: 3 of 5 blocks, 0 calls
}

func ExampleCloneModule() {
	m := power()

	header := cloning.CloneModule(m, nil, cloning.ModuleOptions{Keep: func(ir.Global) bool { return false }})
	if err := text.PrintFunction(os.Stdout, header.Func("power")); err != nil {
		log.Fatal(err)
	}
	// Output: declare i32 @power(i32, i32, i1)
}

// This copies a function into another module, with all that it needs.
func ExampleMapper() {
	src := power()

	dst := ir.NewModule(src.Context(), "extract")
	var mapper *cloning.Mapper
	mapper = cloning.NewMapper(dst, nil, cloning.MapOptions{
		Changes: cloning.AcrossModules,
		Materialize: func(v ir.Value) ir.Value {
			g, ok := v.(ir.Global)
			if !ok {
				return nil
			}
			clone := mapper.Outline(g)
			dst.Add(clone)
			mapper.Defer(clone, g)
			return clone
		},
	})
	mapper.Value(src.Func("power"))
	if err := mapper.Flush(); err != nil {
		log.Fatal(err)
	}
	for f := range dst.Functions() {
		fmt.Println(f.Name(), f.NumBlocks())
	}
	// Output:
	// power 5
	// report 0
}
