package ir_test

import (
	"fmt"
	"log"

	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
)

// function reads a module and returns its function @f.
func function(src string) *ir.Function {
	m, err := text.Parse("in.ll", []byte(src), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	return m.Func("f")
}

func show(f *ir.Function) string { return text.NewFormatter(f).Function() }

// Multiplications by two become shifts.
func Example() {
	f := function(`define i32 @f(i32 %x) {
	  %twice = mul nuw i32 %x, 2
	  ret i32 %twice
	}`)
	for in := range f.Instrs() {
		if in.Op() != ir.OpMul {
			continue
		}
		if factor, ok := ir.IntValue(in.Operand(1)); ok && factor.IsUint64() && factor.Uint64() == 2 {
			shift := ir.Before(in).Binary(ir.OpShl, in.Operand(0), ir.NewInt(in.Type(), 1))
			in.ReplaceWith(shift.Named(in.Name()).With(in.Flags() & ir.NUW))
		}
	}
	fmt.Print(show(f))
	// Output:
	// define i32 @f(i32 %x) {
	//   %twice = shl nuw i32 %x, 1
	//   ret i32 %twice
	// }
}

func ExampleBuilder() {
	ctx := ir.NewContext()
	i32 := ctx.Int(32)
	f := ir.NewModule(ctx, "example").AddFunction("count", ctx.Func(i32, i32))
	entry, loop, done := f.AddBlock("entry"), f.AddBlock("loop"), f.AddBlock("done")
	ir.AtEnd(entry).Br(loop)

	b := ir.AtEnd(loop)
	i := b.Phi(i32).Named("i")
	next := b.Add(i, ir.NewInt(i32, 1)).Named("next").With(ir.NUW)
	b.CondBr(b.Cmp(ir.ULT, next, f.Params()[0]), loop, done)
	i.AddIncoming(ir.Zero(i32), entry)
	i.AddIncoming(next, loop)

	ir.AtEnd(done).Ret(next)
	fmt.Print(show(f))
	// Output:
	// define i32 @count(i32 %0) {
	// entry:
	//   br label %loop
	//
	// loop:                                             ; preds = %loop, %entry
	//   %i = phi i32 [ 0, %entry ], [ %next, %loop ]
	//   %next = add nuw i32 %i, 1
	//   %1 = icmp ult i32 %next, %0
	//   br i1 %1, label %loop, label %done
	//
	// done:                                             ; preds = %loop
	//   ret i32 %next
	// }
}

func ExampleUse() {
	f := function(`define i32 @f(i32 %x) {
	  %less = sub i32 1, %x
	  %wide = zext i32 %x to i64
	  ret i32 %less
	}`)
	for use := range f.Params()[0].Uses() {
		fmt.Println("operand", use.Index(), "of", use.User().Name())
	}
	// Output:
	// operand 0 of wide
	// operand 1 of less
}

func ExampleAttrSet() {
	f := function(`declare void @f(ptr) noinline "tune"="fast"`)
	ctx := f.Context()
	f.RemoveAttrs(ir.AttrNoInline)
	f.Attrs = f.Attrs.WithParam(ctx, 0, ctx.AttrSet(ir.Attr{Kind: ir.AttrAlign, Int: 16}, ir.Attr{Kind: ir.AttrNonNull}))
	fmt.Println(f.Attrs.Fn().Lookup("tune"))
	fmt.Print(show(f))
	// Output:
	// fast true
	// declare void @f(ptr nonnull align 16) #0
}

func ExampleDataLayout() {
	layout, err := ir.ParseDataLayout("e-p:32:32-i64:64")
	if err != nil {
		log.Fatal(err)
	}
	ctx := ir.NewContext()
	t := ctx.Struct(ctx.Int(8), ctx.Int(64), ctx.Ptr())
	fmt.Println(layout.FieldOffset(t, 2), layout.AllocSize(t), layout.ABIAlign(t))
	// Output: 16 24 8
}

// A loop ID is a distinct node that starts with itself.
func ExampleModule_DistinctNode() {
	m := ir.NewModule(ir.NewContext(), "example")
	hint := m.Tuple(m.MetadataString("llvm.loop.unroll.count"), m.MetadataValue(ir.NewInt(m.Context().Int(32), 4)))
	id := m.DistinctNode(ir.MetadataTuple, []*ir.Metadata{nil, hint}, nil)
	id.SetRef(0, id)

	count, _ := id.Ref(1).Ref(1).Uint()
	fmt.Println(text.NewFormatter(nil).Metadata(id), count)
	// Output: !0 = distinct !{!0, !1} 4
}
