; The loops of Rust's skip and take reach the vectoriser as counted loops.
; RUN: opt -S -O3 -verify-each -verify-semantics %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: define void @skip(
; CHECK:         store <4 x float>
define void @skip(ptr %a, i64 %n, i64 %skipped) {
entry:
  br label %loop
loop:
  %left = phi i64 [ %skipped, %entry ], [ 0, %body ]
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %first = icmp ne i64 %left, 0
  br i1 %first, label %jump, label %step
jump:
  %far = add nuw i64 %i, %left
  %inside = icmp ult i64 %far, %n
  br i1 %inside, label %body, label %done
step:
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %at = phi i64 [ %far, %jump ], [ %i, %step ]
  %p = getelementptr inbounds float, ptr %a, i64 %at
  %x = load float, ptr %p
  %y = fmul float %x, 2.0
  store float %y, ptr %p
  %next = add nuw i64 %at, 1
  br label %loop
done:
  ret void
}

; CHECK-LABEL: define void @take(
; CHECK-NOT:     usub.sat
; CHECK:         store <4 x float>
define void @take(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %left = phi i64 [ %n, %entry ], [ %fewer, %body ]
  %p = phi ptr [ %a, %entry ], [ %next, %body ]
  %fewer = call i64 @llvm.usub.sat.i64(i64 %left, i64 1)
  %more = icmp ne i64 %left, 0
  br i1 %more, label %body, label %done
body:
  %x = load float, ptr %p
  %y = fmul float %x, 2.0
  store float %y, ptr %p
  %next = getelementptr inbounds float, ptr %p, i64 1
  br label %loop
done:
  ret void
}
