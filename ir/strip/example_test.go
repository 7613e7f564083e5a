package strip_test

import (
	"fmt"
	"log"
	"os"

	"github.com/loopopt/loopopt/ir/strip"
	"github.com/loopopt/loopopt/ir/text"
)

func ExampleDebugInfo() {
	m, err := text.Parse("in.ll", []byte(`
define i32 @f(i32 %x) !dbg !3 {
    #dbg_value(i32 %x, !4, !DIExpression(), !5)
  ret i32 %x, !dbg !5
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2)
!2 = !DIFile(filename: "f.c", directory: "")
!3 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "x", scope: !3)
!5 = !DILocation(line: 1, scope: !3)`), text.ParseOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(strip.DebugInfo(m))
	if err := text.PrintFunction(os.Stdout, m.Func("f")); err != nil {
		log.Fatal(err)
	}
	// Output:
	// true
	// define i32 @f(i32 %x) {
	//   ret i32 %x
	// }
}
