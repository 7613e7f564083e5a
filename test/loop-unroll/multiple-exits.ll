; Every copy of the body keeps its early exits, and each exit receives the values
; of the copy that left, also when it leaves the enclosing loop at the same time.
; REQUIRES: llvm
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='loop-unroll' -unroll-runtime -unroll-count=4 %s -o %t.ll
; RUN: %lli %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: FileCheck %s --input-file=%t.ll
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes='loop-unroll' -unroll-peel-count=3 %s -o %t.ll
; RUN: %lli %t.ll | FileCheck %s --check-prefix=OUT --match-full-lines --implicit-check-not='{{.}}'
; RUN: FileCheck %s --input-file=%t.ll
; CHECK-COUNT-4: call void @mark(
; OUT: result=15760 calls=309 digest=9f9a5e00ad67c76f
; OUT-NEXT: result=4 calls=9 digest=cd69795b63
; OUT-NEXT: result=15454 calls=309 digest=87824eba0347c809
; OUT-NEXT: result=0 calls=1 digest=1
; OUT-NEXT: result=3 calls=10 digest=18e0387b40a8

define void @search(i64 %skip, i64 %limit) {
entry:
  br label %outer
outer:
  %row = phi i64 [ 0, %entry ], [ %row.next, %outer.latch ]
  %base = phi i64 [ 1, %entry ], [ %carry, %outer.latch ]
  br label %inner
inner:
  %col = phi i64 [ 0, %outer ], [ %col.next, %latch ]
  %sum = phi i64 [ %base, %outer ], [ %sum.next, %latch ]
  call void @mark(i64 %sum)
  %over = icmp ugt i64 %sum, %limit
  br i1 %over, label %exit, label %middle
middle:
  %sum.next = add i64 %sum, %col
  %hit = icmp eq i64 %col, %skip
  br i1 %hit, label %outer.latch, label %latch
latch:
  %col.next = add i64 %col, 1
  %again = icmp ult i64 %col.next, 103
  br i1 %again, label %inner, label %outer.latch
outer.latch:
  %carry = phi i64 [ %sum, %middle ], [ %sum.next, %latch ]
  %row.next = add i64 %row, 1
  %more = icmp ult i64 %row.next, 3
  br i1 %more, label %outer, label %exit, !llvm.loop !0
exit:
  %r = phi i64 [ %col, %inner ], [ %carry, %outer.latch ]
  call void @report(i64 %r)
  ret void
}

define i32 @main() {
  call void @search(i64 -1, i64 -1)
  call void @search(i64 2, i64 -1)
  call void @search(i64 102, i64 -1)
  call void @search(i64 -1, i64 0)
  call void @search(i64 5, i64 12)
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
!1 = !{!"llvm.loop.unroll.disable"}
