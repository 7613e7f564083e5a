; A record behind the loop follows its value to the phi that merges the versions, and loses one that a guard bypasses.
; RUN: opt -S -verify-each -passes='simple-loop-unswitch<nontrivial>' %s | FileCheck %s

declare i1 @more(i32)

; CHECK-LABEL: define i32 @copied(
; CHECK:         #dbg_value(i32 %i.us,
; CHECK:         #dbg_value(i32 %i,
; CHECK:       {{^}}done:
; CHECK-NEXT:    [[LAST:%.*]] = phi i32
; CHECK-NEXT:    #dbg_value(i32 [[LAST]],
define i32 @copied(i1 %flag) !dbg !3 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
    #dbg_value(i32 %i, !4, !DIExpression(), !5)
  %step = select i1 %flag, i32 1, i32 2
  %next = add i32 %i, %step
  %again = call i1 @more(i32 %i)
  br i1 %again, label %loop, label %done
done:
    #dbg_value(i32 %next, !4, !DIExpression(), !5)
  ret i32 %next
}

; CHECK-LABEL: define void @bypassed(
; CHECK:         #dbg_value(i32 poison,
; CHECK-NEXT:    ret void
define void @bypassed(i1 %flag) !dbg !6 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  br i1 %flag, label %done, label %body
body:
  %next = add i32 %i, 1
  %again = call i1 @more(i32 %i)
  br i1 %again, label %loop, label %done
done:
    #dbg_value(i32 %i, !7, !DIExpression(), !8)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "copied", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "i", scope: !3)
!5 = !DILocation(line: 1, scope: !3)
!6 = distinct !DISubprogram(name: "bypassed", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!7 = !DILocalVariable(name: "i", scope: !6)
!8 = !DILocation(line: 1, scope: !6)
