package debugvalue_test

import (
	"fmt"
	"log"

	"github.com/loopopt/loopopt/ir/dwarf"
	"github.com/loopopt/loopopt/ir/text"
	"github.com/loopopt/loopopt/utils/debugvalue"
)

func ExampleSalvage() {
	m, err := text.Parse("next.ll", []byte(`
define void @f(i32 %x) !dbg !1 {
  %next = add i32 %x, 1
    #dbg_value(i32 %next, !DILocalVariable(scope: !1), !DIExpression(), !DILocation(scope: !1))
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DISubprogram(name: "f")`), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	f := m.Func("f")
	next := f.Entry().First()
	debugvalue.Salvage(next)
	next.Erase()
	for record := range f.Params()[0].DebugUsers() {
		fmt.Println("computed from x by an addition:", record.Expr.Nums()[0] == dwarf.OpPlusUconst)
	}
	// Output: computed from x by an addition: true
}
