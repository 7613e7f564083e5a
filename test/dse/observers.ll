; RUN: opt -S -passes=dse -verify-each -verify-semantics -pass-remarks-missed=dse %s 2>%t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t

declare void @may_throw() memory(none) willreturn
declare void @may_exit() memory(inaccessiblemem: readwrite) nounwind
declare void @takes_copy(ptr byval(i32)) memory(none) nounwind willreturn
declare i32 @setjmp(ptr) returns_twice
declare void @jump() noreturn
declare void @free(ptr allocptr) allockind("free") nounwind willreturn memory(argmem: readwrite)
declare i32 @personality(...)

; CHECK-LABEL: @unwinding(
; CHECK-NEXT:    store i32 1, ptr %p
; CHECK-NEXT:    call void @may_throw()
define void @unwinding(ptr %p, ptr noalias dead_on_unwind %result) {
  store i32 1, ptr %p
  store i32 1, ptr %result
  call void @may_throw()
  store i32 2, ptr %p
  store i32 2, ptr %result
  ret void
}

; The pad catches only one type, so other exceptions pass it by.
; CHECK-LABEL: @uncaught(
; CHECK-NEXT:    store i32 1
define void @uncaught(ptr %p) personality ptr @personality {
  store i32 1, ptr %p
  invoke void @may_throw() to label %exit unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr @personality
  br label %exit
exit:
  store i32 2, ptr %p
  ret void
}

; CHECK-LABEL: @exiting(
; CHECK-NEXT:    store i32 1
define void @exiting(ptr %p) {
  store i32 1, ptr %p
  call void @may_exit()
  store i32 2, ptr %p
  ret void
}

; CHECK-LABEL: @released(
; CHECK-NEXT:    store i32 1
define void @released(ptr %p, ptr noalias %flag) {
  store i32 1, ptr %p
  store atomic i32 1, ptr %flag release, align 4
  store i32 2, ptr %p
  ret void
}

; CHECK-LABEL: @volatile(
; CHECK-NEXT:    store volatile
; CHECK-NEXT:    call void @llvm.memset
define void @volatile(ptr %p) {
  store volatile i32 1, ptr %p
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 true)
  store i32 2, ptr %p
  ret void
}

; CHECK-LABEL: @copied_for_a_call(
; CHECK:         store i32 1
define void @copied_for_a_call() {
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @takes_copy(ptr byval(i32) %slot)
  ret void
}

; CHECK-LABEL: @longjmp(
; CHECK:         store i32 1
; REMARK:      no store erased: control may come back into the function
define i32 @longjmp(ptr %env) {
  %slot = alloca i32
  %again = call i32 @setjmp(ptr %env)
  %first = icmp eq i32 %again, 0
  br i1 %first, label %leave, label %back
leave:
  store i32 1, ptr %slot
  call void @jump()
  unreachable
back:
  %v = load i32, ptr %slot
  ret i32 %v
}

; CHECK-LABEL: @suspension(
; CHECK-NEXT:    store i32 1
define void @suspension(ptr noalias %p) presplitcoroutine {
  store i32 1, ptr %p
  %s = call i8 @llvm.coro.suspend(token none, i1 false)
  store i32 2, ptr %p
  ret void
}

; A store of the same bits under another tag gives the memory that type.
; CHECK-LABEL: @retypes(
; CHECK:         store i64 %v
define void @retypes(ptr %p) {
  %v = load i64, ptr %p, !tbaa !3
  store i64 %v, ptr %p, !tbaa !4
  ret void
}

; CHECK-LABEL: @freed(
; CHECK-NEXT:    call void @free
define void @freed(ptr %p) {
  store i32 1, ptr %p
  call void @free(ptr %p)
  ret void
}

!0 = !{!"types"}
!1 = !{!"long", !0, i64 0}
!2 = !{!"long long", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
