; The linker may replace a weak or linkonce body with a different one, so calls to
; them stay. The _odr forms promise an equivalent body and are inlined.
; RUN: opt -S -verify-each -passes=inline -inline-threshold=10000 %s -o %t.ll
; RUN: FileCheck %s --input-file=%t.ll
; RUN: FileCheck %s --input-file=%t.ll --check-prefix=GONE
; GONE-NOT: call i32 @same_
; CHECK-DAG: call i32 @maybe_weak(
; CHECK-DAG: call i32 @maybe_linkonce(
; CHECK-DAG: call i32 @maybe_alias(

@maybe_alias = weak alias i32 (), ptr @strong

define i32 @strong() {
  ret i32 16
}

define weak i32 @maybe_weak() {
  ret i32 1
}

define linkonce i32 @maybe_linkonce() {
  ret i32 2
}

define weak_odr i32 @same_weak() {
  ret i32 4
}

define linkonce_odr i32 @same_linkonce() {
  ret i32 8
}

define i32 @total() {
  %a = call i32 @maybe_weak()
  %b = call i32 @maybe_linkonce()
  %c = call i32 @same_weak()
  %d = call i32 @same_linkonce()
  %e = call i32 @maybe_alias()
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %abcd = add i32 %ab, %cd
  %r = add i32 %abcd, %e
  ret i32 %r
}
