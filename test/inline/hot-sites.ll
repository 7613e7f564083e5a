; Only the call in the loop gets the higher threshold.
; RUN: opt -S -passes='inline<threshold=0;hot-threshold=100>' -inline-call-penalty=0 %s | FileCheck %s

; CHECK-LABEL: define i32 @f(
; CHECK:         call i32 @mix(
; CHECK:       loop:
; CHECK-NOT:     call
; CHECK:         ret i32

define i32 @mix(i32 %x) {
  %a = mul i32 %x, %x
  %b = xor i32 %a, %x
  %c = mul i32 %b, %a
  %d = xor i32 %c, %b
  ret i32 %d
}

define i32 @f(i32 %x) {
entry:
  %first = call i32 @mix(i32 %x)
  br label %loop
loop:
  %v = phi i32 [ %first, %entry ], [ %next, %loop ]
  %next = call i32 @mix(i32 %v)
  %more = icmp ugt i32 %next, 9
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}
