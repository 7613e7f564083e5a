; Edges that decide a branch go past it, and the values of its block get phis.
; RUN: opt -S -passes='jump-threading' -verify-each -verify-semantics %s | FileCheck %s

; CHECK-LABEL: @option(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br i1 %c, label %some, label %next.thread
; CHECK:      next.thread:
; CHECK-NEXT:   br label %done
; CHECK:      some:
; CHECK-NEXT:   call void @work()
; CHECK-NEXT:   br label %next.thread1
; CHECK:      next.thread1:
; CHECK-NEXT:   %twice = shl i8 %x, 1
; CHECK-NEXT:   br label %body
; CHECK:      body:
; CHECK-NEXT:   call void @work()
; CHECK-NEXT:   br label %done
; CHECK:      done:
; CHECK-NEXT:   %twice2 = phi i8 [ %twice, %body ], [ 14, %next.thread ]
; CHECK-NEXT:   ret i8 %twice2
define i8 @option(i1 %c, i8 %x) {
entry:
  br i1 %c, label %some, label %next
some:
  call void @work()
  br label %next
next:
  %tag = phi i8 [ 0, %entry ], [ 1, %some ]
  %item = phi i8 [ 7, %entry ], [ %x, %some ]
  %twice = shl i8 %item, 1
  %end = icmp eq i8 %tag, 0
  br i1 %end, label %done, label %body
body:
  call void @work()
  br label %done
done:
  ret i8 %twice
}

; CHECK-LABEL: @implied(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %small = icmp ult i8 %x, 5
; CHECK-NEXT:   br i1 %small, label %next.thread, label %large
; CHECK:      next.thread:
; CHECK-NEXT:   br label %yes
; CHECK:      large:
; CHECK-NEXT:   call void @work()
; CHECK-NEXT:   br label %next
; CHECK:      next:
; CHECK-NEXT:   %fits = icmp ult i8 %x, 9
; CHECK-NEXT:   br i1 %fits, label %yes, label %no
; CHECK:      yes:
; CHECK-NEXT:   ret i8 1
; CHECK:      no:
; CHECK-NEXT:   ret i8 0
define i8 @implied(i8 %x) {
entry:
  %small = icmp ult i8 %x, 5
  br i1 %small, label %next, label %large
large:
  call void @work()
  br label %next
next:
  %fits = icmp ult i8 %x, 9
  br i1 %fits, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}

; CHECK-LABEL: @through_phi(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %some = icmp ne i8 %x, 0
; CHECK-NEXT:   br i1 %some, label %next.thread, label %other
; CHECK:      next.thread:
; CHECK-NEXT:   br label %yes
; CHECK:      other:
; CHECK-NEXT:   br label %next
; CHECK:      next:
; CHECK-NEXT:   %none = icmp eq i8 %y, 0
; CHECK-NEXT:   br i1 %none, label %no, label %yes
; CHECK:      yes:
; CHECK-NEXT:   %v = phi i8 [ %y, %next ], [ %x, %next.thread ]
; CHECK-NEXT:   ret i8 %v
; CHECK:      no:
; CHECK-NEXT:   ret i8 9
define i8 @through_phi(i8 %x, i8 %y) {
entry:
  %some = icmp ne i8 %x, 0
  br i1 %some, label %next, label %other
other:
  br label %next
next:
  %v = phi i8 [ %x, %entry ], [ %y, %other ]
  %none = icmp eq i8 %v, 0
  br i1 %none, label %no, label %yes
yes:
  ret i8 %v
no:
  ret i8 9
}

; CHECK-LABEL: @cases(
; CHECK-NEXT: entry:
; CHECK-NEXT:   switch i8 %x, label %other [
; CHECK-NEXT:     i8 1, label %next.thread
; CHECK-NEXT:     i8 2, label %next.thread
; CHECK-NEXT:   ]
; CHECK:      next.thread:
; CHECK-NEXT:   br label %yes
; CHECK:      other:
; CHECK-NEXT:   br label %next
; CHECK:      next:
; CHECK-NEXT:   switch i8 %x, label %no [
; CHECK-NEXT:     i8 5, label %yes
; CHECK-NEXT:   ]
; CHECK:      yes:
; CHECK-NEXT:   %v = phi i8 [ %x, %next ], [ 5, %next.thread ]
; CHECK-NEXT:   ret i8 %v
; CHECK:      no:
; CHECK-NEXT:   ret i8 0
define i8 @cases(i8 %x) {
entry:
  switch i8 %x, label %other [ i8 1, label %next i8 2, label %next ]
other:
  br label %next
next:
  %v = phi i8 [ 5, %entry ], [ 5, %entry ], [ %x, %other ]
  switch i8 %v, label %no [ i8 5, label %yes ]
yes:
  ret i8 %v
no:
  ret i8 0
}

; A way around the head would be a second entry to the loop.
; CHECK-LABEL: @head(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %head
; CHECK:      head:
; CHECK-NEXT:   %i = phi i8 [ 0, %entry ], [ %next, %body ]
; CHECK-NEXT:   %more = icmp ult i8 %i, 9
; CHECK-NEXT:   br i1 %more, label %body, label %done
; CHECK:      body:
; CHECK-NEXT:   %next = add i8 %i, 1
; CHECK-NEXT:   br label %head
; CHECK:      done:
; CHECK-NEXT:   ret i8 %i
define i8 @head(i8 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i8 %i, 9
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %head
done:
  ret i8 %i
}

; CHECK-LABEL: @convergent(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br i1 %c, label %some, label %next
; CHECK:      some:
; CHECK-NEXT:   br label %next
; CHECK:      next:
; CHECK-NEXT:   call void @work()
; CHECK-NEXT:   br i1 %c, label %yes, label %no
; CHECK:      yes:
; CHECK-NEXT:   ret i8 1
; CHECK:      no:
; CHECK-NEXT:   ret i8 0
define i8 @convergent(i1 %c) {
entry:
  br i1 %c, label %some, label %next
some:
  br label %next
next:
  call void @work() convergent
  br i1 %c, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}

declare void @work()

; The product is a NaN, whose sign at run time need not be the one that it folds to.
; CHECK-LABEL: @sign_of_nan(
; CHECK-NOT:    .thread
; CHECK:        br i1 %negative, label %flip, label %keep
define i32 @sign_of_nan(i1 %c, float %z) {
entry:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %x = phi float [ 0x7FF0000000000000, %entry ], [ %z, %other ]
  %product = fmul float %x, 0.0
  %bits = bitcast float %product to i32
  %negative = icmp slt i32 %bits, 0
  br i1 %negative, label %flip, label %keep
flip:
  ret i32 0
keep:
  ret i32 %bits
}
