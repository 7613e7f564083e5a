; Only one of caller and callee has debug information.
; RUN: opt -S -verify-each -passes=always-inline %s | FileCheck %s

declare void @work()

define void @tracked(ptr %p) alwaysinline !dbg !4 {
  store i32 1, ptr %p, !DIAssignID !7, !dbg !8
    #dbg_assign(i32 1, !6, !DIExpression(), !7, ptr %p, !DIExpression(), !8)
  ret void
}

; CHECK:       store i32 1, {{.*}}!DIAssignID [[OLD:![0-9]+]]
; CHECK-LABEL: define void @bare_caller(
; CHECK-NOT:     !DIAssignID [[OLD]]
; CHECK:         ret void
define void @bare_caller(ptr %p) {
  call void @tracked(ptr %p)
  ret void
}

define internal void @bare_callee() alwaysinline {
  call void @work()
  ret void
}

; CHECK-LABEL: define void @located(
; CHECK-NEXT:    call void @work(), !dbg [[SITE:![0-9]+]]
; CHECK:       [[SITE]] = !DILocation(line: 11,
define void @located() !dbg !5 {
  call void @bare_callee(), !dbg !DILocation(line: 11, scope: !5)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{null})
!4 = distinct !DISubprogram(name: "tracked", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "located", file: !1, line: 10, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DILocalVariable(name: "v", scope: !4, file: !1, line: 1)
!7 = distinct !DIAssignID()
!8 = !DILocation(line: 2, scope: !4)
