; Inlined locations, those of debug records and loop metadata included, get the whole
; inlinedAt chain, and two calls on one line stay apart.
; RUN: opt -S -verify-each -passes=always-inline %s -o %t.ll
; RUN: FileCheck %s --input-file=%t.ll
; CHECK-LABEL: define {{.*}}@top(
; CHECK-DAG: #dbg_value(i32 1, [[VAR:![0-9]+]], !DIExpression(), [[RECORD:![0-9]+]])
; CHECK-DAG: #dbg_value(i32 2, [[VAR]],
; CHECK-DAG: call i1 @probe(i32 1), !dbg [[A:![0-9]+]]
; CHECK-DAG: call i1 @probe(i32 2), !dbg [[B:![0-9]+]]
; CHECK-DAG: [[A]] = {{.*}}!DILocation(line: 3, {{.*}}inlinedAt: [[A1:![0-9]+]])
; CHECK-DAG: [[B]] = {{.*}}!DILocation(line: 3, {{.*}}inlinedAt: [[B1:![0-9]+]])
; CHECK-DAG: [[RECORD]] = {{.*}}!DILocation(line: 1, {{.*}}inlinedAt: [[A1]])
; CHECK-DAG: !DILocation(line: 2, {{.*}}inlinedAt: [[A1]])
; CHECK-DAG: !DILocation(line: 2, {{.*}}inlinedAt: [[B1]])
; CHECK-DAG: [[A1]] = {{.*}}!DILocation(line: 11, {{.*}}inlinedAt: [[A2:![0-9]+]])
; CHECK-DAG: [[B1]] = {{.*}}!DILocation(line: 11, {{.*}}inlinedAt: [[B2:![0-9]+]])
; CHECK-DAG: [[A2]] = {{.*}}!DILocation(line: 21, scope: [[TOP:![0-9]+]])
; CHECK-DAG: [[B2]] = {{.*}}!DILocation(line: 21, scope: [[TOP]])
; CHECK-DAG: [[TOP]] = distinct !DISubprogram(name: "top"

declare i1 @probe(i32)

define internal void @leaf(i32 %v) alwaysinline !dbg !5 {
entry:
    #dbg_value(i32 %v, !8, !DIExpression(), !DILocation(line: 1, scope: !5))
  br label %loop
loop:
  %again = call i1 @probe(i32 %v), !dbg !DILocation(line: 3, scope: !5)
  br i1 %again, label %loop, label %exit, !llvm.loop !9
exit:
  ret void
}

define internal void @middle(i32 %v) alwaysinline !dbg !6 {
  call void @leaf(i32 %v), !dbg !DILocation(line: 11, scope: !6)
  ret void
}

define void @top() !dbg !7 {
  call void @middle(i32 1), !dbg !DILocation(line: 21, scope: !7)
  call void @middle(i32 2), !dbg !DILocation(line: 21, scope: !7)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "chain.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{null})
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = distinct !DISubprogram(name: "leaf", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!6 = distinct !DISubprogram(name: "middle", file: !1, line: 10, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!7 = distinct !DISubprogram(name: "top", file: !1, line: 20, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!8 = !DILocalVariable(name: "v", arg: 1, scope: !5, file: !1, line: 1, type: !4)
!9 = distinct !{!9, !10}
!10 = !DILocation(line: 2, scope: !5)
