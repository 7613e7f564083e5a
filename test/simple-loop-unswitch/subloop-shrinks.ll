; In the copy where %2 holds, %b3 can no longer get back into the inner loop. It becomes an exit of that, although the
; outer loop keeps all its blocks.
; RUN: opt -S -verify-each -passes='loop(simple-loop-unswitch<nontrivial>)' -unswitch-threshold=100 \
; RUN:   -unswitch-num-initial-unscaled-candidates=2 %s | FileCheck %s

; CHECK:      b2.us:
; CHECK:        i32 0, label %[[EXIT:.*]]
; CHECK:      [[EXIT]]: {{ *}}; preds = %b2.us{{$}}
define void @f(i32 %0, i1 %1, i1 %2) {
b0:
  br i1 %2, label %b1, label %b1
b1:
  %5 = select i1 %2, i32 2, i32 0
  call void @use(i32 3)
  call void @use(i32 %5)
  %6 = select i1 %1, i1 %1, i1 false
  %7 = call i32 @next()
  %8 = icmp ult i32 %7, 2
  %9 = select i1 %8, i1 %2, i1 false
  %10 = select i1 %6, i1 true, i1 %9
  br i1 %10, label %b1, label %b2
b2:
  %11 = phi i32 [ 2, %b4 ], [ %5, %b1 ]
  %12 = icmp ult i32 %5, %11
  %13 = select i1 %12, i32 %11, i32 %11
  %14 = add i32 %11, %13
  call void @use(i32 %13)
  %15 = call i32 @next()
  switch i32 %15, label %b4 [
    i32 0, label %b1
    i32 1, label %b3
  ]
b3:
  %17 = icmp ult i32 %5, %11
  br i1 %17, label %b4, label %b1
b4:
  call void @use(i32 %5)
  call void @use(i32 %11)
  br label %b2
}
declare void @use(i32)
declare i32 @next()
