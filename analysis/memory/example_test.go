package memory_test

import (
	"fmt"
	"log"

	"github.com/loopopt/loopopt/analysis/alias"
	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/analysis/memory"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/text"
)

func parse(source string) *ir.Function {
	m, err := text.Parse("example.ll", []byte(source), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	return m.Func("f")
}

func ExampleInLoop() {
	f := parse(`
@limit = global i32 0
@count = global i32 0
define void @f() {
entry:
  br label %loop
loop:
  %limit = load i32, ptr @limit
  %count = load i32, ptr @count
  %next = add i32 %count, 1
  store i32 %next, ptr @count
  %more = icmp ult i32 %next, %limit
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`)
	l := loopinfo.New(domtree.New(f)).TopLevel()[0]
	region := memory.InLoop(l)
	for in := range l.Header().Instrs() {
		if in.Op() == ir.OpLoad {
			fmt.Printf("%s: %v\n", in.Name(), region.Writer(alias.LocationOf(in)))
		}
	}
	// Output:
	// limit: nothing is in the way
	// count: another access (store) may touch the same memory
}

func ExampleWalker_Trace() {
	f := parse(`
declare void @unknown()
define i32 @f(ptr %p, i1 %c) {
entry:
  br i1 %c, label %stores, label %calls
stores:
  store i32 1, ptr %p
  br label %join
calls:
  call void @unknown()
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}`)
	trace := memory.NewWalker(f).Trace(f.LastBlock().First(), func(*ir.Instr, int64) bool { return true })
	for _, s := range trace.Stretches[1:] {
		fmt.Printf("%s: known %v, %v\n", s.Block.Name(), s.Known, s.Obstacle)
	}
	// Unordered output:
	// stores: known true, nothing is in the way
	// calls: known false, a call of unknown may touch the same memory
}

func ExampleWalker_Needed() {
	f := parse(`
define void @f(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 32, i1 false)
  store i64 1, ptr %p
  ret void
}`)
	fill := f.Entry().First()
	need := memory.NewWalker(f).Needed(fill, alias.WrittenBy(fill))
	fmt.Println(need.Start, need.End)
	// Output: 8 32
}
