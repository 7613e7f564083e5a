; The new function gets a subprogram, in which a parameter of the old one is a plain variable.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=loop-extract %s | FileCheck %s

; CHECK: call void @f.loop(i32 %n), !dbg
; CHECK: define internal void @f.loop(i32 %n) !dbg [[SP:![0-9]+]]
; CHECK: #dbg_value(i32 %n, [[VAR:![0-9]+]],
; CHECK: [[SP]] = distinct !DISubprogram(name: "f.loop"
; CHECK: [[VAR]] = !DILocalVariable(name: "n", scope: [[SP]],

declare i1 @step(i32)

define void @f(i32 %n, i1 %skip) !dbg !3 {
  br i1 %skip, label %done, label %loop
loop:
    #dbg_value(i32 %n, !4, !DIExpression(), !5)
  %more = call i1 @step(i32 %n), !dbg !5
  br i1 %more, label %loop, label %done, !llvm.loop !6
done:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "n", arg: 1, scope: !3, file: !1)
!5 = !DILocation(line: 2, scope: !3)
!6 = distinct !{!6, !5}
