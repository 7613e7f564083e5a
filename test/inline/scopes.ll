; noalias parameters become alias scopes, new ones for each call.
; RUN: opt -S -verify-each -passes=always-inline %s | FileCheck %s
; RUN: opt -S -passes=always-inline -enable-noalias-to-md-conversion=false %s | FileCheck %s --check-prefix=OFF
; OFF-NOT: scope.decl

declare void @publish(ptr)
declare void @opaque()

define internal void @copy(ptr noalias %to, ptr %from) alwaysinline {
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  call void @opaque()
  ret void
}

; CHECK-LABEL: define void @twice(
; CHECK-NEXT:    scope.decl(metadata [[FIRST:![0-9]+]])
; CHECK-NEXT:    load i32, ptr %b, align 4, !noalias [[FIRST]]
; CHECK-NEXT:    store i32 %{{.*}}, ptr %a, align 4, !alias.scope [[FIRST]]
; CHECK-NEXT:    call void @opaque(), !noalias [[FIRST]]
; CHECK-NOT:     [[FIRST]]{{[^0-9]}}
; CHECK:         ret void
define void @twice(ptr %a, ptr %b) {
  call void @copy(ptr %a, ptr %b)
  call void @copy(ptr %b, ptr %a)
  ret void
}

define internal void @leaks(ptr noalias %p, ptr %q) alwaysinline {
  store i32 0, ptr %p
  call void @publish(ptr %p)
  call void @opaque()
  %loaded = load ptr, ptr %q
  store i32 1, ptr %loaded
  ret void
}

; CHECK-LABEL: define void @escaped(
; CHECK:         call void @publish(ptr %a){{$}}
; CHECK-NEXT:    call void @opaque(){{$}}
; CHECK-NEXT:    load ptr, ptr %b, align 8, !noalias
; CHECK-NEXT:    store i32 1, ptr %loaded.i, align 4{{$}}
define void @escaped(ptr %a, ptr %b) {
  call void @leaks(ptr %a, ptr %b)
  ret void
}

define internal void @either(ptr noalias %p, ptr noalias %q, i1 %c) alwaysinline {
  %chosen = select i1 %c, ptr %p, ptr %q
  store i32 0, ptr %chosen
  store i32 1, ptr %q
  ret void
}

; The first store may go to %q, so it must not seem to be within the scope of %p alone.
; CHECK-LABEL: define void @mixed(
; CHECK:         store i32 0, ptr %chosen.i, align 4{{$}}
define void @mixed(ptr %a, ptr %b, i1 %c) {
  call void @either(ptr %a, ptr %b, i1 %c)
  ret void
}

define internal void @plain(ptr %p) alwaysinline {
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: define void @from_the_site(
; CHECK-NEXT:    store i32 0, ptr %a, align 4, !noalias !{{[0-9]+}}, !llvm.access.group
define void @from_the_site(ptr %a) {
  call void @plain(ptr %a), !noalias !{!1}, !llvm.access.group !2
  ret void
}

define internal void @scratch() alwaysinline {
  %slot = alloca i32
  store i32 0, ptr %slot
  ret void
}

; Each call had a slot of its own. Sharing one, the iterations of a loop are no longer independent.
; CHECK-LABEL: define void @not_parallel(
; CHECK:         store i32 0, ptr %slot.i, align 4{{$}}
define void @not_parallel() {
  call void @scratch(), !llvm.access.group !2
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = distinct !{}
