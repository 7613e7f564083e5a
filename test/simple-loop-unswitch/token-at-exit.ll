; The exit uses a token of the loop, so it cannot be reached around the loop.
; RUN: opt -S -verify-each -passes='simple-loop-unswitch<nontrivial>' %s | FileCheck %s

declare token @llvm.example.open() nounwind willreturn memory(none)
declare void @llvm.example.close(token)
declare void @work()

; CHECK:      loop:
; CHECK-NEXT:   %t = call token
; CHECK-NEXT:   br i1 %stop, label %done, label %body
define void @f(i1 %stop) {
entry:
  br label %loop
loop:
  %t = call token @llvm.example.open()
  br i1 %stop, label %done, label %body
body:
  call void @work()
  br label %loop
done:
  call void @llvm.example.close(token %t)
  ret void
}
