; RUN: opt -S -passes='simplifycfg' -verify-each -verify-semantics %s | FileCheck %s

declare void @use(i32)
declare void @together() convergent

; CHECK:       declare void @use(i32)
; CHECK:       ; Function Attrs: convergent
; CHECK-NEXT:  declare void @together() #0
; CHECK-LABEL: define i32 @to_select(i1 %c, i32 %x, ptr align 4 dereferenceable(4) %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %a = add i32 %x, 1
; CHECK-NEXT:    %b = load i32, ptr %p, align 4
; CHECK-NEXT:    %r = select i1 %c, i32 %a, i32 %b, !prof !0
; CHECK-NEXT:    ret i32 %r
; CHECK-NEXT:  }
define i32 @to_select(i1 %c, i32 %x, ptr align 4 dereferenceable(4) %p) {
entry:
  br i1 %c, label %then, label %else, !prof !0
then:
  %a = add i32 %x, 1
  br label %join
else:
  %b = load i32, ptr %p, !noundef !{}
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ %b, %else ]
  ret i32 %r
}

; CHECK-LABEL: define i32 @may_trap(i1 %c, ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %then, label %join
; CHECK-EMPTY:
; CHECK-NEXT:  then: ; preds = %entry
; CHECK-NEXT:    %a = load i32, ptr %p, align 4
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join: ; preds = %then, %entry
; CHECK-NEXT:    %r = phi i32 [ %a, %then ], [ 0, %entry ]
; CHECK-NEXT:    ret i32 %r
; CHECK-NEXT:  }
define i32 @may_trap(i1 %c, ptr %p) {
entry:
  br i1 %c, label %then, label %join
then:
  %a = load i32, ptr %p
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ 0, %entry ]
  ret i32 %r
}

; The second condition may be poison where the first decides, so they meet in a select.
; CHECK-LABEL: define void @common_destination(i32 %x, i32 %y) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %first = icmp sge i32 %x, 0
; CHECK-NEXT:    %second = icmp slt i32 %y, %x
; CHECK-NEXT:    %test.and = select i1 %first, i1 %second, i1 false
; CHECK-NEXT:    br i1 %test.and, label %then, label %done, !prof !1
; CHECK-EMPTY:
; CHECK-NEXT:  then: ; preds = %entry
; CHECK-NEXT:    call void @use(i32 0)
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %then, %entry
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @common_destination(i32 %x, i32 %y) {
entry:
  %first = icmp slt i32 %x, 0
  br i1 %first, label %done, label %test, !prof !0
test:
  %second = icmp slt i32 %y, %x
  br i1 %second, label %then, label %done, !prof !0
then:
  call void @use(i32 0)
  br label %done
done:
  ret void
}

; CHECK-LABEL: define void @implied(i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %small = icmp ult i32 %x, 10
; CHECK-NEXT:    br i1 %small, label %then, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  then: ; preds = %entry
; CHECK-NEXT:    call void @use(i32 0)
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %then, %entry
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @implied(i32 %x) {
entry:
  %small = icmp ult i32 %x, 10
  br i1 %small, label %then, label %done
then:
  call void @use(i32 0)
  %large = icmp ugt i32 %x, 20
  br i1 %large, label %never, label %done
never:
  call void @use(i32 1)
  br label %done
done:
  ret void
}

; CHECK-LABEL: define i32 @threaded(i1 %c, i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %then, label %join
; CHECK-EMPTY:
; CHECK-NEXT:  then: ; preds = %entry
; CHECK-NEXT:    call void @use(i32 0)
; CHECK-NEXT:    call void @use(i32 1)
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  join: ; preds = %entry
; CHECK-NEXT:    %next = add i32 %x, 1
; CHECK-NEXT:    call void @use(i32 %next)
; CHECK-NEXT:    %zero = icmp eq i32 %x, 0
; CHECK-NEXT:    br i1 %zero, label %done, label %more
; CHECK-EMPTY:
; CHECK-NEXT:  more: ; preds = %join
; CHECK-NEXT:    call void @use(i32 2)
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %more, %join, %then
; CHECK-NEXT:    %r = phi i32 [ %next, %join ], [ 7, %more ], [ 1, %then ]
; CHECK-NEXT:    ret i32 %r
; CHECK-NEXT:  }
define i32 @threaded(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  call void @use(i32 0)
  br label %join
join:
  %v = phi i32 [ 0, %then ], [ %x, %entry ]
  %next = add i32 %v, 1
  call void @use(i32 %next)
  %zero = icmp eq i32 %v, 0
  br i1 %zero, label %done, label %more
more:
  call void @use(i32 2)
  br label %done
done:
  %r = phi i32 [ %next, %join ], [ 7, %more ]
  ret i32 %r
}

; CHECK-LABEL: define void @convergent_is_not_copied(i1 %c) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %then, label %join
; CHECK-EMPTY:
; CHECK-NEXT:  then: ; preds = %entry
; CHECK-NEXT:    call void @use(i32 0)
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join: ; preds = %then, %entry
; CHECK-NEXT:    call void @together()
; CHECK-NEXT:    br i1 %c, label %done, label %more
; CHECK-EMPTY:
; CHECK-NEXT:  more: ; preds = %join
; CHECK-NEXT:    call void @use(i32 1)
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %more, %join
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @convergent_is_not_copied(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  call void @use(i32 0)
  br label %join
join:
  call void @together()
  br i1 %c, label %done, label %more
more:
  call void @use(i32 1)
  br label %done
done:
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 3}
; CHECK:       attributes #0 = { convergent }
; CHECK:       !0 = !{!"branch_weights", i32 1, i32 3}
; CHECK-NEXT:  !1 = !{!"branch_weights", i32 3, i32 13}
