; A count beyond the limit is refused with a warning, and never eats the machine.
; RUN: opt -disable-output -passes=loop-unroll -unroll-count=1000000000 %s 2>&1 | FileCheck %s
; RUN: opt -disable-output -passes=loop-unroll -unroll-count=1000000000 -unroll-threshold=4294967295 %s 2>&1 | FileCheck %s
; RUN: opt -disable-output -passes=loop-unroll -unroll-peel-count=1000000000 %s 2>&1 | FileCheck %s
; RUN: not opt -disable-output -passes=loop-unroll -unroll-count=2 -unroll-peel-count=2 %s 2>&1 | FileCheck %s --check-prefix=BOTH
; CHECK: warning: {{.*}}1000000000 copies of 4 instructions exceed the limit of 524288 instructions per loop
; BOTH: -unroll-count and -unroll-peel-count exclude each other

define i32 @count(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}
