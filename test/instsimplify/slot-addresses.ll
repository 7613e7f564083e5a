; Two slots whose lifetimes do not overlap may get one address.
; RUN: opt -S -passes=instsimplify %s | FileCheck %s

; CHECK-LABEL: @in_turn(
; CHECK:         ret i1 %same
define i1 @in_turn() {
  %early = alloca i64
  %late = alloca i64
  call void @llvm.lifetime.start.p0(ptr %early)
  call void @llvm.lifetime.end.p0(ptr %early)
  call void @llvm.lifetime.start.p0(ptr %late)
  %same = icmp eq ptr %early, %late
  ret i1 %same
}

; CHECK-LABEL: @together(
; CHECK:         ret i1 false
define i1 @together() {
  %early = alloca i64
  %late = alloca i64
  call void @llvm.lifetime.start.p0(ptr %early)
  br label %next
next:
  call void @llvm.lifetime.start.p0(ptr %late)
  %same = icmp eq ptr %early, %late
  ret i1 %same
}
