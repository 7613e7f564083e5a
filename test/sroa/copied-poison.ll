; Bytes that only pass through a slot are not carried in an integer, where the poison field would spoil the other.
; RUN: opt -S -passes=sroa -verify-semantics %s | FileCheck %s
; RUN: opt -S -O3 -verify-semantics %s | FileCheck %s

; CHECK-LABEL: @through(
; CHECK-NOT:     load i64
define i32 @through(ptr %p, ptr %q, i32 %x) {
  %slot = alloca [8 x i8]
  store i32 %x, ptr %p
  %second = getelementptr i8, ptr %p, i64 4
  store i32 poison, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %p, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %slot, i64 8, i1 false)
  %r = load i32, ptr %q
  ret i32 %r
}
