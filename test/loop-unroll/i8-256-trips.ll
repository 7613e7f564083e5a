; An i8 counter that comes back to its start makes 256 trips, a number that does
; not fit in i8. It must not be taken for zero trips, known or computed at run time.
; REQUIRES: llvm
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='loop-unroll' -unroll-runtime %s -o %t.ll
; RUN: %lli %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: FileCheck %s --input-file=%t.ll
; CHECK-LABEL: define {{.*}}@known(
; CHECK-COUNT-256: call void @mark(
; CHECK-LABEL: define {{.*}}@unknown(
; CHECK-COUNT-4: call void @mark(
; OUT: result=255 calls=256 digest=ebed5d11aff0080
; OUT-NEXT: result=8 calls=256 digest=9c038b28c4b20f80
; OUT-NEXT: result=7 calls=255 digest=4718e374ed922188
; OUT-NEXT: result=9 calls=1 digest=9

define void @known() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %wide = zext i8 %i to i64
  call void @mark(i64 %wide)
  %next = add i8 %i, 1
  %done = icmp eq i8 %next, 0
  br i1 %done, label %exit, label %loop, !llvm.loop !0
exit:
  call void @report(i64 %wide)
  ret void
}

define void @unknown(i8 %from, i8 %to) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %loop ]
  %wide = zext i8 %i to i64
  call void @mark(i64 %wide)
  %next = add i8 %i, 1
  %done = icmp eq i8 %next, %to
  br i1 %done, label %exit, label %loop, !llvm.loop !2
exit:
  call void @report(i64 %wide)
  ret void
}

define i32 @main() {
  call void @known()
  call void @unknown(i8 9, i8 9)
  call void @unknown(i8 9, i8 8)
  call void @unknown(i8 9, i8 10)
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

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.full"}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.count", i32 4}
