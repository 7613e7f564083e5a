; Remarks call a value without a name by its type.
; RUN: opt -disable-output -passes=indvars -pass-remarks=indvars %s 2>&1 | FileCheck %s

; CHECK: replaced the counter <unnamed i8> by <unnamed i8>
; CHECK: the compare <unnamed i1> is always true
; CHECK: <unnamed i8> is computed without the loop
define i8 @f(ptr %p) {
entry:
  br label %loop
loop:
  %0 = phi i8 [ 0, %entry ], [ %3, %loop ]
  %1 = phi i8 [ 0, %entry ], [ %4, %loop ]
  %2 = icmp ult i8 %1, 20
  store i1 %2, ptr %p
  %3 = add i8 %0, 1
  %4 = add i8 %1, 1
  %more = icmp ult i8 %3, 10
  br i1 %more, label %loop, label %done
done:
  ret i8 %3
}
