; Loads from a constant table and branches on the counter fold in each copy.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='require<domfrontier>,loop-unroll-full' %s | FileCheck %s

@table = constant [3 x i32] [i32 5, i32 0, i32 7]

declare void @use(i32)

; CHECK:       @table = constant [3 x i32] [i32 5, i32 0, i32 7]
; CHECK:       declare void @use(i32)
; CHECK-LABEL: define i32 @weigh(i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %part = mul i32 %x, 5
; CHECK-NEXT:    %part.2 = mul i32 %x, 7
; CHECK-NEXT:    %total.2 = add i32 %part, %part.2
; CHECK-NEXT:    ret i32 %total.2
; CHECK-NEXT:  }
define i32 @weigh(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %total, %latch ]
  %at = getelementptr inbounds [3 x i32], ptr @table, i64 0, i64 %i
  %weight = load i32, ptr %at
  switch i32 %weight, label %scale [ i32 0, label %latch ]
scale:
  %part = mul i32 %x, %weight
  br label %latch
latch:
  %term = phi i32 [ 0, %loop ], [ %part, %scale ]
  %total = add i32 %sum, %term
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %total
}

; CHECK-LABEL: define void @test_at_the_top() {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    call void @use(i32 1)
; CHECK-NEXT:    call void @use(i32 3)
; CHECK-NEXT:    call void @use(i32 9)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @test_at_the_top() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, 20
  br i1 %more, label %body, label %exit
body:
  call void @use(i32 %i)
  %next = mul i32 %i, 3
  br label %loop
exit:
  ret void
}
