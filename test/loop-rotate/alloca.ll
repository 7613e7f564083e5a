; A copy of an alloca would put a phi between it and its lifetime markers.
; RUN: opt -disable-output -verify-each -passes=loop-rotate -pass-remarks-missed=loop-rotate %s 2>&1 | FileCheck %s

declare i1 @more()

; CHECK: loop not rotated: its header cannot be copied because it allocates stack memory
define void @f() {
entry:
  br label %test
test:
  %slot = alloca i32
  %go = call i1 @more()
  br i1 %go, label %body, label %done
body:
  call void @llvm.lifetime.start.p0(ptr %slot)
  br label %test
done:
  ret void
}
