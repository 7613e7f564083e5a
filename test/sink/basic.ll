; RUN: opt -S -passes=sink -verify-each -verify-semantics -pass-remarks-missed=sink %s 2>%t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t

; CHECK-LABEL: @to_the_user(
; CHECK-NEXT:    br i1
; CHECK:       rare:
; CHECK-NEXT:    %v = load i32, ptr %p
; CHECK-NEXT:    %w = mul i32 %v, 3
define i32 @to_the_user(ptr %p, i1 %c) {
  %v = load i32, ptr %p
  %w = mul i32 %v, 3
  br i1 %c, label %rare, label %done
rare:
  ret i32 %w
done:
  ret i32 0
}

; CHECK-LABEL: @clobbered(
; CHECK-NEXT:    %v = load i32, ptr %p
; REMARK:      load not sunk
define i32 @clobbered(ptr %p, ptr %q, i1 %c) {
  %v = load i32, ptr %p
  store i32 0, ptr %q
  br i1 %c, label %rare, label %done
rare:
  ret i32 %v
done:
  ret i32 0
}

; CHECK-LABEL: @not_into_a_loop(
; CHECK-NEXT:    %v = mul i32 %x, 3
define void @not_into_a_loop(ptr %p, i32 %x, i1 %c) {
  %v = mul i32 %x, 3
  br i1 %c, label %loop, label %done
loop:
  %old = load i32, ptr %p
  %more = icmp ne i32 %old, 7
  br i1 %more, label %body, label %done
body:
  store i32 %v, ptr %p
  br label %loop
done:
  ret void
}
