; RUN: opt -S -passes='simple-loop-unswitch<nontrivial>' -unswitch-threshold=12 -unswitch-num-initial-unscaled-candidates=1 \
; RUN:   -only-function=three_tests -pass-remarks-missed=unswitch %s 2>&1 | FileCheck %s --check-prefix=BUDGET
; BUDGET: left of a budget of 12

; Without the multiplier, the threshold alone decides: each of the eight outcomes gets its loop.
; RUN: opt -S -passes='simple-loop-unswitch<nontrivial>' -unswitch-threshold=12 -unswitch-num-initial-unscaled-candidates=1 \
; RUN:   -only-function=three_tests -enable-unswitch-cost-multiplier=false %s | FileCheck %s --check-prefix=ALL
; ALL-COUNT-8: call i1 @more()
; ALL-NOT:     call i1 @more()
; ALL:         define void @siblings

; RUN: opt -disable-output -passes='simple-loop-unswitch<nontrivial>' -unswitch-threshold=6 -only-function=siblings \
; RUN:   -unswitch-siblings-toplevel-div=3 -pass-remarks=unswitch %s 2>&1 | FileCheck %s --check-prefix=FEW
; FEW-COUNT-3: unswitched loop
; RUN: opt -disable-output -passes='simple-loop-unswitch<nontrivial>' -unswitch-threshold=6 -only-function=siblings \
; RUN:   -unswitch-siblings-toplevel-div=1 -pass-remarks-missed=unswitch %s 2>&1 | FileCheck %s --check-prefix=MANY
; MANY-COUNT-3: its siblings make count 3 times

define void @three_tests(i1 %c0, i1 %c1, i1 %c2) {
entry:
  br label %h0
h0:
  br i1 %c0, label %then0.0, label %next0.0
then0.0:
  call void @work(i32 0)
  br label %next0.0
next0.0:
  br i1 %c1, label %then0.1, label %next0.1
then0.1:
  call void @work(i32 1)
  br label %next0.1
next0.1:
  br i1 %c2, label %then0.2, label %next0.2
then0.2:
  call void @work(i32 2)
  br label %next0.2
next0.2:
  %more0 = call i1 @more()
  br i1 %more0, label %h0, label %done
done:
  ret void
}

define void @siblings(i1 %c0) {
entry:
  br label %h0
h0:
  br i1 %c0, label %then0.0, label %next0.0
then0.0:
  call void @work(i32 0)
  br label %next0.0
next0.0:
  %more0 = call i1 @more()
  br i1 %more0, label %h0, label %h1
h1:
  br i1 %c0, label %then1.0, label %next1.0
then1.0:
  call void @work(i32 0)
  br label %next1.0
next1.0:
  %more1 = call i1 @more()
  br i1 %more1, label %h1, label %h2
h2:
  br i1 %c0, label %then2.0, label %next2.0
then2.0:
  call void @work(i32 0)
  br label %next2.0
next2.0:
  %more2 = call i1 @more()
  br i1 %more2, label %h2, label %done
done:
  ret void
}

declare void @work(i32)
declare i1 @more()
