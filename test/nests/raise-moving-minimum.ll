; RUN: opt -passes=nest-opt -print-nests -disable-output %s 2>&1 | FileCheck %s

; For an odd n, i and n - i pass each other, and meet only after they have wrapped, or not at all.
; CHECK: the number of trips is not an affine function
target triple = "x86_64-unknown-linux-gnu"

define void @passing(ptr %a, i8 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %index = zext i8 %i to i64
  %at = getelementptr inbounds i32, ptr %a, i64 %index
  store i32 1, ptr %at
  %i.next = add i8 %i, 1
  %left = sub i8 %n, %i.next
  %end = call i8 @llvm.umin.i8(i8 %left, i8 %m)
  %more = icmp ne i8 %i.next, %end
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
