; A loop ID that holds only locations comes with -g alone, so it does not keep an empty latch.
; RUN: opt -S -passes=simplifycfg -verify-each %s | FileCheck %s

; CHECK-LABEL: define void @f(
; CHECK:         br i1 %again, label %inner, label %outer
; CHECK-NOT:   latch:
declare i1 @test()

define void @f() !dbg !2 {
entry:
  br label %outer
outer:
  call i1 @test()
  br label %inner
inner:
  %again = call i1 @test()
  br i1 %again, label %inner, label %latch, !llvm.loop !4
latch:
  br label %outer, !llvm.loop !5
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !3)
!2 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
!3 = !DIFile(filename: "f.c", directory: "")
!4 = distinct !{!4, !DILocation(line: 1, scope: !2)}
!5 = distinct !{!5, !DILocation(line: 2, scope: !2)}
