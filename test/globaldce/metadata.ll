; Metadata and debug records keep nothing alive, and lose what is deleted.
; RUN: opt -S -verify-each -passes=globaldce %s | FileCheck %s
; RUN: opt -passes=globaldce %s -o %t.bc
; RUN: opt -S %t.bc | FileCheck %s

; CHECK: #dbg_value(ptr poison,
; CHECK: #dbg_value(!DIArgList(ptr poison, ptr @kept),
; CHECK: !{null, ptr @kept}
; CHECK: !DITemplateValueParameter(name: "F", value: ptr poison)

@table = internal global [2 x i8] zeroinitializer

define internal void @unused() {
  ret void
}

define void @kept() !dbg !4 {
    #dbg_value(ptr @unused, !5, !DIExpression(), !6)
    #dbg_value(!DIArgList(ptr getelementptr (i8, ptr @table, i64 1), ptr @kept), !5, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_minus), !6)
  ret void
}

!mentions = !{!7, !8}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{null})
!4 = distinct !DISubprogram(name: "kept", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocalVariable(name: "v", scope: !4, file: !1, line: 1)
!6 = !DILocation(line: 2, scope: !4)
!7 = !{ptr @unused, ptr @kept}
!8 = !DITemplateValueParameter(name: "F", value: ptr @unused)
