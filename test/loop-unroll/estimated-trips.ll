; Each resulting loop has an estimate of its own.
; RUN: opt -S -verify-each -passes='loop-unroll<runtime>' -unroll-count=4 %s | FileCheck %s --check-prefix=RUNTIME
; RUN: opt -S -verify-each -passes=loop-unroll -unroll-count=4 %s | FileCheck %s --check-prefix=PARTIAL
; RUN: opt -S -verify-each -passes=loop-unroll -unroll-peel-count=3 %s | FileCheck %s --check-prefix=PEEL
; RUNTIME: estimated_trip_count", i32 25}
; RUNTIME: estimated_trip_count", i32 2}
; PARTIAL: estimated_trip_count", i32 26}
; PEEL: estimated_trip_count", i32 99}

declare void @use(i32)

define void @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.estimated_trip_count", i32 102}
