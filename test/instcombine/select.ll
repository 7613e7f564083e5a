; Selects and phis.
; RUN: opt -S -passes='instcombine' -verify-each -verify-semantics %s | FileCheck %s

; CHECK-LABEL: @minimum(
; CHECK-NEXT:   %r = call i4 @llvm.smin.i4(i4 %x, i4 %y)
; CHECK-NEXT:   ret i4 %r
define i4 @minimum(i4 %x, i4 %y) {
  %c = icmp sgt i4 %x, %y
  %r = select i1 %c, i4 %y, i4 %x
  ret i4 %r
}

; CHECK-LABEL: @off_by_one(
; CHECK-NEXT:   %r = call i8 @llvm.smax.i8(i8 %x, i8 5)
; CHECK-NEXT:   ret i8 %r
define i8 @off_by_one(i8 %x) {
  %c = icmp sge i8 %x, 5
  %r = select i1 %c, i8 %x, i8 5
  ret i8 %r
}

; CHECK-LABEL: @off_by_two(
; CHECK-NEXT:   %c = icmp sgt i8 %x, 3
; CHECK-NEXT:   %r = select i1 %c, i8 %x, i8 5
; CHECK-NEXT:   ret i8 %r
define i8 @off_by_two(i8 %x) {
  %c = icmp sgt i8 %x, 3
  %r = select i1 %c, i8 %x, i8 5
  ret i8 %r
}

; CHECK-LABEL: @clamp(
; CHECK-NEXT:   %a = call i8 @llvm.smax.i8(i8 %x, i8 0)
; CHECK-NEXT:   %r = call i8 @llvm.smin.i8(i8 %a, i8 15)
; CHECK-NEXT:   ret i8 %r
define i8 @clamp(i8 %x) {
  %low = icmp slt i8 %x, 0
  %a = select i1 %low, i8 0, i8 %x
  %high = icmp sgt i8 %x, 15
  %r = select i1 %high, i8 15, i8 %a
  ret i8 %r
}

; CHECK-LABEL: @promoted(
; CHECK-NEXT:   %1 = call i4 @llvm.umin.i4(i4 %x, i4 -7)
; CHECK-NEXT:   %r = zext i4 %1 to i8
; CHECK-NEXT:   ret i8 %r
define i8 @promoted(i4 %x) {
  %a = zext i4 %x to i8
  %c = icmp slt i8 %a, 9
  %r = select i1 %c, i8 %a, i8 9
  ret i8 %r
}

; CHECK-LABEL: @truncated(
; CHECK-NEXT:   %1 = call i8 @llvm.smin.i8(i8 %x, i8 15)
; CHECK-NEXT:   %r = trunc i8 %1 to i4
; CHECK-NEXT:   ret i4 %r
define i4 @truncated(i8 %x) {
  %c = icmp sgt i8 %x, 15
  %a = trunc i8 %x to i4
  %r = select i1 %c, i4 -1, i4 %a
  ret i4 %r
}

; CHECK-LABEL: @both_promoted(
; CHECK-NEXT:   %1 = call i4 @llvm.umin.i4(i4 %x, i4 %y)
; CHECK-NEXT:   %r = zext i4 %1 to i8
; CHECK-NEXT:   ret i8 %r
define i8 @both_promoted(i4 %x, i4 %y) {
  %a = zext i4 %x to i8
  %b = zext i4 %y to i8
  %c = icmp slt i8 %a, %b
  %r = select i1 %c, i8 %a, i8 %b
  ret i8 %r
}

; CHECK-LABEL: @magnitude(
; CHECK-NEXT:   %r = call i8 @llvm.abs.i8(i8 %x, i1 true)
; CHECK-NEXT:   ret i8 %r
define i8 @magnitude(i8 %x) {
  %c = icmp slt i8 %x, 0
  %n = sub nsw i8 0, %x
  %r = select i1 %c, i8 %n, i8 %x
  ret i8 %r
}

; CHECK-LABEL: @distance(
; CHECK-NEXT:   %a = sub nsw i4 %x, %y
; CHECK-NEXT:   %r = call i4 @llvm.abs.i4(i4 %a, i1 true)
; CHECK-NEXT:   ret i4 %r
define i4 @distance(i4 %x, i4 %y) {
  %c = icmp sgt i4 %x, %y
  %a = sub nsw i4 %x, %y
  %b = sub nsw i4 %y, %x
  %r = select i1 %c, i4 %a, i4 %b
  ret i4 %r
}

; CHECK-LABEL: @remaining(
; CHECK-NEXT:   %r = call i4 @llvm.usub.sat.i4(i4 %y, i4 %x)
; CHECK-NEXT:   ret i4 %r
define i4 @remaining(i4 %x, i4 %y) {
  %c = icmp ult i4 %x, %y
  %d = sub nuw i4 %y, %x
  %r = select i1 %c, i4 %d, i4 0
  ret i4 %r
}

; CHECK-LABEL: @windows(
; CHECK-NEXT:   %r = call i8 @llvm.usub.sat.i8(i8 %n, i8 2)
; CHECK-NEXT:   ret i8 %r
define i8 @windows(i8 %n) {
  %c = icmp ult i8 %n, 3
  %d = add i8 %n, -2
  %r = select i1 %c, i8 0, i8 %d
  ret i8 %r
}

; CHECK-LABEL: @count(
; CHECK-NEXT:   %c = icmp eq i4 %x, 7
; CHECK-NEXT:   %1 = zext i1 %c to i4
; CHECK-NEXT:   %r = add nsw i4 %n, %1
; CHECK-NEXT:   ret i4 %r
define i4 @count(i4 %x, i4 %n) {
  %c = icmp eq i4 %x, 7
  %more = add nsw i4 %n, 1
  %r = select i1 %c, i4 %more, i4 %n
  ret i4 %r
}

; CHECK-LABEL: @flag(
; CHECK-NEXT:   %1 = icmp ne i8 %x, 0
; CHECK-NEXT:   ret i1 %1
define i1 @flag(i8 %x) {
  %c = icmp eq i8 %x, 0
  %tag = select i1 %c, i8 0, i8 1
  %r = trunc nuw i8 %tag to i1
  ret i1 %r
}

; CHECK-LABEL: @constants(
; CHECK-NEXT:   %r = select i1 %c, i8 21, i8 35
; CHECK-NEXT:   ret i8 %r
define i8 @constants(i1 %c) {
  %a = select i1 %c, i8 3, i8 5
  %r = mul i8 %a, 7
  ret i8 %r
}

; CHECK-LABEL: @one_constant(
; CHECK-NEXT:   %1 = icmp eq i8 %x, 5
; CHECK-NEXT:   %2 = xor i1 %c, true
; CHECK-NEXT:   %r = select i1 %2, i1 %1, i1 false
; CHECK-NEXT:   ret i1 %r
define i1 @one_constant(i1 %c, i8 %x) {
  %a = select i1 %c, i8 3, i8 %x
  %r = icmp eq i8 %a, 5
  ret i1 %r
}

; CHECK-LABEL: @nested(
; CHECK-NEXT:   %c = icmp ult i4 %x, 3
; CHECK-NEXT:   %b = add i4 %y, %x
; CHECK-NEXT:   %r = select i1 %c, i4 %b, i4 7
; CHECK-NEXT:   ret i4 %r
define i4 @nested(i4 %x, i4 %y) {
  %c = icmp ult i4 %x, 3
  %d = icmp ult i4 %x, 5
  %a = select i1 %d, i4 %y, i4 1
  %b = add i4 %a, %x
  %r = select i1 %c, i4 %b, i4 7
  ret i4 %r
}

; CHECK-LABEL: @common(
; CHECK-NEXT:   %1 = select i1 %c, i4 %y, i4 %z
; CHECK-NEXT:   %r = add i4 %x, %1
; CHECK-NEXT:   ret i4 %r
define i4 @common(i1 %c, i4 %x, i4 %y, i4 %z) {
  %a = add nsw i4 %x, %y
  %b = add nuw i4 %x, %z
  %r = select i1 %c, i4 %a, i4 %b
  ret i4 %r
}

; CHECK-LABEL: @lazy(
; CHECK-NEXT:   %1 = xor i1 %p, true
; CHECK-NEXT:   %r = select i1 %1, i1 %q, i1 false
; CHECK-NEXT:   ret i1 %r
define i1 @lazy(i1 %p, i1 %q) {
  %r = select i1 %p, i1 false, i1 %q
  ret i1 %r
}

; CHECK-LABEL: @eager(
; CHECK-NEXT:   %r = or i1 %p, %q
; CHECK-NEXT:   ret i1 %r
define i1 @eager(i1 %p, i1 noundef %q) {
  %r = select i1 %p, i1 true, i1 %q
  ret i1 %r
}

; CHECK-LABEL: @stepped(
; CHECK-NEXT:   %c = icmp ult i4 %i, %n
; CHECK-NEXT:   ret i1 %c
define i1 @stepped(i4 %i, i4 %n) {
  %c = icmp ult i4 %i, %n
  %next = add i4 %i, 1
  %d = icmp ule i4 %next, %n
  %r = select i1 %c, i1 %d, i1 false
  ret i1 %r
}

; CHECK-LABEL: @next_item(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %some = icmp ult i4 %i, %n
; CHECK-NEXT:   %next = add i4 %i, 1
; CHECK-NEXT:   br i1 %some, label %body, label %done
; CHECK:      body:
; CHECK-NEXT:   %r = mul i4 %next, 3
; CHECK-NEXT:   br label %done
; CHECK:      done:
; CHECK-NEXT:   %last = phi i4 [ %i, %entry ], [ %r, %body ]
; CHECK-NEXT:   ret i4 %last
define i4 @next_item(i4 %i, i4 %n) {
entry:
  %some = icmp ult i4 %i, %n
  %next = add i4 %i, 1
  %state = select i1 %some, i4 %next, i4 %i
  br i1 %some, label %body, label %done
body:
  %r = mul i4 %state, 3
  br label %done
done:
  %last = phi i4 [ %state, %entry ], [ %r, %body ]
  ret i4 %last
}

; CHECK-LABEL: @inclusive_range(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %head
; CHECK:      head:
; CHECK-NEXT:   %i = phi i4 [ %a, %entry ], [ %next, %body ]
; CHECK-NEXT:   %some = icmp ule i4 %a, %n
; CHECK-NEXT:   br i1 %some, label %body, label %done
; CHECK:      body:
; CHECK-NEXT:   %next = add nuw i4 %i, 1
; CHECK-NEXT:   %0 = icmp uge i4 %i, %n
; CHECK-NEXT:   br i1 %0, label %done, label %head
; CHECK:      done:
; CHECK-NEXT:   ret i4 %i
define i4 @inclusive_range(i4 %a, i4 %n) {
entry:
  br label %head
head:
  %over = phi i8 [ 0, %entry ], [ %now, %body ]
  %i = phi i4 [ %a, %entry ], [ %state, %body ]
  %some = icmp ule i4 %i, %n
  br i1 %some, label %body, label %done
body:
  %more = icmp ult i4 %i, %n
  %next = add nuw i4 %i, 1
  %now = select i1 %more, i8 %over, i8 1
  %state = select i1 %more, i4 %next, i4 %i
  %stop = trunc nuw i8 %now to i1
  br i1 %stop, label %done, label %head
done:
  ret i4 %i
}

; CHECK-LABEL: @tag(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br i1 %c, label %left, label %join
; CHECK:      left:
; CHECK-NEXT:   %0 = icmp ult i8 %x, 9
; CHECK-NEXT:   br label %join
; CHECK:      join:
; CHECK-NEXT:   %r = phi i1 [ true, %entry ], [ %0, %left ]
; CHECK-NEXT:   ret i1 %r
define i1 @tag(i1 %c, i8 %x) {
entry:
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  %t = phi i8 [ 0, %entry ], [ %x, %left ]
  %r = icmp ult i8 %t, 9
  ret i1 %r
}

; CHECK-LABEL: @truth(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br i1 %c, label %left, label %join
; CHECK:      left:
; CHECK-NEXT:   br label %join
; CHECK:      join:
; CHECK-NEXT:   %0 = phi i1 [ false, %entry ], [ %d, %left ]
; CHECK-NEXT:   %r = zext i1 %0 to i8
; CHECK-NEXT:   ret i8 %r
define i8 @truth(i1 %c, i1 %d) {
entry:
  br i1 %c, label %left, label %join
left:
  %w = zext i1 %d to i8
  br label %join
join:
  %r = phi i8 [ 0, %entry ], [ %w, %left ]
  ret i8 %r
}

; CHECK-LABEL: @on_both_sides(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br i1 %c, label %left, label %right
; CHECK:      left:
; CHECK-NEXT:   br label %join
; CHECK:      right:
; CHECK-NEXT:   br label %join
; CHECK:      join:
; CHECK-NEXT:   %0 = phi i4 [ %x, %left ], [ %y, %right ]
; CHECK-NEXT:   %r = add i4 %0, 3
; CHECK-NEXT:   ret i4 %r
define i4 @on_both_sides(i1 %c, i4 %x, i4 %y) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = add nsw i4 %x, 3
  br label %join
right:
  %b = add i4 %y, 3
  br label %join
join:
  %r = phi i4 [ %a, %left ], [ %b, %right ]
  ret i4 %r
}

; CHECK-LABEL: @pair(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br i1 %c, label %left, label %join
; CHECK:      left:
; CHECK-NEXT:   br label %join
; CHECK:      join:
; CHECK-NEXT:   %0 = phi i8 [ 0, %entry ], [ %x, %left ]
; CHECK-NEXT:   ret i8 %0
define i8 @pair(i1 %c, i8 %x) {
entry:
  br i1 %c, label %left, label %join
left:
  %p = insertvalue { i8, i8 } { i8 1, i8 poison }, i8 %x, 1
  br label %join
join:
  %q = phi { i8, i8 } [ zeroinitializer, %entry ], [ %p, %left ]
  %r = extractvalue { i8, i8 } %q, 1
  ret i8 %r
}

; CHECK-LABEL: @idle_counter(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %loop
; CHECK:      loop:
; CHECK-NEXT:   %i = phi i4 [ 0, %entry ], [ %next, %loop ]
; CHECK-NEXT:   %next = add i4 %i, 1
; CHECK-NEXT:   %more = icmp ult i4 %next, %n
; CHECK-NEXT:   br i1 %more, label %loop, label %done
; CHECK:      done:
; CHECK-NEXT:   ret i4 %i
define i4 @idle_counter(i4 %n) {
entry:
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %next, %loop ]
  %j = phi i4 [ 0, %entry ], [ %idle, %loop ]
  %idle = add i4 %j, 2
  %next = add i4 %i, 1
  %more = icmp ult i4 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i4 %i
}

; CHECK-LABEL: @minimum_behind_a_test(
; CHECK-NEXT:    [[LEAST:%.*]] = call i8 @llvm.umin.i8(
; CHECK-NEXT:    select i1 %wrapped, i8 %most, i8 [[LEAST]]
define i8 @minimum_behind_a_test(i1 %wrapped, i8 %n, i8 %most) {
  %large = icmp ugt i8 %n, %most
  %either = or i1 %wrapped, %large
  %r = select i1 %either, i8 %most, i8 %n
  ret i8 %r
}

; The range of the inner call does not hold where the select gave the bound.
; CHECK-LABEL: @clamp_with_range(
; CHECK-NEXT:   %low = call i8 @llvm.smax.i8(i8 %x, i8 0)
; CHECK-NEXT:   %r = call i8 @llvm.smin.i8(i8 %low, i8 9)
define i8 @clamp_with_range(i8 %x) {
  %low = call range(i8 0, 9) i8 @llvm.smax.i8(i8 %x, i8 0)
  %fits = icmp slt i8 %x, 9
  %r = select i1 %fits, i8 %low, i8 9
  ret i8 %r
}
