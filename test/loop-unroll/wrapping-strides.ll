; A counter may wrap several times before it meets its bound, or step over the
; bound going down. The trip count is then not distance divided by stride.
; REQUIRES: llvm
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='loop-unroll' -unroll-runtime -unroll-count=4 %s -o %t.ll
; RUN: %lli %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: FileCheck %s --input-file=%t.ll
; CHECK-LABEL: define {{.*}}@laps(
; CHECK-COUNT-4: call void @mark(
; CHECK-LABEL: define {{.*}}@down(
; OUT: result=163 calls=113 digest=b4392b31db3a9653
; OUT-NEXT: result=89 calls=4 digest=5d5db6
; OUT-NEXT: result=40 calls=33 digest=a799de8a3a5ac678
; OUT-NEXT: result=113 calls=5 digest=af193b
; OUT-NEXT: result=50 calls=1 digest=32

define void @laps() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 3, %entry ], [ %next, %loop ]
  %wide = zext i8 %i to i64
  call void @mark(i64 %wide)
  %next = add i8 %i, 102
  %done = icmp eq i8 %next, 9
  br i1 %done, label %exit, label %loop
exit:
  call void @report(i64 %wide)
  ret void
}

define void @down(i8 %from, i8 %floor) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %loop ]
  %wide = zext i8 %i to i64
  call void @mark(i64 %wide)
  %next = add i8 %i, -37
  %again = icmp ugt i8 %next, %floor
  br i1 %again, label %loop, label %exit
exit:
  call void @report(i64 %wide)
  ret void
}

define i32 @main() {
  call void @laps()
  call void @down(i8 200, i8 60)
  call void @down(i8 200, i8 3)
  call void @down(i8 5, i8 100)
  call void @down(i8 50, i8 100)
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
