; RUN: opt -run %s | FileCheck %s
; RUN: opt -run -passes=indvars -verify-each %s | FileCheck %s
; RUN: opt -run -O3 %s | FileCheck %s

; A counter that comes no closer may still meet a bound that moves, after any number of trips.
; CHECK: {{^}}12 12{{$}}

@bounds = global [6 x i8] [i8 9, i8 9, i8 9, i8 9, i8 9, i8 -9]
@bits = global [6 x i8] [i8 1, i8 1, i8 1, i8 1, i8 1, i8 0]
@step = global i32 0
@format = constant [7 x i8] c"%d %d\0A\00"

declare i32 @printf(ptr, ...)

define i32 @moves_away(ptr %a) mustprogress noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %p = getelementptr i8, ptr %a, i32 %k
  %byte = load i8, ptr %p
  %bound = sext i8 %byte to i32
  %capped = call i32 @llvm.umin.i32(i32 %k, i32 3)
  %sum.next = add i32 %sum, %capped
  %k.next = add i32 %k, 1
  %i.next = add nsw i32 %i, -1
  %more = icmp slt i32 %i, %bound
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum.next
}

define i32 @stands_still(ptr %a, i32 %step) mustprogress noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %p = getelementptr i8, ptr %a, i32 %k
  %byte = load i8, ptr %p
  %bit = and i8 %byte, 1
  %bound = zext i8 %bit to i32
  %capped = call i32 @llvm.umin.i32(i32 %k, i32 3)
  %sum.next = add i32 %sum, %capped
  %k.next = add i32 %k, 1
  %i.next = add nuw i32 %i, %step
  %more = icmp ult i32 %i, %bound
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum.next
}

define i32 @main() {
  %away = call i32 @moves_away(ptr @bounds)
  %step = load i32, ptr @step
  %still = call i32 @stands_still(ptr @bits, i32 %step)
  call i32 (ptr, ...) @printf(ptr @format, i32 %away, i32 %still)
  ret i32 0
}
