; RUN: opt -S -passes='instsimplify' -verify-each -verify-semantics %s | FileCheck %s

@table = constant [2 x i32] [i32 7, i32 9]

; CHECK:       @table = constant [2 x i32] [i32 7, i32 9]
; CHECK-LABEL: define i32 @cascade(i32 %x) {
; CHECK-NEXT:    ret i32 %x
; CHECK-NEXT:  }
define i32 @cascade(i32 %x) {
  %p = getelementptr i32, ptr @table, i64 1
  %nine = load i32, ptr %p
  %sum = add i32 %x, %nine
  %back = sub i32 %sum, 9
  ret i32 %back
}

; CHECK-LABEL: define i1 @guarded(i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %small = icmp ult i32 %x, 10
; CHECK-NEXT:    br i1 %small, label %then, label %else
; CHECK-EMPTY:
; CHECK-NEXT:  then: ; preds = %entry
; CHECK-NEXT:    ret i1 true
; CHECK-EMPTY:
; CHECK-NEXT:  else: ; preds = %entry
; CHECK-NEXT:    %unknown = icmp slt i32 %x, 20
; CHECK-NEXT:    ret i1 %unknown
; CHECK-NEXT:  }
define i1 @guarded(i32 %x) {
entry:
  %small = icmp ult i32 %x, 10
  br i1 %small, label %then, label %else
then:
  %r = icmp slt i32 %x, 20
  ret i1 %r
else:
  %unknown = icmp slt i32 %x, 20
  ret i1 %unknown
}

; Poison must not take the place of undef.
; CHECK-LABEL: define i32 @undef_arm(i1 %c, i32 %x, i32 noundef %y) {
; CHECK-NEXT:    %stays = select i1 %c, i32 %x, i32 undef
; CHECK-NEXT:    %r = add i32 %stays, %y
; CHECK-NEXT:    ret i32 %r
; CHECK-NEXT:  }
define i32 @undef_arm(i1 %c, i32 %x, i32 noundef %y) {
  %stays = select i1 %c, i32 %x, i32 undef
  %goes = select i1 %c, i32 %y, i32 undef
  %poison = select i1 %c, i32 %stays, i32 poison
  %r = add i32 %poison, %goes
  ret i32 %r
}

; CHECK-LABEL: define i32 @undef_entry(i1 %c, i32 %x, i32 noundef %y) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %then, label %join
; CHECK-EMPTY:
; CHECK-NEXT:  then: ; preds = %entry
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join: ; preds = %then, %entry
; CHECK-NEXT:    %stays = phi i32 [ %x, %then ], [ undef, %entry ]
; CHECK-NEXT:    %r = add i32 %stays, %y
; CHECK-NEXT:    ret i32 %r
; CHECK-NEXT:  }
define i32 @undef_entry(i1 %c, i32 %x, i32 noundef %y) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %stays = phi i32 [ %x, %then ], [ undef, %entry ]
  %goes = phi i32 [ %y, %then ], [ undef, %entry ]
  %r = add i32 %stays, %goes
  ret i32 %r
}

; CHECK-LABEL: define i32 @undef_operands(i32 %x) {
; CHECK-NEXT:    ret i32 -1
; CHECK-NEXT:  }
define i32 @undef_operands(i32 %x) {
  %zero = mul i32 %x, undef
  %ones = or i32 %x, undef
  %r = xor i32 %zero, %ones
  ret i32 %r
}

; Only the first keeps the sign of zero.
; CHECK-LABEL: define double @zeros(double %x) {
; CHECK-NEXT:    %stays = fadd double %x, 0.000000e+00
; CHECK-NEXT:    ret double %stays
; CHECK-NEXT:  }
define double @zeros(double %x) {
  %goes = fadd double %x, -0.0
  %stays = fadd double %goes, 0.0
  ret double %stays
}
