; Each level takes a struct off the stack, inlines its accessor, and sums a short loop away.
; RUN: opt -S -O1 -verify-each -verify-semantics %s | FileCheck %s
; RUN: opt -S -O2 -verify-each -verify-semantics %s | FileCheck %s
; RUN: opt -S -O3 -verify-each -verify-semantics %s | FileCheck %s
; RUN: opt -S -Os -verify-each -verify-semantics %s | FileCheck %s --check-prefix=SMALL

; CHECK-NOT:   @total
; CHECK-LABEL: define i32 @sum(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    ret i32 12

; SMALL-NOT: alloca
; SMALL:     phi i32
; SMALL-NOT: call

define internal ptr @total(ptr %state) {
  %field = getelementptr { i32, i32 }, ptr %state, i32 0, i32 1
  ret ptr %field
}

define i32 @sum() {
entry:
  %state = alloca { i32, i32 }, align 8
  store i64 0, ptr %state
  br label %test
test:
  %i = load i32, ptr %state
  %more = icmp slt i32 %i, 4
  %field = call ptr @total(ptr %state)
  %total = load i32, ptr %field
  br i1 %more, label %body, label %done
body:
  %square = mul i32 %total, %total
  %added = add nsw i32 %square, %i
  store i32 %added, ptr %field
  %next = add nsw i32 %i, 1
  store i32 %next, ptr %state
  br label %test
done:
  ret i32 %total
}
