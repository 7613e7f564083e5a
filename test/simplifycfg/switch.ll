; RUN: opt -S -passes='simplifycfg<switch-range-to-icmp;hoist-common-insts;no-sink-common-insts;bonus-inst-threshold=1>' -verify-each -verify-semantics %s | FileCheck %s

declare void @use(i32)

; CHECK:       declare void @use(i32)
; CHECK-LABEL: define void @chain_of_compares(i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    switch i32 %x, label %done [
; CHECK-NEXT:      i32 1, label %a
; CHECK-NEXT:      i32 5, label %b
; CHECK-NEXT:    ]
; CHECK-EMPTY:
; CHECK-NEXT:  a: ; preds = %entry
; CHECK-NEXT:    call void @use(i32 1)
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  b: ; preds = %entry
; CHECK-NEXT:    call void @use(i32 2)
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %b, %a, %entry
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @chain_of_compares(i32 %x) {
entry:
  %is1 = icmp eq i32 %x, 1
  br i1 %is1, label %a, label %test5
test5:
  %not5 = icmp ne i32 %x, 5
  br i1 %not5, label %test1, label %b
test1:
  %again = icmp eq i32 %x, 1
  br i1 %again, label %b, label %done
a:
  call void @use(i32 1)
  br label %done
b:
  call void @use(i32 2)
  br label %done
done:
  ret void
}

; CHECK-LABEL: define void @dead_cases_and_default(i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %low = urem i32 %x, 3
; CHECK-NEXT:    switch i32 %low, label %entry.never [
; CHECK-NEXT:      i32 0, label %a
; CHECK-NEXT:      i32 2, label %done
; CHECK-NEXT:      i32 1, label %b
; CHECK-NEXT:    ], !prof !0
; CHECK-EMPTY:
; CHECK-NEXT:  entry.never: ; preds = %entry
; CHECK-NEXT:    unreachable
; CHECK-EMPTY:
; CHECK-NEXT:  a: ; preds = %entry
; CHECK-NEXT:    call void @use(i32 1)
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  b: ; preds = %entry
; CHECK-NEXT:    call void @use(i32 2)
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %b, %a, %entry
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @dead_cases_and_default(i32 %x) {
entry:
  %low = urem i32 %x, 3
  switch i32 %low, label %never [ i32 0, label %a
                                  i32 7, label %a
                                  i32 1, label %b
                                  i32 2, label %done ], !prof !0
never:
  call void @use(i32 0)
  br label %done
a:
  call void @use(i32 1)
  br label %done
b:
  call void @use(i32 2)
  br label %done
done:
  ret void
}

; CHECK-LABEL: define i32 @range(i8 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %0 = add i8 %x, -3
; CHECK-NEXT:    %1 = icmp ule i8 %0, 2
; CHECK-NEXT:    br i1 %1, label %done, label %other
; CHECK-EMPTY:
; CHECK-NEXT:  other: ; preds = %entry
; CHECK-NEXT:    call void @use(i32 0)
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %other, %entry
; CHECK-NEXT:    %r = phi i32 [ 1, %entry ], [ 2, %other ]
; CHECK-NEXT:    ret i32 %r
; CHECK-NEXT:  }
define i32 @range(i8 %x) {
entry:
  switch i8 %x, label %other [ i8 3, label %done
                               i8 5, label %done
                               i8 4, label %done ]
other:
  call void @use(i32 0)
  br label %done
done:
  %r = phi i32 [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 2, %other ]
  ret i32 %r
}

; CHECK-LABEL: define void @on_select_with_common_start(i1 %c) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    call void @use(i32 0)
; CHECK-NEXT:    br i1 %c, label %done, label %a
; CHECK-EMPTY:
; CHECK-NEXT:  a: ; preds = %entry
; CHECK-NEXT:    call void @use(i32 1)
; CHECK-NEXT:    br label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %a, %entry
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @on_select_with_common_start(i1 %c) {
entry:
  %x = select i1 %c, i32 1, i32 9
  switch i32 %x, label %a [ i32 1, label %b
                            i32 2, label %done ]
a:
  call void @use(i32 0)
  call void @use(i32 1)
  br label %done
b:
  call void @use(i32 0)
  br label %done
done:
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 10, i32 20, i32 30, i32 40}
; CHECK:       !0 = !{!"branch_weights", i32 1, i32 10, i32 40, i32 30}
