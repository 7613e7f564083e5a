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

; A load of the whole piece, which does not run, does not make it one value.
; CHECK-LABEL: @also_loaded(
; CHECK-NOT:     store i32
; CHECK:         ret i8
define i8 @also_loaded(ptr %p, ptr %q, i8 %x, i1 %c) {
  %slot = alloca [4 x i8]
  store i8 %x, ptr %p
  %second = getelementptr i8, ptr %p, i64 1
  store i8 poison, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %p, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %slot, i64 4, i1 false)
  br i1 %c, label %whole, label %first
whole:
  %word = load i32, ptr %slot
  %low = trunc i32 %word to i8
  br label %done
first:
  %byte = load i8, ptr %q
  br label %done
done:
  %r = phi i8 [ %low, %whole ], [ %byte, %first ]
  ret i8 %r
}
