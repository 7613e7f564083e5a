; RUN: opt -S -passes=loop-idiom -verify-each -verify-semantics %s | FileCheck %s

; With no rows, nothing uses the width, which may be poison.
; CHECK-LABEL: @rows(
; CHECK-NOT:     memset
; CHECK:       body:
; CHECK:         call void @llvm.memset.p0.i64(ptr %row, i8 0, i64 %width, i1 false)
define void @rows(ptr %p, i64 %n, i64 %width) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %offset = mul i64 %i, %width
  %row = getelementptr i8, ptr %p, i64 %offset
  call void @llvm.memset.p0.i64(ptr %row, i8 0, i64 %width, i1 false)
  %next = add i64 %i, 1
  br label %loop
done:
  ret void
}
