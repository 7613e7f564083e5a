; A record in the body follows its value to the new phi, but never causes one. The header's records are
; repeated there.
; RUN: opt -S -verify-each -passes=loop-rotate %s | FileCheck %s

declare void @use(i32)

; CHECK:      body:
; CHECK-NEXT:   %i = phi i32 [ 0, %body.lr.ph ], [ %next, %body ]
; CHECK-NEXT:   #dbg_value(i32 %i, ![[#]], !DIExpression(DW_OP_plus_uconst, 1,
; CHECK-NEXT:   #dbg_value(i32 %i,
; CHECK-NEXT:   #dbg_value(i32 poison,
; CHECK:      done:
; CHECK-NEXT:   #dbg_value(i32 poison,
define void @f(i32 %n) !dbg !3 {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
    #dbg_value(i32 %i, !5, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !6)
  %left = sub i32 %n, %i
  %go = icmp sgt i32 %left, 3
  br i1 %go, label %body, label %done
body:
    #dbg_value(i32 %i, !4, !DIExpression(), !6)
    #dbg_value(i32 %left, !5, !DIExpression(), !6)
  call void @use(i32 %i)
  %next = add i32 %i, 1
  br label %test
done:
    #dbg_value(i32 %i, !4, !DIExpression(), !6)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "i", scope: !3)
!5 = !DILocalVariable(name: "left", scope: !3)
!6 = !DILocation(line: 1, scope: !3)
