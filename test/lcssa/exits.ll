; Values leave each loop through a phi, and merge behind several exits. Tokens and lifetime markers get none.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=lcssa %s | FileCheck %s

declare i32 @next()
declare token @llvm.call.preallocated.setup(i32)
declare void @llvm.call.preallocated.teardown(token)

define i32 @nested(i1 %c) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %x = call i32 @next()
  br i1 %c, label %inner, label %latch
latch:
  br i1 %c, label %outer, label %done
done:
  ret i32 %x
}

define i32 @two_exits(i1 %c, i1 %d) {
entry:
  br label %loop
loop:
  %x = call i32 @next()
  br i1 %c, label %left, label %latch
latch:
  br i1 %d, label %right, label %loop
left:
  br label %done
right:
  br label %done
done:
  ret i32 %x
}

define void @no_phis(i1 %c) {
entry:
  br label %loop
loop:
  %slot = alloca i32
  %t = call token @llvm.call.preallocated.setup(i32 0)
  br i1 %c, label %loop, label %done
done:
  call void @llvm.lifetime.end.p0(ptr %slot)
  call void @llvm.call.preallocated.teardown(token %t)
  ret void
}
