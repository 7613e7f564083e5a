; RUN: opt -S -passes='dce' -verify-each -verify-semantics %s | FileCheck %s

declare i32 @effect()
declare i32 @pure(i32) memory(none) nounwind willreturn

; CHECK:       declare i32 @effect()
; CHECK:       ; Function Attrs: nounwind willreturn memory(none)
; CHECK-NEXT:  declare i32 @pure(i32) #0
; CHECK-LABEL: define i32 @chain(i32 %x, ptr %p) {
; CHECK-NEXT:    %kept = call i32 @effect()
; CHECK-NEXT:    %seen = load volatile i32, ptr %p, align 4
; CHECK-NEXT:    ret i32 %x
; CHECK-NEXT:  }
define i32 @chain(i32 %x, ptr %p) {
  %a = load i32, ptr %p
  %b = call i32 @pure(i32 %a)
  %c = add i32 %b, %x
  %kept = call i32 @effect()
  %seen = load volatile i32, ptr %p
  ret i32 %x
}

; CHECK-LABEL: define void @idle_counter() {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %loop, %entry
; CHECK-NEXT:    %r = call i32 @effect()
; CHECK-NEXT:    %more = icmp eq i32 %r, 0
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %loop
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @idle_counter() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %r = call i32 @effect()
  %more = icmp eq i32 %r, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
; CHECK:       attributes #0 = { nounwind willreturn memory(none) }
