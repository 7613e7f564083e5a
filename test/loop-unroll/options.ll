; RUN: opt -disable-output -pass-remarks=loop-unroll -pass-remarks-missed=loop-unroll %s -passes=loop-unroll 2>&1 | FileCheck %s --check-prefix=PLAIN
; RUN: opt -disable-output -pass-remarks=loop-unroll -pass-remarks-missed=loop-unroll %s -passes='loop-unroll<O3;runtime;upperbound>' 2>&1 | FileCheck %s --check-prefix=ALL
; RUN: opt -disable-output -pass-remarks=loop-unroll -pass-remarks-missed=loop-unroll %s -passes=loop-unroll -unroll-allow-partial -unroll-runtime -unroll-max-count=5 2>&1 | FileCheck %s --check-prefix=FIVE
; RUN: opt -disable-output -pass-remarks=loop-unroll -pass-remarks-missed=loop-unroll %s -passes='loop-unroll<no-runtime;full-unroll-max=9>' -unroll-runtime -unroll-threshold=999 2>&1 | FileCheck %s --check-prefix=NINE

declare void @use(i32)

; PLAIN: not unrolled completely: 100 trips would have size 302, and the threshold is 150
; PLAIN: not unrolled by a factor: partial unrolling is off
; ALL: 100 trips would have size 302, and the threshold is 300
; FIVE: unrolled loop by a factor of 5{{$}}
; NINE: not unrolled completely: 100 trips are more than the maximum of 9
define void @constant(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; PLAIN: run-time unrolling is off
; ALL: unrolled loop by a factor of 8 with run-time trip count
; FIVE: unrolled loop by a factor of 5 with run-time trip count
; NINE: run-time unrolling is off
define void @variable(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; ALL: completely unrolled loop with 3 iterations
; FIVE: not unrolled: it makes at most 3 trips
define void @bounded(i32 %n, ptr %p) {
entry:
  %few = and i32 %n, 3
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %few
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
