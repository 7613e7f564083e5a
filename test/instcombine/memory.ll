; Addresses, loads, stores and aggregates.
; RUN: opt -S -passes='instcombine' -verify-each -verify-semantics %s | FileCheck %s

target datalayout = "e-i64:64-n8:16:32:64"
@table = constant [4 x i8] c"abcd"

; CHECK-LABEL: @field(
; CHECK-NEXT:   %r = getelementptr inbounds i8, ptr %p, i64 32
; CHECK-NEXT:   ret ptr %r
define ptr @field(ptr %p) {
  %a = getelementptr inbounds { i32, [4 x i32] }, ptr %p, i64 1, i32 1
  %r = getelementptr inbounds i32, ptr %a, i32 2
  ret ptr %r
}

; CHECK-LABEL: @element(
; CHECK-NEXT:   %1 = getelementptr inbounds i8, ptr %p, i64 4
; CHECK-NEXT:   %2 = sext i32 %i to i64
; CHECK-NEXT:   %r = getelementptr inbounds i32, ptr %1, i64 %2
; CHECK-NEXT:   ret ptr %r
define ptr @element(ptr %p, i32 %i) {
  %r = getelementptr inbounds { i32, [4 x i32] }, ptr %p, i64 0, i32 1, i32 %i
  ret ptr %r
}

; CHECK-LABEL: @rows(
; CHECK-NEXT:   %1 = getelementptr inbounds [4 x i32], ptr %p, i64 %i
; CHECK-NEXT:   %r = getelementptr inbounds i32, ptr %1, i64 %j
; CHECK-NEXT:   ret ptr %r
define ptr @rows(ptr %p, i64 %i, i64 %j) {
  %r = getelementptr inbounds [4 x i32], ptr %p, i64 %i, i64 %j
  ret ptr %r
}

; CHECK-LABEL: @length(
; CHECK-NEXT:   ret i64 %n
define i64 @length(ptr %p, i64 %n) {
  %end = getelementptr inbounds nuw i32, ptr %p, i64 %n
  %a = ptrtoint ptr %end to i64
  %b = ptrtoint ptr %p to i64
  %d = sub nuw i64 %a, %b
  %r = udiv exact i64 %d, 4
  ret i64 %r
}

; CHECK-LABEL: @between(
; CHECK-NEXT:   %1 = sub nsw i64 %i, %j
; CHECK-NEXT:   %r = shl nsw i64 %1, 2
; CHECK-NEXT:   ret i64 %r
define i64 @between(ptr %p, i64 %i, i64 %j) {
  %x = getelementptr inbounds i32, ptr %p, i64 %i
  %y = getelementptr inbounds i32, ptr %p, i64 %j
  %a = ptrtoint ptr %x to i64
  %b = ptrtoint ptr %y to i64
  %r = sub i64 %a, %b
  ret i64 %r
}

; CHECK-LABEL: @in_bytes(
; CHECK-NEXT:   %r = getelementptr inbounds i8, ptr %p, i64 %d
; CHECK-NEXT:   ret ptr %r
define ptr @in_bytes(ptr %p, i64 %d) {
  %n = ashr exact i64 %d, 2
  %r = getelementptr inbounds i32, ptr %p, i64 %n
  ret ptr %r
}

; CHECK-LABEL: @empty(
; CHECK-NEXT:   %r = icmp eq i64 %n, 0
; CHECK-NEXT:   ret i1 %r
define i1 @empty(ptr %p, i64 %n) {
  %end = getelementptr inbounds i32, ptr %p, i64 %n
  %r = icmp eq ptr %p, %end
  ret i1 %r
}

; CHECK-LABEL: @may_wrap(
; CHECK-NEXT:   %end = getelementptr i32, ptr %p, i64 %n
; CHECK-NEXT:   %r = icmp eq ptr %p, %end
; CHECK-NEXT:   ret i1 %r
define i1 @may_wrap(ptr %p, i64 %n) {
  %end = getelementptr i32, ptr %p, i64 %n
  %r = icmp eq ptr %p, %end
  ret i1 %r
}

; CHECK-LABEL: @option(
; CHECK-NEXT:   %1 = xor i1 %c, true
; CHECK-NEXT:   ret i1 %1
define i1 @option(i1 %c, ptr nonnull %p) {
  %item = select i1 %c, ptr %p, ptr null
  %bits = ptrtoint ptr %item to i64
  %r = icmp eq i64 %bits, 0
  ret i1 %r
}

; CHECK-LABEL: @round_trip(
; CHECK-NEXT:   ret ptr %p
define ptr @round_trip(ptr %p) {
  %bits = ptrtoint ptr %p to i64
  %r = inttoptr i64 %bits to ptr
  ret ptr %r
}

; CHECK-LABEL: @short_trip(
; CHECK-NEXT:   %bits = ptrtoint ptr %p to i32
; CHECK-NEXT:   %r = inttoptr i32 %bits to ptr
; CHECK-NEXT:   ret ptr %r
define ptr @short_trip(ptr %p) {
  %bits = ptrtoint ptr %p to i32
  %r = inttoptr i32 %bits to ptr
  ret ptr %r
}

; CHECK-LABEL: @by_reference(
; CHECK-NEXT:   %1 = load i32, ptr %p, align 4
; CHECK-NEXT:   %2 = load i32, ptr %q, align 4
; CHECK-NEXT:   %r = select i1 %c, i32 %1, i32 %2
; CHECK-NEXT:   ret i32 %r
define i32 @by_reference(i1 %c, ptr dereferenceable(4) align 4 %p, ptr dereferenceable(4) align 4 %q) {
  %a = select i1 %c, ptr %p, ptr %q
  %r = load i32, ptr %a
  ret i32 %r
}

; CHECK-LABEL: @just_read(
; CHECK-NEXT:   %x = load i32, ptr %p, align 4
; CHECK-NEXT:   %y = load i32, ptr %q, align 4
; CHECK-NEXT:   %c = icmp slt i32 %x, %y
; CHECK-NEXT:   %1 = load i32, ptr %p, align 4
; CHECK-NEXT:   %2 = load i32, ptr %q, align 4
; CHECK-NEXT:   %z = select i1 %c, i32 %1, i32 %2
; CHECK-NEXT:   %r = icmp eq i32 %z, 0
; CHECK-NEXT:   ret i1 %r
define i1 @just_read(ptr %p, ptr %q) {
  %x = load i32, ptr %p
  %y = load i32, ptr %q
  %c = icmp slt i32 %x, %y
  %a = select i1 %c, ptr %p, ptr %q
  %z = load i32, ptr %a
  %r = icmp eq i32 %z, 0
  ret i1 %r
}

; CHECK-LABEL: @pair(
; CHECK-NEXT:   %1 = load float, ptr %p, align 8
; CHECK-NEXT:   %2 = getelementptr inbounds i8, ptr %p, i64 4
; CHECK-NEXT:   %3 = load float, ptr %2, align 4
; CHECK-NEXT:   store float %3, ptr %p, align 8
; CHECK-NEXT:   %4 = getelementptr inbounds i8, ptr %p, i64 4
; CHECK-NEXT:   store float %1, ptr %4, align 4
; CHECK-NEXT:   ret void
define void @pair(ptr %p) {
  %v = load <2 x float>, ptr %p
  %x = extractelement <2 x float> %v, i32 0
  %y = extractelement <2 x float> %v, i32 1
  %a = insertelement <2 x float> poison, float %y, i32 0
  %b = insertelement <2 x float> %a, float %x, i32 1
  store <2 x float> %b, ptr %p
  ret void
}

; CHECK-LABEL: @may_trap(
; CHECK-NEXT:   %a = select i1 %c, ptr %p, ptr %q
; CHECK-NEXT:   %r = load i32, ptr %a, align 4
; CHECK-NEXT:   ret i32 %r
define i32 @may_trap(i1 %c, ptr %p, ptr %q) {
  %a = select i1 %c, ptr %p, ptr %q
  %r = load i32, ptr %a
  ret i32 %r
}

; CHECK-LABEL: @reinterpret(
; CHECK-NEXT:   %1 = load float, ptr %p, align 4
; CHECK-NEXT:   ret float %1
define float @reinterpret(ptr %p) {
  %a = load i32, ptr %p
  %r = bitcast i32 %a to float
  ret float %r
}

; CHECK-LABEL: @volatile(
; CHECK-NEXT:   %a = load volatile i32, ptr %p, align 4
; CHECK-NEXT:   %r = bitcast i32 %a to float
; CHECK-NEXT:   ret float %r
define float @volatile(ptr %p) {
  %a = load volatile i32, ptr %p
  %r = bitcast i32 %a to float
  ret float %r
}

; CHECK-LABEL: @members(
; CHECK-NEXT:   %1 = load i8, ptr %p, align 8
; CHECK-NEXT:   %2 = getelementptr inbounds i8, ptr %p, i64 4
; CHECK-NEXT:   %3 = load i32, ptr %2, align 4
; CHECK-NEXT:   store i8 %1, ptr %q, align 4
; CHECK-NEXT:   %4 = getelementptr inbounds i8, ptr %q, i64 4
; CHECK-NEXT:   store i32 %3, ptr %4, align 4
; CHECK-NEXT:   ret void
define void @members(ptr %p, ptr %q) {
  %a = load { i8, i32 }, ptr %p, align 8
  store { i8, i32 } %a, ptr %q, align 4
  ret void
}

; CHECK-LABEL: @fill(
; CHECK-NEXT:   store i32 16843009, ptr %p, align 2
; CHECK-NEXT:   ret void
define void @fill(ptr %p) {
  call void @llvm.memset.p0.i64(ptr align 2 %p, i8 1, i64 4, i1 false)
  call void @llvm.memset.p0.i64(ptr %p, i8 2, i64 0, i1 false)
  ret void
}

; CHECK-LABEL: @from_constant(
; CHECK-NEXT:   call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @table, i64 3, i1 false)
; CHECK-NEXT:   ret void
define void @from_constant(ptr %p) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr @table, i64 3, i1 false)
  ret void
}

; CHECK-LABEL: @scopes(
; CHECK-NEXT:   call void @llvm.experimental.noalias.scope.decl(metadata {{![0-9]+}})
; CHECK-NEXT:   store i8 1, ptr %p, align 1, !alias.scope {{![0-9]+}}
; CHECK-NEXT:   %r = load i8, ptr %q, align 1, !alias.scope {{![0-9]+}}, !noalias {{![0-9]+}}
; CHECK-NEXT:   ret i8 %r
define i8 @scopes(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  store i8 1, ptr %p, !alias.scope !0
  %r = load i8, ptr %q, !alias.scope !3, !noalias !0
  ret i8 %r
}

; CHECK-LABEL: @never_read(
; CHECK-NEXT:   ret void
define void @never_read(i64 %i) {
  %slot = alloca [4 x i8]
  call void @llvm.lifetime.start.p0(ptr %slot)
  %a = getelementptr i8, ptr %slot, i64 %i
  store i8 1, ptr %a
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
!3 = !{!4}
!4 = distinct !{!4, !2}
