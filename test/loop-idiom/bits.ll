; RUN: opt -S -passes='loop(loop-idiom,loop-deletion)' -verify-each -verify-semantics %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @length(
; CHECK:         @llvm.ctlz.i32(i32 %x, i1 false)
; CHECK-NOT:     phi
; CHECK:         ret i32
define i32 @length(i32 %x) {
entry:
  br label %loop
loop:
  %rest = phi i32 [ %x, %entry ], [ %shifted, %loop ]
  %n = phi i32 [ 0, %entry ], [ %next, %loop ]
  %shifted = lshr i32 %rest, 1
  %next = add i32 %n, 1
  %more = icmp ne i32 %shifted, 0
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

; A negative word never becomes 0.
; CHECK-LABEL: @keeps_sign(
; CHECK:         ashr i32 %rest, 1
define void @keeps_sign(i32 %x) {
entry:
  br label %loop
loop:
  %rest = phi i32 [ %x, %entry ], [ %shifted, %loop ]
  %shifted = ashr i32 %rest, 1
  %more = icmp ne i32 %shifted, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @ones(
; CHECK:         @llvm.ctpop.i32(i32 %x)
; CHECK-NOT:     phi
; CHECK:         ret i32
define i32 @ones(i32 %x) "target-features"="+popcnt" {
entry:
  br label %loop
loop:
  %rest = phi i32 [ %x, %entry ], [ %fewer, %loop ]
  %n = phi i32 [ 0, %entry ], [ %next, %loop ]
  %less = add i32 %rest, -1
  %fewer = and i32 %rest, %less
  %next = add i32 %n, 1
  %more = icmp ne i32 %fewer, 0
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}
