; A total of which only low bits are read becomes narrow.
; RUN: opt -S -passes=indvars -verify-each -verify-semantics -pass-remarks=indvars %s 2>%t | FileCheck %s
; RUN: FileCheck --check-prefix=REMARK %s <%t
; RUN: opt -S -passes='indvars<no-widen>' %s | FileCheck --check-prefix=PLAIN %s

target datalayout = "n8:16:32:64"

; REMARK: is kept in 8 bits
; PLAIN: %sum = phi i32
; CHECK-LABEL: @cut(
; CHECK:         = phi i8 [ 44, %{{.*}} ], [ [[NEXT:%.*]], %loop ]
; CHECK:         [[NEXT]] = select i1 %odd, i8
; CHECK-NOT:     nsw
; CHECK:         ret i8
define i8 @cut(i8 %n, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi i32 [ 300, %entry ], [ %next, %loop ]
  %odd = trunc i8 %i to i1
  %less = sub nsw i32 %sum, %x
  %next = select i1 %odd, i32 %less, i32 %sum
  %i.next = add i8 %i, 1
  %more = icmp ult i8 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  %low = trunc nsw i32 %next to i8
  ret i8 %low
}

; The widest reader decides. Both edges from one block get one value.
; CHECK-LABEL: @masked(
; CHECK:         = phi i16
; CHECK:         [[WIDE:%.*]] = zext i16 {{.*}} to i64
; CHECK-NEXT:    and i64 [[WIDE]], 1023
define i64 @masked(i8 %n, i64 %x) {
entry:
  switch i8 %n, label %loop [ i8 0, label %done  i8 1, label %done ]
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi i64 [ %x, %entry ], [ %next, %loop ]
  %term = sext i8 %i to i64
  %next = xor i64 %term, %sum
  %i.next = add i8 %i, 1
  %bit = trunc i64 %sum to i1
  %below = icmp ult i8 %i.next, %n
  %more = and i1 %below, %bit
  br i1 %more, label %loop, label %done
done:
  %all = phi i64 [ %x, %entry ], [ %x, %entry ], [ %next, %loop ]
  %low = and i64 %all, 1023
  ret i64 %low
}

; A shift brings high bits down.
; CHECK-LABEL: @shifted(
; CHECK:         %sum = phi i32
define i8 @shifted(i8 %n, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi i32 [ %x, %entry ], [ %next, %loop ]
  %half = lshr i32 %sum, 1
  %next = add i32 %half, %x
  %i.next = add i8 %i, 1
  %more = icmp ult i8 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  %low = trunc i32 %next to i8
  ret i8 %low
}
