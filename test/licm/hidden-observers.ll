; Code that no edge leads to may see what the loop does.
; RUN: opt -S -verify-each -passes='loop-mssa(licm)' %s | FileCheck %s
declare i32 @_setjmp(ptr) returns_twice
declare noalias ptr @malloc(i64)
declare i1 @step()

; The call may jump back to the setjmp, behind which the cell is read.
; CHECK-LABEL: @jumps_back(
; CHECK:       loop:
; CHECK:         store i32 %i, ptr %cell
; CHECK-NEXT:    call i1 @step()
define i32 @jumps_back(ptr %env) {
entry:
  %cell = call ptr @malloc(i64 4)
  %mark = call i32 @_setjmp(ptr %env)
  %back = icmp ne i32 %mark, 0
  br i1 %back, label %done, label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  store i32 %i, ptr %cell
  %more = call i1 @step()
  br i1 %more, label %loop, label %done
done:
  %r = load i32, ptr %cell
  ret i32 %r
}

; The caller of a coroutine runs while that is suspended, whatever noalias says.
; CHECK-LABEL: @suspends(
; CHECK:       loop:
; CHECK-NEXT:    load i32, ptr %p
define void @suspends(ptr noalias readonly %p, ptr %out) presplitcoroutine {
  br label %loop
loop:
  %v = load i32, ptr %p
  store volatile i32 %v, ptr %out
  %how = call i8 @llvm.coro.suspend(token none, i1 false)
  %resumed = icmp eq i8 %how, 0
  br i1 %resumed, label %loop, label %exit
exit:
  ret void
}
