; Corners of the language that LLVM's reader allows, as text and as bitcode.
; RUN: %opt -S %s | FileCheck %s
; RUN: %opt %s | %opt -S | FileCheck %s

; CHECK: @v = external global i32 #0
@v = external global i32 #0

; CHECK-LABEL: @ahead(
; CHECK-NEXT: call void @llvm.mention(metadata i32 %later)
define void @ahead(i32 %x) {
  call void @llvm.mention(metadata i32 %later)
  %later = add i32 %x, 1
  ret void
}
declare void @llvm.mention(metadata)

; CHECK: declare void @fills(ptr sret(%hidden))
%hidden = type opaque
declare void @fills(ptr sret(%hidden))

; CHECK-LABEL: @old(
; CHECK-NEXT: #dbg_value([[EMPTY:![0-9]+]],
; CHECK-NEXT: #dbg_value(i32 1,
define void @old() !dbg !3 {
  call void @llvm.dbg.value(metadata !6, metadata !4, metadata !DIExpression()), !dbg !5
  call void @llvm.dbg.value(metadata !{i32 1}, metadata !4, metadata !DIExpression()), !dbg !5
  ret void
}

; CHECK: attributes #0 = { align=8 "key"="value" }
attributes #0 = { align=8 "key"="value" }

; CHECK: [[EMPTY]] = !{}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "old", unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "a", scope: !3)
!5 = !DILocation(line: 1, scope: !3)
!6 = !{null}
