; RUN: opt -S -verify-each -passes='loop-unroll-full' %s | FileCheck %s --check-prefixes=CHECK,GONE,PEELED
; RUN: opt -S -verify-each -passes='loop-unroll-full<no-peeling;threshold=8>' %s | FileCheck %s --check-prefixes=CHECK,STAYS,WHOLE
; RUN: opt -S -verify-each -passes='loop-unroll-full<full-unroll-max=3>' %s | FileCheck %s --check-prefixes=CHECK,STAYS,PEELED

declare void @use(i32)

; CHECK-LABEL: define void @four(
; GONE:          call void @use(i32 3)
; STAYS:         call void @use(i32 %i)
define void @four() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: define void @first(
; PEELED:        call void @use(i32 0)
; WHOLE:         call void @use(i32 %v)
define void @first(i1 %more) {
entry:
  br label %loop
loop:
  %v = phi i32 [ 0, %entry ], [ 1, %loop ]
  call void @use(i32 %v)
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
