; A fresh object is filled in a loop that calls something which may be a release fence,
; and is published afterwards by a relaxed store. The filling must stay ahead of the call.
; RUN: opt -S -verify-each -passes='loop-mssa(licm)' %s -o %t.ll
; RUN: FileCheck %s --input-file=%t.ll
; CHECK-LABEL: define {{.*}}@fenced(
; CHECK: store i64 {{.*}}, ptr %cell
; CHECK: fence release
; CHECK-LABEL: define {{.*}}@called(
; CHECK: store i64 {{.*}}, ptr %cell
; CHECK: call void @barrier(

@mailbox = global ptr null
declare noalias ptr @malloc(i64)
declare void @barrier() nounwind willreturn

define void @fenced(i64 %n) {
entry:
  %cell = call noalias ptr @malloc(i64 8)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store i64 %i, ptr %cell
  fence release
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  store atomic ptr %cell, ptr @mailbox monotonic, align 8
  ret void
}

define void @called(i64 %n) {
entry:
  %cell = call noalias ptr @malloc(i64 8)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store i64 %i, ptr %cell
  call void @barrier()
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  store atomic ptr %cell, ptr @mailbox monotonic, align 8
  ret void
}
