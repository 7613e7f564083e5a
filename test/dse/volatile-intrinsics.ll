; An intrinsic that is told to be volatile stays, and its function is not said to return.
; RUN: opt -S -passes='function(gvn,dse,dce),function-attrs' -verify-each %s | FileCheck %s

; CHECK-NOT:   willreturn
; CHECK-LABEL: @matrix_store(
; CHECK-NEXT:    alloca
; CHECK-NEXT:    call void @llvm.matrix.column.major.store{{.*}} i1 true
; CHECK-NEXT:    ret void
define void @matrix_store(<4 x float> %v) {
  %a = alloca [16 x i8]
  call void @llvm.matrix.column.major.store.v4f32.i64(<4 x float> %v, ptr %a, i64 2, i1 true, i32 2, i32 2)
  call void @llvm.matrix.column.major.store.v4f32.i64(<4 x float> %v, ptr %a, i64 2, i1 false, i32 2, i32 2)
  ret void
}

; CHECK-NOT:   willreturn
; CHECK-LABEL: @matrix_load(
; CHECK-NEXT:    %first = call
; CHECK-NEXT:    %second = call
; CHECK-NEXT:    ret void
define void @matrix_load(ptr %a) {
  %first = call <4 x float> @llvm.matrix.column.major.load.v4f32.i64(ptr %a, i64 2, i1 true, i32 2, i32 2)
  %second = call <4 x float> @llvm.matrix.column.major.load.v4f32.i64(ptr %a, i64 2, i1 true, i32 2, i32 2)
  %plain = call <4 x float> @llvm.matrix.column.major.load.v4f32.i64(ptr %a, i64 2, i1 false, i32 2, i32 2)
  ret void
}

; CHECK-NOT:   willreturn
; CHECK-LABEL: @pattern(
; CHECK-NEXT:    alloca
; CHECK-NEXT:    call void @llvm.experimental.memset.pattern{{.*}} i1 true
; CHECK-NEXT:    ret void
define void @pattern(i32 %v) {
  %a = alloca [16 x i8]
  call void @llvm.experimental.memset.pattern.p0.i32.i64(ptr %a, i32 %v, i64 4, i1 true)
  ret void
}
