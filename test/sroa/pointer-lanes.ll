; A pointer is poison as a whole, so it cannot carry a vector of which one lane is poison.
; RUN: opt -S -passes=sroa -verify-each -verify-semantics %s | FileCheck %s

; CHECK-LABEL: @loaded(
; CHECK:         store <2 x i32> %v, ptr %slot
; CHECK:         %w = load <2 x i32>, ptr %slot
define i32 @loaded(i32 %x, ptr %q, i1 %c) {
  %slot = alloca ptr
  store ptr %q, ptr %slot
  br i1 %c, label %lanes, label %join
lanes:
  %v = insertelement <2 x i32> poison, i32 %x, i32 0
  store <2 x i32> %v, ptr %slot
  br label %join
join:
  %w = load <2 x i32>, ptr %slot
  %r = extractelement <2 x i32> %w, i32 0
  ret i32 %r
}

; CHECK-LABEL: @copied_out(
; CHECK:         store <2 x i32> %v, ptr %slot
; CHECK:         call void @llvm.memcpy
define void @copied_out(i32 %x, ptr %q, i1 %c, ptr %out) {
  %slot = alloca ptr
  store ptr %q, ptr %slot
  br i1 %c, label %lanes, label %join
lanes:
  %v = insertelement <2 x i32> poison, i32 %x, i32 0
  store <2 x i32> %v, ptr %slot
  br label %join
join:
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %slot, i64 8, i1 false)
  ret void
}

; CHECK-LABEL: @lanes_that_straddle(
; CHECK:         store <2 x i24> %v, ptr %slot
; CHECK:         %w = load <2 x i24>, ptr %slot
define i24 @lanes_that_straddle(i24 %x, <3 x i16> %other) {
  %slot = alloca i64
  store <3 x i16> %other, ptr %slot
  %v = insertelement <2 x i24> poison, i24 %x, i32 0
  store <2 x i24> %v, ptr %slot
  %w = load <2 x i24>, ptr %slot
  %r = extractelement <2 x i24> %w, i32 0
  ret i24 %r
}

; CHECK-LABEL: @written_whole(
; CHECK-NEXT:    [[BITS:%.*]] = ptrtoint ptr %q to i64
; CHECK-NEXT:    [[LANES:%.*]] = bitcast i64 [[BITS]] to <2 x i32>
; CHECK-NEXT:    ret <2 x i32> [[LANES]]
define <2 x i32> @written_whole(ptr %q) {
  %slot = alloca ptr
  store ptr %q, ptr %slot
  %w = load <2 x i32>, ptr %slot
  ret <2 x i32> %w
}
