; The exit compare is also read in the body and after the loop. Peeling from
; either end may change the branch but not what those other readers see.
; REQUIRES: llvm
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='loop-unroll' %s -o %t.ll
; RUN: %lli %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='loop-unroll' -unroll-peel-count=2 %s -o %t.ll
; RUN: %lli %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: FileCheck %s --input-file=%t.ll
; CHECK-COUNT-3: call void @mark(
; OUT: result=0 calls=1 digest=78
; OUT-NEXT: result=1 calls=2 digest=f4
; OUT-NEXT: result=2 calls=3 digest=ff8
; OUT-NEXT: result=6 calls=7 digest=daa68ef8

define void @join(i64 %n) {
entry:
  %last = add i64 %n, -1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  %final = icmp eq i64 %i, %last
  %a = select i1 %final, i64 100, i64 1
  %b = select i1 %done, i64 20, i64 3
  %v = add i64 %a, %b
  call void @mark(i64 %v)
  br i1 %done, label %exit, label %loop
exit:
  %r = select i1 %done, i64 %i, i64 -1
  call void @report(i64 %r)
  ret void
}

define i32 @main() {
  call void @join(i64 1)
  call void @join(i64 2)
  call void @join(i64 3)
  call void @join(i64 7)
  ret i32 0
}

@calls = global i64 0
@digest = global i64 0
@fmt = private constant [36 x i8] c"result=%lld calls=%lld digest=%llx\0A\00"
declare i32 @printf(ptr, ...)

define void @mark(i64 %v) noinline {
  %c = load i64, ptr @calls
  %n = add i64 %c, 1
  store i64 %n, ptr @calls
  %d = load i64, ptr @digest
  %m = mul i64 %d, 31
  %s = add i64 %m, %v
  store i64 %s, ptr @digest
  ret void
}

define void @report(i64 %r) noinline {
  %c = load i64, ptr @calls
  %d = load i64, ptr @digest
  call i32 (ptr, ...) @printf(ptr @fmt, i64 %r, i64 %c, i64 %d)
  store i64 0, ptr @calls
  store i64 0, ptr @digest
  ret void
}
