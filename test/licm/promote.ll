; When memory is kept in a register, and when its stores must stay in the loop.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -verify-semantics -passes=licm %s | FileCheck %s
; RUN: opt -S -passes=licm -disable-licm-promotion %s | FileCheck %s --check-prefix=OFF
; OFF-NOT: .promoted

@g = global i32 0
declare void @keep(ptr)
declare void @may_throw() willreturn memory(inaccessiblemem: readwrite)
declare void @may_jump() nounwind
declare i32 @personality(...)

; Each iteration stores.
; CHECK-LABEL: @always(
; CHECK:       loop:
; CHECK-NOT:     {{load|store}}
; CHECK:       exit:
; CHECK:         store i32
define void @always(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %p
  %new = add i32 %old, %i
  store i32 %new, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Another thread may use the global while this one does not store to it.
; CHECK-LABEL: @shared(
; CHECK:       loop:
; CHECK-NOT:     load
; CHECK:         store i32 %new
; CHECK:       exit:
; CHECK-NOT:     store
define void @shared() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %then, label %latch
then:
  %old = load i32, ptr @g
  %new = add i32 %old, %i
  store i32 %new, ptr @g
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The pointer may be invalid if it is never used.
; CHECK-LABEL: @maybe_invalid(
; CHECK:       loop:
; CHECK:         %old = load
; CHECK:       exit:
; CHECK-NOT:     store
define void @maybe_invalid(ptr noalias %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %then, label %latch
then:
  %old = load i32, ptr %p
  %new = add i32 %old, %i
  store i32 %new, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Readable is not writable.
; CHECK-LABEL: @maybe_read_only(
; CHECK:       loop:
; CHECK-NOT:     load
; CHECK:         store i32 %new
; CHECK:       exit:
; CHECK-NOT:     store
define void @maybe_read_only(ptr noalias align 4 dereferenceable(4) %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %then, label %latch
then:
  %old = load i32, ptr %p
  %new = add i32 %old, %i
  store i32 %new, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The caller vouches for it.
; CHECK-LABEL: @writable(
; CHECK:       loop:
; CHECK-NOT:     {{load|store}}
; CHECK:       exit:
; CHECK:         store i32
define void @writable(ptr noalias writable align 4 dereferenceable(4) %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %then, label %latch
then:
  %old = load i32, ptr %p
  %new = add i32 %old, %i
  store i32 %new, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; No other thread knows the slot yet.
; CHECK-LABEL: @escapes_later(
; CHECK:       loop:
; CHECK-NOT:     {{load|store}}
; CHECK:       exit:
; CHECK:         store i32
define void @escapes_later() {
entry:
  %p = alloca i32
  store i32 0, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %then, label %latch
then:
  %old = load i32, ptr %p
  %new = add i32 %old, %i
  store i32 %new, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  call void @keep(ptr %p)
  ret void
}

; Another thread may know the slot.
; CHECK-LABEL: @escapes_earlier(
; CHECK:       loop:
; CHECK-NOT:     load
; CHECK:         store i32 %new
; CHECK:       exit:
; CHECK-NOT:     store
define void @escapes_earlier() {
entry:
  %p = alloca i32
  store i32 0, ptr %p
  call void @keep(ptr %p)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %then, label %latch
then:
  %old = load i32, ptr %p
  %new = add i32 %old, %i
  store i32 %new, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; An extra load could be reported as a race.
; CHECK-LABEL: @sanitized(
; CHECK:       loop:
; CHECK:         %old = load
; CHECK:       exit:
; CHECK-NOT:     store
define void @sanitized() sanitize_thread {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %then, label %latch
then:
  %old = load i32, ptr @g
  %new = add i32 %old, %i
  store i32 %new, ptr @g
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A caller that catches the exception must see the stores.
; CHECK-LABEL: @throws(
; CHECK:       loop:
; CHECK-NOT:     load
; CHECK:         store i32 %new
; CHECK:       exit:
; CHECK-NOT:     store
define void @throws(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %p
  %new = add i32 %old, %i
  store i32 %new, ptr %p
  call void @may_throw()
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The slot dies with the frame.
; CHECK-LABEL: @throws_with_slot(
; CHECK:       loop:
; CHECK-NOT:     {{load|store}}
; CHECK:       exit:
; CHECK:         store i32
define void @throws_with_slot() {
entry:
  %p = alloca i32
  store i32 0, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %p
  %new = add i32 %old, %i
  store i32 %new, ptr %p
  call void @may_throw()
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  call void @keep(ptr %p)
  ret void
}

; The call may be a longjmp.
; CHECK-LABEL: @jumps(
; CHECK:       loop:
; CHECK-NOT:     load
; CHECK:         store i32 %new
; CHECK:       exit:
; CHECK-NOT:     store
define void @jumps(ptr noalias %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %p
  %new = add i32 %old, %i
  store i32 %new, ptr %p
  call void @may_jump()
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Every exception passes a cleanup.
; CHECK-LABEL: @cleanup(
; CHECK:       loop:
; CHECK-NOT:     {{load|store}}
; CHECK:         landingpad
; CHECK:         store i32
; CHECK:       exit:
; CHECK:         store i32
define void @cleanup(ptr %p) personality ptr @personality {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %p
  %new = add i32 %old, %i
  store i32 %new, ptr %p
  invoke void @may_throw() to label %on unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
on:
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Other exceptions skip the pad.
; CHECK-LABEL: @catch(
; CHECK:       loop:
; CHECK-NOT:     load
; CHECK:         store i32 %new
; CHECK:       exit:
; CHECK-NOT:     store
define void @catch(ptr %p) personality ptr @personality {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %p
  %new = add i32 %old, %i
  store i32 %new, ptr %p
  invoke void @may_throw() to label %on unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr @g
  resume { ptr, i32 } %e
on:
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Another access reads it.
; CHECK-LABEL: @read_in_part(
; CHECK:       loop:
; CHECK-NOT:     load i32
; CHECK:         store i32 %new
; CHECK:       exit:
; CHECK-NOT:     store
define void @read_in_part(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %p
  %new = add i32 %old, %i
  store i32 %new, ptr %p
  %byte = load volatile i8, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Another access may write it.
; CHECK-LABEL: @overwritten(
; CHECK:       loop:
; CHECK:         %old = load
; CHECK:       exit:
; CHECK-NOT:     store
define void @overwritten(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %p
  %new = add i32 %old, %i
  store i32 %new, ptr %p
  store i32 0, ptr %q
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Another thread may be waiting for it.
; CHECK-LABEL: @fenced(
; CHECK:       loop:
; CHECK:         %old = load
; CHECK:       exit:
; CHECK-NOT:     store
define void @fenced(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %p
  %new = add i32 %old, %i
  store i32 %new, ptr %p
  fence release
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Each access counts.
; CHECK-LABEL: @volatile(
; CHECK:       loop:
; CHECK:         %old = load
; CHECK:       exit:
; CHECK-NOT:     store
define void @volatile(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %old = load volatile i32, ptr %p
  %new = add i32 %old, %i
  store volatile i32 %new, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The accesses stay atomic.
; CHECK-LABEL: @unordered(
; CHECK:         %p.promoted = load atomic i32, ptr %p unordered
; CHECK:       exit:
; CHECK:         store atomic i32 {{.*}} unordered
define void @unordered(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %old = load atomic i32, ptr %p unordered, align 4
  %new = add i32 %old, %i
  store atomic i32 %new, ptr %p unordered, align 4
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Other threads must see progress.
; CHECK-LABEL: @monotonic(
; CHECK:       loop:
; CHECK:         %old = load
; CHECK:       exit:
; CHECK-NOT:     store
define void @monotonic(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %old = load atomic i32, ptr %p monotonic, align 4
  %new = add i32 %old, %i
  store atomic i32 %new, ptr %p monotonic, align 4
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
