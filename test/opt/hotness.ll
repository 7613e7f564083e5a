; Remarks have no hotness. The flags for it are refused where they would make a difference.
; RUN: not %opt -S -pass-remarks-hotness-threshold=10 %s 2>&1 | FileCheck %s
; RUN: not %opt -S -pass-remarks-with-hotness %s 2>&1 | FileCheck %s
; RUN: %opt -S -pass-remarks-hotness-threshold=0 %s
; RUN: echo | %opt -S -pass-remarks-with-hotness
; CHECK: remarks have no hotness

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"ProfileSummary", !{}}
