; A lifetime marker outside its alloca's loop cannot take a phi. All markers go: with the one in the loop
; left, the store would be to dead memory.
; RUN: opt -S -verify-each -passes=lcssa %s | FileCheck %s --implicit-check-not='call void @llvm.lifetime'

; CHECK: store i32 1, ptr %slot.lcssa
define void @f(i1 %c) {
entry:
  br label %loop
loop:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.lifetime.end.p0(ptr %slot)
  br i1 %c, label %loop, label %done
done:
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 1, ptr %slot
  ret void
}
