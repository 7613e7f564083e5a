; What is hoisted, what is not, and which promises survive speculation.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -verify-semantics -passes=licm %s | FileCheck %s
; RUN: opt -S -passes='licm<no-allowspeculation>' %s | FileCheck %s --check-prefix=CAREFUL

@g = global i32 0
declare void @use(i32) nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @may_throw() willreturn memory(inaccessiblemem: readwrite)
declare i32 @peek(ptr) nounwind willreturn memory(argmem: read)
declare i32 @lanes(i32) convergent nounwind willreturn memory(none)

; CHECK-LABEL: @promises(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %sure = load i32, ptr %p, align 4, !range !{{[0-9]+}}, !noundef
; CHECK-NEXT:    %guess = load i32, ptr @g, align 4, !range !{{[0-9]+$}}
; CHECK-NEXT:    %sum = add nsw i32 %sure, %guess
; CHECK-NEXT:    br label %loop
; CHECK:       then:
; CHECK-NEXT:    %unsafe = load i32, ptr %q
; CAREFUL-LABEL: @promises(
; CAREFUL-NEXT:  entry:
; CAREFUL-NEXT:    %sure = load
; CAREFUL-NEXT:    br label %loop
define void @promises(ptr %p, ptr %q, i1 %c, i1 %again) {
entry:
  br label %loop
loop:
  %sure = load i32, ptr %p, !range !0, !noundef !{}
  br i1 %c, label %then, label %latch
then:
  %guess = load i32, ptr @g, !range !0, !noundef !{}
  %unsafe = load i32, ptr %q
  %sum = add nsw i32 %sure, %guess
  call void @use(i32 %sum)
  call void @use(i32 %unsafe)
  br label %latch
latch:
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @stays(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
define void @stays(ptr %p, i32 %x, i1 %again) {
entry:
  br label %loop
loop:
  %convergent = call i32 @lanes(i32 %x)
  %volatile = load volatile i32, ptr %p
  %acquire = load atomic i32, ptr %p acquire, align 4
  %published = load i32, ptr @g
  call void @may_throw()
  %quotient = udiv i32 100, %x
  call void @use(i32 %convergent)
  call void @use(i32 %published)
  call void @use(i32 %quotient)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; The first iteration passes the test, and both arms of the diamond lead on.
; CHECK-LABEL: @first_iteration(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %v = call i32 @peek(ptr %p)
define void @first_iteration(ptr %p, ptr noalias %out, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %join ]
  %more = icmp ult i32 %i, 3
  br i1 %more, label %body, label %exit
body:
  br i1 %c, label %then, label %join
then:
  store i32 %i, ptr %out
  br label %join
join:
  %v = call i32 @peek(ptr %p)
  call void @use(i32 %v)
  %next = add i32 %i, 1
  br label %loop
exit:
  ret void
}

; The first inner loop ends, and the second may not.
; CHECK-LABEL: @behind_subloops(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %a = load i32, ptr %p
; CHECK-NEXT:    br label %loop
define void @behind_subloops(ptr %p, ptr %q, i1 %spin, i1 %again) {
entry:
  br label %loop
loop:
  br label %counted
counted:
  %i = phi i32 [ 0, %loop ], [ %next, %counted ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %counted, label %middle
middle:
  %a = load i32, ptr %p
  call void @use(i32 %a)
  br label %endless
endless:
  br i1 %spin, label %endless, label %latch
latch:
  %b = load i32, ptr %q
  call void @use(i32 %b)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Equal instructions become one, with the promises of both.
; CHECK-LABEL: @twins(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %a = add nsw i32 %x, 1
; CHECK-NEXT:    br label %loop
define void @twins(i32 %x, i1 %again) {
entry:
  br label %loop
loop:
  %a = add nuw nsw i32 %x, 1
  %b = add nsw i32 %x, 1
  call void @use(i32 %a)
  call void @use(i32 %b)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; The store to %p goes, and its load follows. The first load of %q sees an older value.
; CHECK-LABEL: @stores(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    store i32 1, ptr %p
; CHECK-NEXT:    %after = load i32, ptr %p
; CHECK:       loop:
; CHECK:         store i32 2, ptr %q
define void @stores(ptr noalias %p, ptr %q, i1 %again) {
entry:
  br label %loop
loop:
  %before = load i32, ptr %q
  store i32 1, ptr %p
  store i32 2, ptr %q
  %after = load i32, ptr %p
  call void @use(i32 %before)
  call void @use(i32 %after)
  call void @may_throw()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; A coroutine may resume on another thread.
; CHECK-LABEL: @coroutine(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
@local = thread_local global i32 0
define void @coroutine(i1 %again) presplitcoroutine {
entry:
  br label %loop
loop:
  %p = call ptr @llvm.threadlocal.address.p0(ptr @local)
  store volatile i32 0, ptr %p
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

!0 = !{i32 0, i32 100}
