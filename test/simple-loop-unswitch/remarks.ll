; Each decision is explained, with its numbers.
; RUN: opt -disable-output -passes='simple-loop-unswitch<nontrivial>' -pass-remarks=unswitch -pass-remarks-missed=unswitch %s 2>&1 | FileCheck %s
; RUN: opt -disable-output -passes='simple-loop-unswitch<nontrivial>' -unswitch-threshold=1 -pass-remarks-missed=unswitch %s 2>&1 | FileCheck %s --check-prefix=COST
; RUN: opt -disable-output -passes=simple-loop-unswitch -pass-remarks-missed=unswitch %s 2>&1 | FileCheck %s --check-prefix=OFF
; COST: loop not unswitched: it would grow by {{[0-9]+}}, and the threshold is 1
; OFF: loop not unswitched: that takes a copy of the loop, and the parameter 'nontrivial' is off

declare void @work()
declare void @barrier() convergent
declare void @once() noduplicate

; CHECK: unswitched loop on an invariant branch (cost={{[0-9]+}}, threshold=50, budget left={{[0-9]+}})
define void @plain(i1 %flag) {
entry:
  br label %loop
loop:
  br i1 %flag, label %then, label %loop
then:
  call void @work()
  br label %loop
}

; CHECK: loop not unswitched: it contains a convergent call
define void @convergent(i1 %flag) {
entry:
  br label %loop
loop:
  br i1 %flag, label %then, label %loop
then:
  call void @barrier()
  br label %loop
}

; CHECK: loop not unswitched: it cannot be copied because it contains a noduplicate call
define void @noduplicate(i1 %flag) {
entry:
  br label %loop
loop:
  br i1 %flag, label %then, label %loop
then:
  call void @once()
  br label %loop
}

; CHECK: loop not unswitched: its function is optimised for size
define void @small(i1 %flag) optsize {
entry:
  br label %loop
loop:
  br i1 %flag, label %then, label %loop
then:
  call void @work()
  br label %loop
}
