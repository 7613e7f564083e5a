; A call whose target only simplification finds is inlined too, and its result simplified.
; RUN: opt -S -O2 -verify-each -verify-semantics %s | FileCheck %s

; CHECK-LABEL: define i32 @f(
; CHECK-NEXT:    ret i32 %x

@table = internal constant [1 x ptr] [ptr @next]

define internal i32 @next(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}

define internal void @construct(ptr %object) {
  store ptr @table, ptr %object
  ret void
}

define i32 @f(i32 %x) {
  %object = alloca ptr
  call void @construct(ptr %object)
  %table = load ptr, ptr %object
  %method = load ptr, ptr %table
  %y = call i32 %method(i32 %x)
  %z = sub i32 %y, 1
  ret i32 %z
}
