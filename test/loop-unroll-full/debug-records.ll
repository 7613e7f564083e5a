; Each copy describes its own values, also those that were folded. A record after the loop follows the last copy.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=loop-unroll-full %s | FileCheck %s
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=loop-unroll -unroll-count=2 %s | FileCheck %s --check-prefix=TWO
; CHECK: #dbg_value(i32 0,
; CHECK-NEXT: %v = call i32 @next(i32 0), !dbg
; CHECK-NEXT: #dbg_value(i32 1,
; CHECK-NEXT: %v.1 = call i32 @next(i32 1), !dbg
; CHECK: %v.3 = call
; CHECK-NEXT: #dbg_value(i32 %v.3,
; TWO: #dbg_value(i32 %i,
; TWO: #dbg_value(i32 %next,
; TWO: exit:
; TWO-NEXT: #dbg_value(i32 poison,

declare i32 @next(i32)

define void @f(i32 %n, ptr %p) !dbg !3 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
    #dbg_value(i32 %i, !4, !DIExpression(), !5)
  %v = call i32 @next(i32 %i), !dbg !5
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
    #dbg_value(i32 %v, !4, !DIExpression(), !5)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "i", scope: !3, file: !1, line: 2)
!5 = !DILocation(line: 2, scope: !3)
