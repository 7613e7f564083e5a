; A callee's fixed-size slots move to the caller's entry block, keeping their
; alignment. Their initialising stores stay behind, and live slots stay apart.
; RUN: opt -S -verify-each -passes=always-inline %s -o %t.ll
; RUN: opt -run %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: FileCheck %s --input-file=%t.ll --implicit-check-not='call i64 @outer(' --implicit-check-not='call i64 @inner('
; CHECK-LABEL: define {{.*}}@main(
; CHECK-NOT: br {{label|i1}}
; CHECK-COUNT-2: = alloca {{.*}}align 64
; OUT: 513
; OUT-NEXT: 514
; OUT-NEXT: 515

define void @bump(ptr %p, i64 %by) noinline {
  %old = load i64, ptr %p
  %where = ptrtoint ptr %p to i64
  %skew = and i64 %where, 63
  %step = add i64 %by, %skew
  %new = add i64 %old, %step
  store i64 %new, ptr %p
  ret void
}

define internal i64 @inner(ptr %theirs) alwaysinline {
  %slot = alloca i64, align 64
  store i64 500, ptr %slot
  call void @bump(ptr %slot, i64 1)
  call void @bump(ptr %theirs, i64 2)
  %v = load i64, ptr %slot
  ret i64 %v
}

define internal i64 @outer(i64 %i) alwaysinline {
  %slot = alloca i64, align 64
  store i64 10, ptr %slot
  call void @bump(ptr %slot, i64 %i)
  %a = call i64 @inner(ptr %slot)
  %b = load i64, ptr %slot
  %r = add i64 %a, %b
  ret i64 %r
}

define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = call i64 @outer(i64 %i)
  call void @show(i64 %v)
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 3
  br i1 %again, label %loop, label %exit
exit:
  ret i32 0
}

@fmt = private constant [6 x i8] c"%lld\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i64 %v) noinline {
  call i32 (ptr, ...) @printf(ptr @fmt, i64 %v)
  ret void
}
