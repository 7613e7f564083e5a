; Each rule of alias analysis can be left out.
; RUN: %opt -S -passes=licm %s | FileCheck %s --check-prefixes=TYPES,SCOPES,OBJECTS
; RUN: %opt -S -passes=licm -aa-pipeline=default %s | FileCheck %s --check-prefixes=TYPES,SCOPES,OBJECTS
; RUN: %opt -S -passes=licm -aa-pipeline=basic-aa %s | FileCheck %s --check-prefixes=NOTYPES,NOSCOPES,OBJECTS
; RUN: %opt -S -passes=licm -aa-pipeline=tbaa,scoped-noalias-aa %s | FileCheck %s --check-prefixes=TYPES,SCOPES,NOOBJECTS
; RUN: %opt -S -passes=licm -aa-pipeline= %s | not grep loopopt.alias
; RUN: not %opt -S -aa-pipeline=tbba %s 2>&1 | FileCheck %s --check-prefix=TYPO
; TYPO: unknown alias analysis 'tbba'{{.*}}tbaa

; TYPES-LABEL: @types(
; TYPES-NEXT: entry:
; TYPES-NEXT: load
; NOTYPES-LABEL: @types(
; NOTYPES-NEXT: entry:
; NOTYPES-NEXT: br label
define void @types(ptr %p, ptr %q, i1 %more) {
entry:
  br label %loop
loop:
  %types = load i32, ptr %p, !tbaa !3
  %next = add i32 %types, 1
  store i32 %next, ptr %q, !tbaa !4
  br i1 %more, label %loop, label %done
done:
  ret void
}

; SCOPES-LABEL: @scopes(
; SCOPES-NEXT: entry:
; SCOPES-NEXT: load
; NOSCOPES-LABEL: @scopes(
; NOSCOPES-NEXT: entry:
; NOSCOPES-NEXT: br label
define void @scopes(ptr %p, ptr %q, i1 %more) {
entry:
  br label %loop
loop:
  %scopes = load i32, ptr %p, !alias.scope !7
  %next = add i32 %scopes, 1
  store i32 %next, ptr %q, !noalias !7
  br i1 %more, label %loop, label %done
done:
  ret void
}

; OBJECTS-LABEL: @objects(
; OBJECTS-NEXT: entry:
; OBJECTS-NEXT: load
; NOOBJECTS-LABEL: @objects(
; NOOBJECTS-NEXT: entry:
; NOOBJECTS-NEXT: br label
define void @objects(ptr noalias %p, ptr %q, i1 %more) {
entry:
  br label %loop
loop:
  %objects = load i32, ptr %p
  %next = add i32 %objects, 1
  store i32 %next, ptr %q
  br i1 %more, label %loop, label %done
done:
  ret void
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"other", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = distinct !{!5}
!6 = distinct !{!6, !5}
!7 = !{!6}
