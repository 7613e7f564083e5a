; The invariant parts of an expression are combined ahead of the loop.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -verify-semantics -passes=licm %s | FileCheck %s

declare void @use(...) nounwind willreturn memory(inaccessiblemem: readwrite)

; CHECK-LABEL: @arithmetic(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    [[SUM:%.*]] = add i32 %a, %b
; CHECK-NEXT:    [[BASE:%.*]] = getelementptr i8, ptr %p, i32 %a
; CHECK-NEXT:    [[INVERSE:%.*]] = fdiv arcp double 1.000000e+00, %d
; CHECK-NEXT:    br label %loop
; CHECK:         %sum = add i32 %i, [[SUM]]
; CHECK-NEXT:    %address = getelementptr i32, ptr [[BASE]], i32 %i
; CHECK:         %quotient = fmul arcp double %f, [[INVERSE]]
; CHECK-NEXT:    %strict = fdiv double %f, %d
; CHECK-NEXT:    %f1 = fadd double %f, %d
define void @arithmetic(i32 %a, i32 %b, ptr %p, double %d) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %part = add nsw i32 %i, %a
  %sum = add nsw i32 %b, %part
  %row = getelementptr inbounds i32, ptr %p, i32 %i
  %address = getelementptr inbounds i8, ptr %row, i32 %a
  %f = uitofp i32 %i to double
  %quotient = fdiv arcp double %f, %d
  %strict = fdiv double %f, %d
  %f1 = fadd double %f, %d
  %f2 = fadd double %f1, %d
  call void (...) @use(i32 %sum, ptr %address, double %strict, double %f2)
  %sign = fcmp olt double %quotient, 0.0
  call void (...) @use(i1 %sign)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @comparisons(
; CHECK:         [[DIFFERENCE:%.*]] = sub nsw i32 %small, 5
; CHECK-NEXT:    [[FROZEN:%.*]] = freeze i32 %b
; CHECK-NEXT:    [[LEAST:%.*]] = call i32 @llvm.smin.i32(i32 %a, i32 [[FROZEN]])
; CHECK-NEXT:    br label %loop
; CHECK:         %mirrored = icmp sgt i32 %i, [[DIFFERENCE]]
; CHECK-NEXT:    %shifted = add nsw i32 %i, %a
; CHECK-NEXT:    %may_overflow = icmp slt i32 %shifted, %b
; CHECK-NEXT:    %both = icmp slt i32 %i, [[LEAST]]
define void @comparisons(i32 %a, i32 %b, i8 %byte) {
entry:
  %small = zext i8 %byte to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %left = sub nsw i32 %small, %i
  %mirrored = icmp slt i32 %left, 5
  %shifted = add nsw i32 %i, %a
  %may_overflow = icmp slt i32 %shifted, %b
  %first = icmp slt i32 %i, %a
  %second = icmp sgt i32 %b, %i
  %both = select i1 %first, i1 %second, i1 false
  call void (...) @use(i1 %mirrored, i1 %may_overflow, i1 %both)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
