; Stores that stand for the copy of a struct keep the types of its fields.
; RUN: opt -S -passes=sroa,instcombine -verify-each %s | FileCheck %s

; CHECK:      store float %x, ptr %p, align 1, !tbaa [[FLOAT:![0-9]+]]
; CHECK:      store float %y, ptr {{.*}}, !tbaa [[FLOAT]]
; CHECK:      store i64 %z, ptr {{.*}}, align 1{{$}}
; CHECK:      [[FLOAT]] = !{[[TYPE:![0-9]+]], [[TYPE]], i64 0}
; CHECK-NEXT: [[TYPE]] = !{!"float"
define void @f(ptr %p, float %x, float %y, i64 %z) {
  %slot = alloca [16 x i8]
  %half = insertelement <2 x float> poison, float %x, i32 0
  %pair = insertelement <2 x float> %half, float %y, i32 1
  store <2 x float> %pair, ptr %slot
  %mixed = getelementptr i8, ptr %slot, i64 8
  store i64 %z, ptr %mixed
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %slot, i64 16, i1 false), !tbaa.struct !0
  ret void
}

!0 = !{i64 0, i64 4, !1, i64 4, i64 4, !1, i64 8, i64 4, !1, i64 12, i64 4, !2}
!1 = !{!3, !3, i64 0}
!2 = !{!4, !4, i64 0}
!3 = !{!"float", !5, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"root"}
