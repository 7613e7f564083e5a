; No pass leaves a mention of a comdat's local member outside the comdat.
; RUN: opt -S -verify-each -passes=partial-specialization -force-specialization %s | FileCheck %s --check-prefix=STAY
; RUN: opt -S -verify-each -passes=partial-inliner -skip-partial-inlining-cost-analysis %s | FileCheck %s --check-prefix=STAY
; RUN: opt -S -verify-each -passes=instsimplify %s | FileCheck %s --check-prefix=STAY
; RUN: opt -S -verify-each -passes=loop-extract %s | FileCheck %s --check-prefix=EXTRACT

; STAY-LABEL: define weak_odr void @passes(
; STAY-NEXT:    call void @apply(ptr @helper)
; STAY-LABEL: define ptr @outside(
; STAY-NEXT:    call void @group(i32 3)
; STAY-NEXT:    load ptr, ptr @slots
; STAY-NOT:   define
; EXTRACT: define internal void @group.loop({{.*}} comdat($group)

$group = comdat any
@count = private global i32 0, comdat($group)
@slots = linkonce_odr constant ptr @helper, comdat($group)

define internal void @helper() comdat($group) {
  ret void
}

define void @apply(ptr %f) {
  call void %f()
  ret void
}

define weak_odr void @group(i32 %n) comdat {
entry:
  %none = icmp eq i32 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %old = load volatile i32, ptr @count
  %more = icmp ult i32 %old, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define weak_odr void @passes() comdat($group) {
  call void @apply(ptr @helper)
  ret void
}

define ptr @outside() {
  call void @group(i32 3)
  %f = load ptr, ptr @slots
  ret ptr %f
}
