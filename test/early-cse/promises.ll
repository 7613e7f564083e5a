; RUN: opt -S -verify-each -passes=early-cse %s | FileCheck %s

; A store of the same bits under another tag gives the memory that type.
; CHECK-LABEL: @retypes(
; CHECK-COUNT-2: store i64
; CHECK-NEXT:    ret void
define void @retypes(ptr %p, i64 %x) {
  store i64 %x, ptr %p, !tbaa !3
  store i64 %x, ptr %p, !tbaa !4
  store i64 %x, ptr %p, !tbaa !4
  ret void
}

; CHECK-LABEL: @reused(
; CHECK-NEXT:    %a = load i64, ptr %p, align 4{{$}}
; CHECK-NEXT:    %c = icmp ult i64 %a, %x
; CHECK-NEXT:    ret i1 %c
define i1 @reused(ptr %p, i64 %x) {
  %a = load i64, ptr %p, !range !{i64 0, i64 8}
  %b = load i64, ptr %p
  %c = icmp samesign ult i64 %a, %x
  %d = icmp ugt i64 %x, %b
  ret i1 %d
}

; Scopes keep the store apart from the second load, unless they begin between the two.
; CHECK-LABEL: @scopes(
; CHECK:         %a = load
; CHECK-NOT:     %b = load
; CHECK:         %c = load
define i64 @scopes(ptr %p, ptr %q) {
  %a = load i64, ptr %p
  store i64 0, ptr %q, !noalias !7
  %b = load i64, ptr %p, !alias.scope !7
  call void @llvm.experimental.noalias.scope.decl(metadata !7)
  %c = load i64, ptr %p, !alias.scope !7
  %r = mul i64 %b, %c
  ret i64 %r
}

!0 = !{!"types"}
!1 = !{!"long", !0, i64 0}
!2 = !{!"long long", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = distinct !{!5}
!6 = distinct !{!6, !5}
!7 = !{!6}
