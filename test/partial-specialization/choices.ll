; Equal calls share a copy, the budget goes to the most frequent, and attributes follow the signature.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=partial-specialization %s | FileCheck %s
; RUN: opt -disable-output -passes=partial-specialization -funcspec-max-clones=1 -funcspec-for-literal-constant=false \
; RUN:   -pass-remarks-missed=partial-spec %s 2>&1 | FileCheck %s --check-prefix=WHY --implicit-check-not=remark
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=partial-specialization -force-specialization -funcspec-on-address %s | FileCheck %s --check-prefix=FORCED

; CHECK-LABEL: define void @caller(
; CHECK-NEXT: call void @forward.specialized.1(i32 signext 1)
; CHECK-NEXT: call void @forward.specialized.2(i32 signext 2)
; CHECK-NEXT: call void @forward.specialized.2(i32 signext 3)
; CHECK-NEXT: call void @mode.specialized.1(i32 %x)
; CHECK-NEXT: call void @clear(ptr @state)
; CHECK-NEXT: call void @replaceable(ptr @a)
; CHECK-LABEL: define internal void @mode.specialized.1(
; CHECK-NOT: @a(
; CHECK: call void @b(
; CHECK-LABEL: define internal void @apply.specialized.1(
; CHECK-NEXT: call void @a(

; WHY: remark{{.*}} forward not specialised for caller because it has reached the limit of -funcspec-max-clones
; WHY: remark{{.*}} replaceable not specialised for caller because the linker may replace it

; FORCED: define internal void @clear.specialized.1() [[ATTRS:#[0-9]+]]
; FORCED: attributes [[ATTRS]] = { memory(write, inaccessiblemem: none{{.*}}) }

@state = global i32 1
declare void @a(i32)
declare void @b(i32)

define void @apply(ptr %f, i32 %x) {
  call void %f(i32 %x)
  ret void
}

define void @forward(ptr %f, i32 signext %x) {
  call void @apply(ptr %f, i32 %x)
  ret void
}

define void @mode(i32 %mode, i32 %x) noinline {
  switch i32 %mode, label %slow [ i32 4, label %fast ]
slow:
  call void @a(i32 %x)
  call void @a(i32 %x)
  ret void
fast:
  call void @b(i32 %x)
  ret void
}

define void @clear(ptr %p) memory(argmem: write) {
  store i32 0, ptr %p
  ret void
}

define weak void @replaceable(ptr %f) {
  call void %f(i32 0)
  ret void
}

define void @caller(i32 %x) {
  call void @forward(ptr nonnull @a, i32 signext 1)
  call void @forward(ptr @b, i32 signext 2)
  call void @forward(ptr @b, i32 signext 3)
  call void @mode(i32 4, i32 %x)
  call void @clear(ptr @state)
  call void @replaceable(ptr @a)
  ret void
}
