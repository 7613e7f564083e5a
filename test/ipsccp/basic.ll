; RUN: opt -S -passes=ipsccp -verify-each -verify-semantics %s | FileCheck %s

@verbose = internal global i32 0
@count = internal global i32 0
@cell = global i32 0
declare void @use(i32)
declare void @keep(ptr)

; The scale stays the same through the recursion, and the depth does not.
; CHECK-LABEL: define internal i32 @scaled(
; CHECK:         call void @use(i32 %depth)
; CHECK:         ret i32 4
define internal i32 @scaled(i32 %scale, i32 %depth) {
  call void @use(i32 %depth)
  %last = icmp eq i32 %depth, 3
  br i1 %last, label %done, label %again
again:
  %deeper = add i32 %depth, 1
  %r = call i32 @scaled(i32 %scale, i32 %deeper)
  ret i32 %r
done:
  ret i32 %scale
}

; CHECK-LABEL: define internal void @escaped(
; CHECK-NEXT:    call void @use(i32 %x)
define internal void @escaped(i32 %x) {
  call void @use(i32 %x)
  ret void
}

define linkonce_odr i32 @replaceable() {
  ret i32 1
}

; CHECK:       ; Function Attrs: memory(write, inaccessiblemem: none, target_mem0: none, target_mem1: none)
; CHECK-LABEL: define internal void @through(
; CHECK-NEXT:    store i32 1, ptr @cell
define internal void @through(ptr %p) memory(argmem: write) {
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: define internal void @copied(
; CHECK-NEXT:    store i32 2, ptr %p
define internal void @copied(ptr byval(i32) %p) {
  store i32 2, ptr %p
  ret void
}

; CHECK-LABEL: define i32 @main(
; CHECK-NOT:     @verbose
; CHECK:         store i32 %more, ptr @count
; CHECK:         %sum = add i32 4, %odr
define i32 @main() {
  store i32 0, ptr @verbose
  %level = load i32, ptr @verbose
  call void @use(i32 %level)
  %old = load i32, ptr @count
  %more = add i32 %old, 1
  store i32 %more, ptr @count
  call void @keep(ptr @escaped)
  call void @escaped(i32 1)
  call void @through(ptr @cell)
  call void @copied(ptr byval(i32) @cell)
  %four = call i32 @scaled(i32 4, i32 0)
  %odr = call i32 @replaceable()
  %sum = add i32 %four, %odr
  ret i32 %sum
}

define i32 @five() {
  ret i32 5
}

; CHECK-LABEL: define i32 @forwards(
; CHECK:         ret i32 %r
define i32 @forwards() {
  %r = musttail call i32 @five()
  ret i32 %r
}

; The linker may drop a comdat's local member, and a thread's variable has an address in each thread.
$group = comdat any
@member = internal global i32 0, comdat($group)
@own = thread_local global i32 0
@shared = internal global ptr undef

; CHECK-LABEL: define internal void @outside(
; CHECK-NEXT:    call void @keep(ptr %p)
; CHECK:         call void @keep(ptr %q)
define internal void @outside(ptr %p) {
  call void @keep(ptr %p)
  %q = load ptr, ptr @shared
  call void @keep(ptr %q)
  ret void
}

define linkonce_odr void @group() comdat {
  store ptr @own, ptr @shared
  call void @outside(ptr @member)
  ret void
}
