; RUN: opt -S -passes=loop-idiom -verify-each -verify-semantics -pass-remarks=loop-idiom -pass-remarks-missed=loop-idiom %s 2>%t | FileCheck %s
; RUN: FileCheck --check-prefix=REMARK %s <%t
; RUN: opt -S -passes=loop-idiom -disable-loop-idiom-all %s | not grep @llvm.mem

declare void @may_exit() memory(inaccessiblemem: write)

; REMARK: replaced the store in a loop by memset
; CHECK-LABEL: @fill(
; CHECK:         call void @llvm.memset.p0.i64(ptr align 2 %a, i8 0,
; CHECK-NOT:     store
; CHECK:         ret void
define void @fill(ptr %a, i8 %count) {
entry:
  %n = zext i8 %count to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %p = getelementptr i16, ptr %a, i64 %i
  store i16 0, ptr %p
  %more = icmp ult i64 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @fields(
; CHECK:         call void @llvm.memset.p0.i64(ptr align 2 %a, i8 -1,
; CHECK-NOT:     store
; CHECK:         ret void
define void @fields(ptr %a, i8 %count) {
entry:
  %n = zext i8 %count to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %p = getelementptr { i16, i16 }, ptr %a, i64 %i
  %q = getelementptr i8, ptr %p, i64 2
  store i16 -1, ptr %q
  store i16 -1, ptr %p
  %more = icmp ult i64 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; REMARK: by memcpy
; CHECK-LABEL: @copy(
; CHECK:         call void @llvm.memcpy.p0.p0.i64(ptr align 2 %a, ptr align 2 %b,
; CHECK-NOT:     store
; CHECK:         ret void
define void @copy(ptr noalias %a, ptr %b, i8 %count) {
entry:
  %n = zext i8 %count to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %p = getelementptr i16, ptr %a, i64 %i
  %q = getelementptr i16, ptr %b, i64 %i
  %x = load i16, ptr %q
  store i16 %x, ptr %p
  %more = icmp ult i64 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; REMARK: by memmove
; CHECK-LABEL: @shift_down(
; CHECK:         call void @llvm.memmove.p0.p0.i64(ptr align 2 %a,
; CHECK-NOT:     store
; CHECK:         ret void
define void @shift_down(ptr %a, i8 %count) {
entry:
  %n = zext i8 %count to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %p = getelementptr i16, ptr %a, i64 %i
  %q = getelementptr i16, ptr %a, i64 %next
  %x = load i16, ptr %q
  store i16 %x, ptr %p
  %more = icmp ult i64 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; REMARK: does not become memcpy: the loop may write what it reads
; CHECK-LABEL: @smear(
; CHECK-NOT:     @llvm.mem
; CHECK:         store
define void @smear(ptr %a, i8 %count) {
entry:
  %n = zext i8 %count to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %p = getelementptr i16, ptr %a, i64 %next
  %q = getelementptr i16, ptr %a, i64 %i
  %x = load i16, ptr %q
  store i16 %x, ptr %p
  %more = icmp ult i64 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @may_overlap(
; CHECK-NOT:     @llvm.mem
; CHECK:         store
define void @may_overlap(ptr %a, ptr %b, i8 %count) {
entry:
  %n = zext i8 %count to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %p = getelementptr i16, ptr %a, i64 %i
  %q = getelementptr i16, ptr %b, i64 %i
  %x = load i16, ptr %q
  store i16 %x, ptr %p
  %more = icmp ult i64 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; REMARK: does not become memset: the loop may stop halfway
; CHECK-LABEL: @may_stop(
; CHECK-NOT:     @llvm.mem
; CHECK:         store
define void @may_stop(ptr %a, i8 %count) {
entry:
  %n = zext i8 %count to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %p = getelementptr i16, ptr %a, i64 %i
  store i16 0, ptr %p
  call void @may_exit()
  %more = icmp ult i64 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; REMARK: something else in the loop may touch what it writes
; CHECK-LABEL: @reads_ahead(
; CHECK-NOT:     @llvm.mem
; CHECK:         store
define void @reads_ahead(ptr %a, ptr noalias %b, i8 %count) {
entry:
  %n = zext i8 %count to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %p = getelementptr i16, ptr %a, i64 %i
  store i16 0, ptr %p
  %q = getelementptr i16, ptr %a, i64 %next
  %x = load i16, ptr %q
  store i16 %x, ptr %b
  %more = icmp ult i64 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; REMARK: the function must not call that
; CHECK-LABEL: @freestanding(
; CHECK-NOT:     @llvm.mem
; CHECK:         store
define void @freestanding(ptr %a, i8 %count) "no-builtins" {
entry:
  %n = zext i8 %count to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %p = getelementptr i16, ptr %a, i64 %i
  store i16 0, ptr %p
  %more = icmp ult i64 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @memset(
; CHECK-NOT:     @llvm.mem
; CHECK:         store
define void @memset(ptr %a, i8 %count) {
entry:
  %n = zext i8 %count to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %p = getelementptr i16, ptr %a, i64 %i
  store i16 0, ptr %p
  %more = icmp ult i64 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @volatile(
; CHECK-NOT:     @llvm.mem
; CHECK:         store
define void @volatile(ptr %a, i8 %count) {
entry:
  %n = zext i8 %count to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %p = getelementptr i16, ptr %a, i64 %i
  store volatile i16 0, ptr %p
  %more = icmp ult i64 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @gaps(
; CHECK-NOT:     @llvm.mem
; CHECK:         store
define void @gaps(ptr %a, i8 %count) {
entry:
  %n = zext i8 %count to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %p = getelementptr i16, ptr %a, i64 %i
  store i8 0, ptr %p
  %more = icmp ult i64 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
