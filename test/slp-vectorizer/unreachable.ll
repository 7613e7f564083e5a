; RUN: opt -S -passes=slp-vectorizer -slp-threshold=-10 -verify-each %s | FileCheck %s

; In a block that nothing reaches, an instruction may use itself.
; CHECK:      store i64 %x, ptr %p
; CHECK-NEXT: store i64 %y, ptr %p1
target triple = "x86_64-unknown-linux-gnu"

define void @circular(ptr %p) {
  ret void
dead:
  %p1 = getelementptr i64, ptr %p, i64 1
  %x = add i64 %x, 1
  %y = add i64 %y, 2
  store i64 %x, ptr %p
  store i64 %y, ptr %p1
  br label %dead
}
