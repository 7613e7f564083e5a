; RUN: opt -passes=nest-opt -print-nests -disable-output %s 2>&1 | FileCheck %s

; Operations that differ only in what they promise, or in their accuracy, are not the same.
target triple = "x86_64-unknown-linux-gnu"

declare i32 @scramble(i32) speculatable nounwind willreturn memory(none)

; CHECK-LABEL: in promise
; CHECK: a[i] = {{.*}}scramble({{.*}}scramble(
define void @promise(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %join ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %at
  %is.small = icmp ult i32 %x, 4
  br i1 %is.small, label %small, label %large
small:
  %bounded = call range(i32 0, 16) i32 @scramble(i32 %x)
  br label %join
large:
  %any = call i32 @scramble(i32 %x)
  br label %join
join:
  %y = phi i32 [ %bounded, %small ], [ %any, %large ]
  store i32 %y, ptr %at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: in accuracy
; CHECK: a[i] = {{.*}} / {{.*}} /
define void @accuracy(ptr %a, float %d, i1 %rough, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %join ]
  %at = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %at
  br i1 %rough, label %roughly, label %exactly
roughly:
  %near = fdiv float %x, %d, !fpmath !{float 2.5}
  br label %join
exactly:
  %exact = fdiv float %x, %d
  br label %join
join:
  %y = phi float [ %near, %roughly ], [ %exact, %exactly ]
  store float %y, ptr %at
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
