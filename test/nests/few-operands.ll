; RUN: opt -disable-output -passes='print<nests>' %s 2>&1 | FileCheck %s

; A call may have no argument, and a getelementptr no index.

; CHECK-LABEL: nest i in call_as_size:
; CHECK-NEXT:    for i = 0 to size - 1
define void @call_as_size(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %at
  %next = add nuw nsw i64 %i, 1
  %size = call i64 @size()
  %more = icmp slt i64 %next, %size
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare i64 @size() speculatable nounwind willreturn memory(none)

; CHECK-LABEL: nest i in step_without_index:
; CHECK:         a[0] = i
define void @step_without_index(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = phi ptr [ %a, %entry ], [ %same, %loop ]
  store i64 %i, ptr %p
  %same = getelementptr i64, ptr %p
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
