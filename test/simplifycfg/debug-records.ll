; A variable that is set between two branches keeps its value where only both of them lead.
; RUN: opt -S -verify-each -passes=simplifycfg %s | FileCheck %s

; CHECK: entry:
; CHECK-NOT: #dbg_value
; CHECK: select i1
; CHECK-NOT: #dbg_value
; CHECK: both:
; CHECK-NEXT: #dbg_value(i1 %small,
define void @f(i1 %c, i32 %x) !dbg !3 {
entry:
  br i1 %c, label %second, label %exit
second:
  %small = icmp ult i32 %x, 10
    #dbg_value(i1 %small, !4, !DIExpression(), !5)
  br i1 %small, label %both, label %exit
both:
  call void @use()
  br label %exit
exit:
  ret void
}
declare void @use()

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
!2 = !DIFile(filename: "f.c", directory: "")
!3 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "small", scope: !3, type: !DIBasicType(name: "bool", size: 8))
!5 = !DILocation(line: 1, scope: !3)
