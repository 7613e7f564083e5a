; RUN: opt -S -passes='sroa,instsimplify' -verify-each -verify-semantics %s | FileCheck %s

; CHECK-LABEL: define ptr @through_copies(ptr %in, ptr %out) {
; CHECK-NEXT:    %a.0 = alloca [24 x i8], align 8
; CHECK-NEXT:    %b.0 = alloca [24 x i8], align 8
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr align 8 %a.0, ptr align 4 %in, i64 24, i1 false)
; CHECK-NEXT:    %1 = getelementptr inbounds i8, ptr %in, i64 24
; CHECK-NEXT:    %2 = load ptr, ptr %1, align 4
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr align 8 %b.0, ptr align 8 %a.0, i64 24, i1 false)
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr align 1 %out, ptr align 8 %b.0, i64 24, i1 false)
; CHECK-NEXT:    ret ptr %2
; CHECK-NEXT:  }
define ptr @through_copies(ptr %in, ptr %out) {
  %a = alloca [32 x i8], align 8
  %b = alloca [32 x i8], align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %a, ptr align 4 %in, i64 32, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %b, ptr align 8 %a, i64 32, i1 false)
  %field = getelementptr i8, ptr %b, i64 24
  %r = load ptr, ptr %field
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr align 8 %b, i64 24, i1 false)
  ret ptr %r
}

; CHECK-LABEL: define i64 @joined(float noundef %x) {
; CHECK-NEXT:    %1 = bitcast float %x to i32
; CHECK-NEXT:    %2 = zext i32 %1 to i64
; CHECK-NEXT:    %3 = shl i64 %2, 32
; CHECK-NEXT:    %4 = or i64 %3, 16843009
; CHECK-NEXT:    ret i64 %4
; CHECK-NEXT:  }
define i64 @joined(float noundef %x) {
  %pair = alloca { i32, float }, align 8
  call void @llvm.memset.p0.i64(ptr %pair, i8 1, i64 8, i1 false)
  %second = getelementptr { i32, float }, ptr %pair, i64 0, i32 1
  store float %x, ptr %second
  %r = load i64, ptr %pair
  ret i64 %r
}

; CHECK-LABEL: define double @lanes(<2 x double> %v) {
; CHECK-NEXT:    %1 = extractelement <2 x double> %v, i32 1
; CHECK-NEXT:    ret double %1
; CHECK-NEXT:  }
define double @lanes(<2 x double> %v) {
  %array = alloca [2 x double], align 16
  store <2 x double> %v, ptr %array
  %second = getelementptr double, ptr %array, i64 1
  %r = load double, ptr %second
  ret double %r
}

; CHECK-LABEL: define i32 @selected(i1 %c, i32 %x, i32 %y) {
; CHECK-NEXT:    %r = select i1 %c, i32 %x, i32 %y
; CHECK-NEXT:    ret i32 %r
; CHECK-NEXT:  }
define i32 @selected(i1 %c, i32 %x, i32 %y) {
  %a = alloca i32
  %b = alloca i32
  store i32 %x, ptr %a
  store i32 %y, ptr %b
  %p = select i1 %c, ptr %a, ptr %b
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: define i8 @stay(i1 %i) {
; CHECK-NEXT:    %indexed = alloca [2 x i8], align 1
; CHECK-NEXT:    %overlapping = alloca [4 x i8], align 1
; CHECK-NEXT:    store i16 258, ptr %indexed, align 2
; CHECK-NEXT:    %n = zext i1 %i to i64
; CHECK-NEXT:    %p = getelementptr i8, ptr %indexed, i64 %n
; CHECK-NEXT:    %r = load i8, ptr %p, align 1
; CHECK-NEXT:    %tail = getelementptr i8, ptr %overlapping, i64 1
; CHECK-NEXT:    call void @llvm.memmove.p0.p0.i64(ptr %tail, ptr %overlapping, i64 3, i1 false)
; CHECK-NEXT:    ret i8 %r
; CHECK-NEXT:  }
define i8 @stay(i1 %i) {
  %indexed = alloca [2 x i8]
  %overlapping = alloca [4 x i8]
  store i16 258, ptr %indexed
  %n = zext i1 %i to i64
  %p = getelementptr i8, ptr %indexed, i64 %n
  %r = load i8, ptr %p
  %tail = getelementptr i8, ptr %overlapping, i64 1
  call void @llvm.memmove.p0.p0.i64(ptr %tail, ptr %overlapping, i64 3, i1 false)
  ret i8 %r
}

; A poison lane must not spoil its neighbours.
; CHECK-LABEL: define float @poison_lane(float %x) {
; CHECK-NEXT:    %halves = alloca <4 x float>, align 16
; CHECK-NEXT:    %v = insertelement <4 x float> poison, float %x, i32 0
; CHECK-NEXT:    store <4 x float> %v, ptr %halves, align 16
; CHECK-NEXT:    %low = load <2 x float>, ptr %halves, align 8
; CHECK-NEXT:    %r = extractelement <2 x float> %low, i32 0
; CHECK-NEXT:    ret float %r
; CHECK-NEXT:  }
define float @poison_lane(float %x) {
  %halves = alloca <4 x float>
  %punned = alloca double
  %v = insertelement <4 x float> poison, float %x, i32 0
  store <4 x float> %v, ptr %halves
  %low = load <2 x float>, ptr %halves
  store <2 x float> %low, ptr %punned
  %again = load <2 x float>, ptr %punned
  store double 0.0, ptr %punned
  %r = extractelement <2 x float> %again, i32 0
  ret float %r
}
; CHECK:       ; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
; CHECK-NEXT:  declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #0
; CHECK:       ; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
; CHECK-NEXT:  declare void @llvm.memmove.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1 immarg) #0
; CHECK:       ; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: write)
; CHECK-NEXT:  declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #1
; CHECK:       attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
; CHECK-NEXT:  attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: write) }
