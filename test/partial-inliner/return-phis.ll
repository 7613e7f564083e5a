; The return block's phis merge a value from the guard with several from the part
; that is outlined. Every path must still deliver its own pair of values.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=partial-inliner -skip-partial-inlining-cost-analysis %s -o %t.ll
; RUN: opt -run %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines
; RUN: FileCheck %s --input-file=%t.ll
; CHECK-NOT: call i64 @classify(
; OUT: -8
; OUT-NEXT: 10
; OUT-NEXT: 5050
; OUT-NEXT: 12
; OUT-NEXT: -988
; OUT-NEXT: -2964

define internal i64 @classify(i64 %v) {
entry:
  %twice = shl i64 %v, 1
  %trivial = icmp slt i64 %v, 0
  br i1 %trivial, label %return, label %slow
slow:
  call void @show(i64 %twice)
  %odd = trunc i64 %v to i1
  br i1 %odd, label %up, label %down
up:
  %plus = add i64 %twice, 1000
  br label %return
down:
  %minus = sub i64 %twice, 1000
  call void @show(i64 %minus)
  br label %return
return:
  %a = phi i64 [ %twice, %entry ], [ %plus, %up ], [ %minus, %down ]
  %b = phi i64 [ 1, %entry ], [ %v, %up ], [ 3, %down ]
  %r = mul i64 %a, %b
  ret i64 %r
}

define void @use(i64 %v) noinline {
  %r = call i64 @classify(i64 %v)
  call void @show(i64 %r)
  ret void
}

define i32 @main() {
  call void @use(i64 -4)
  call void @use(i64 5)
  call void @use(i64 6)
  ret i32 0
}

@fmt = private constant [6 x i8] c"%lld\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i64 %v) noinline {
  call i32 (ptr, ...) @printf(ptr @fmt, i64 %v)
  ret void
}
