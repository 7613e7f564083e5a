; RUN: opt -S -passes=indvars -verify-each -verify-semantics -pass-remarks=indvars %s 2>%t | FileCheck %s
; RUN: FileCheck --check-prefix=REMARK %s <%t
; RUN: opt -S -passes='indvars<no-widen;no-exit-tests>' %s | FileCheck --check-prefix=PLAIN %s

target datalayout = "n8:16:32:64"

declare void @use(i64)
declare void @show(double)

; REMARK: replaced the counter
; CHECK-LABEL: @twins(
; CHECK:         phi i64
; CHECK-NOT:     phi
; CHECK:         icmp ne i64
; PLAIN-LABEL: @twins(
; PLAIN:         phi i8
; PLAIN:         icmp slt i8
define void @twins(i8 %n) {
entry:
  %any = icmp sgt i8 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %j = phi i8 [ 0, %entry ], [ %j.next, %loop ]
  %index = sext i8 %j to i64
  call void @use(i64 %index)
  %i.next = add nsw i8 %i, 1
  %j.next = add nsw i8 %j, 1
  %more = icmp slt i8 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The counter that stays must not be poison where the other wraps.
; CHECK-LABEL: @twin_wraps(
; CHECK-NOT:     nsw
; CHECK:         ret i8
define i8 @twin_wraps(i8 noundef %start, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %start, %entry ], [ %i.next, %loop ]
  %j = phi i8 [ %start, %entry ], [ %j.next, %loop ]
  %i.next = add nsw i8 %i, 1
  %j.next = add i8 %j, 1
  store i8 %j.next, ptr %p
  %more = icmp ne i8 %j, 3
  br i1 %more, label %loop, label %done
done:
  ret i8 0
}

; REMARK: is always true
; REMARK: llvm.uadd.with.overflow never overflows
; CHECK-LABEL: @settled(
; CHECK-NOT:     {{urem|overflow|%inside}}
; CHECK:         call void @use(i64 %i)
; CHECK-NOT:     overflow
; CHECK:         ret void
define void @settled(i64 %n) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp ult i64 %i, %n
  br i1 %inside, label %body, label %failed
body:
  %wrapped = urem i64 %i, %n
  call void @use(i64 %wrapped)
  %pair = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %i, i64 1)
  %carry = extractvalue { i64, i1 } %pair, 1
  br i1 %carry, label %failed, label %latch
latch:
  %next = extractvalue { i64, i1 } %pair, 0
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
failed:
  call void @use(i64 -1)
  br label %done
done:
  ret void
}

; REMARK: the loop counts in integers
; CHECK-LABEL: @whole_numbers(
; CHECK:         phi i32
; CHECK:         sitofp i32
define void @whole_numbers() {
entry:
  br label %loop
loop:
  %x = phi double [ 1.0, %entry ], [ %next, %loop ]
  call void @show(double %x)
  %next = fadd double %x, 2.0
  %more = fcmp olt double %next, 10.0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; No integer becomes -0.0.
; CHECK-LABEL: @negative_zero(
; CHECK:         phi double
define void @negative_zero() {
entry:
  br label %loop
loop:
  %x = phi double [ -0.0, %entry ], [ %next, %loop ]
  call void @show(double %x)
  %next = fadd double %x, 2.0
  %more = fcmp olt double %next, 10.0
  br i1 %more, label %loop, label %done
done:
  ret void
}
