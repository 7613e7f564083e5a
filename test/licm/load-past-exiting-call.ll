; The call cannot write the loaded memory, but it may end the program, and then the
; second pointer need not be valid. Only the load ahead of the call is hoisted.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='loop-mssa(licm)' %s -o %t.ll
; RUN: opt -run %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: FileCheck %s --input-file=%t.ll
; CHECK-LABEL: define {{.*}}@total(
; CHECK-NOT: br {{label|i1}}
; CHECK: = load i32,
; OUT: 120

@narrow = global i32 3
@wide = global i64 40
declare void @exit(i32)

define void @require(i1 %ok) noinline nounwind memory(inaccessiblemem: readwrite) {
entry:
  br i1 %ok, label %back, label %quit
quit:
  call void @exit(i32 0)
  unreachable
back:
  ret void
}

define i64 @total(ptr %p, ptr %q, i1 %valid) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %new, %loop ]
  %limit = load i32, ptr %p
  call void @require(i1 %valid)
  %v = load i64, ptr %q
  %new = add i64 %sum, %v
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %limit
  br i1 %again, label %loop, label %exit
exit:
  ret i64 %new
}

define i32 @main() {
  %a = call i64 @total(ptr @narrow, ptr @wide, i1 true)
  call void @show(i64 %a)
  %b = call i64 @total(ptr @narrow, ptr null, i1 false)
  call void @show(i64 %b)
  ret i32 1
}

@fmt = private constant [6 x i8] c"%lld\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i64 %v) noinline {
  call i32 (ptr, ...) @printf(ptr @fmt, i64 %v)
  ret void
}
