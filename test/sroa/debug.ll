; RUN: opt -S -passes='sroa' -verify-each -verify-semantics %s | FileCheck %s

; CHECK:      #dbg_value(i32 %x, [[PAIR:![0-9]+]], !DIExpression(DW_OP_LLVM_fragment, 0, 32),
; CHECK-NEXT: #dbg_value(i32 %y, [[PAIR]], !DIExpression(DW_OP_LLVM_fragment, 32, 32),
; CHECK-NEXT: add i32 %x, %y
define i32 @f(i32 %x, i32 %y) !dbg !3 {
  %pair = alloca [2 x i32]
    #dbg_declare(ptr %pair, !7, !DIExpression(), !4)
  %second = getelementptr i32, ptr %pair, i64 1
  store i32 %x, ptr %pair
  store i32 %y, ptr %second
  %a = load i32, ptr %pair
  %b = load i32, ptr %second
  %r = add i32 %a, %b
  ret i32 %r
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 2, scope: !3)
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!7 = !DILocalVariable(name: "pair", scope: !3, type: !6)
