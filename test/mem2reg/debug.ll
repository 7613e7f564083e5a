; RUN: opt -S -passes='mem2reg' -verify-each -verify-semantics %s | FileCheck %s

; CHECK-LABEL: entry:
; CHECK-NEXT:    #dbg_value(i32 1, [[DECLARED:![0-9]+]], !DIExpression(),
; CHECK-NEXT:    #dbg_value(i32 2, [[TRACKED:![0-9]+]], !DIExpression(),
; CHECK-NEXT:    #dbg_value(i32 poison, [[WIDER:![0-9]+]], !DIExpression(),
; CHECK-NEXT:    br i1
; CHECK-LABEL: then:
; CHECK-NEXT:    #dbg_value(i32 %x, [[DECLARED]],
; CHECK-NEXT:    #dbg_value(i32 %x, [[TRACKED]],
; CHECK-LABEL: join:
; CHECK-DAG:     #dbg_value(i32 %declared, [[DECLARED]],
; CHECK-DAG:     #dbg_value(i32 %tracked, [[TRACKED]],
; CHECK-DAG: [[DECLARED]] = !DILocalVariable(name: "declared"
; CHECK-DAG: [[TRACKED]] = !DILocalVariable(name: "tracked"
; CHECK-DAG: [[WIDER]] = !DILocalVariable(name: "wider"
define i32 @f(i1 %c, i32 %x) !dbg !3 {
entry:
  %declared = alloca i32
  %tracked = alloca i32, !DIAssignID !10
    #dbg_assign(i1 poison, !8, !DIExpression(), !10, ptr %tracked, !DIExpression(), !4)
  %half = alloca i32
    #dbg_declare(ptr %declared, !7, !DIExpression(), !4)
    #dbg_declare(ptr %half, !9, !DIExpression(), !4)
  store i32 1, ptr %declared
  store i32 2, ptr %tracked, !DIAssignID !11
    #dbg_assign(i32 2, !8, !DIExpression(), !11, ptr %tracked, !DIExpression(), !4)
  store i32 3, ptr %half
  br i1 %c, label %then, label %join
then:
  store i32 %x, ptr %declared
  store i32 %x, ptr %tracked
  br label %join
join:
  %a = load i32, ptr %declared
  %b = load i32, ptr %tracked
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
!7 = !DILocalVariable(name: "declared", scope: !3, type: !5)
!8 = !DILocalVariable(name: "tracked", scope: !3, type: !5)
!9 = !DILocalVariable(name: "wider", scope: !3, type: !6)
!10 = distinct !DIAssignID()
!11 = distinct !DIAssignID()
