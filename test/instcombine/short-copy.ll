; RUN: opt -S -passes=instcombine -verify-semantics %s | FileCheck %s

; CHECK-LABEL: @fields(
; CHECK-NEXT:    [[A:%.*]] = load i32, ptr %p, align 8
; CHECK:         [[B:%.*]] = load i32, ptr {{.*}}, align 4
; CHECK-NEXT:    store i32 [[A]], ptr %q, align 1
; CHECK:         store i32 [[B]]
define void @fields(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %q, ptr align 8 %p, i64 8, i1 false), !tbaa.struct !0
  ret void
}

; One byte of these may be poison while the others are not.
; CHECK-LABEL: @bytes(
; CHECK-NOT:     load
; CHECK:         ret void
define void @bytes(ptr %p, ptr %q, ptr %r) {
  call void @llvm.memmove.p0.p0.i64(ptr %q, ptr %p, i64 2, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr %r, ptr %p, i64 4, i1 false), !tbaa.struct !1
  ret void
}

!0 = !{i64 0, i64 4, !2, i64 4, i64 4, !2}
!1 = !{i64 0, i64 4, !3}
!2 = !{!4, !4, i64 0}
!3 = !{!5, !5, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"omnipotent char", !6, i64 0}
!6 = !{!"root"}
