; RUN: opt -S -passes='early-cse' -verify-each -verify-semantics %s | FileCheck %s

declare void @effect()

; CHECK:       declare void @effect()
; CHECK-LABEL: define i32 @flags_are_shared(i32 %x, i32 %y) {
; CHECK-NEXT:    %a = add i32 %x, %y
; CHECK-NEXT:    %r = mul i32 %a, %a
; CHECK-NEXT:    ret i32 %r
; CHECK-NEXT:  }
define i32 @flags_are_shared(i32 %x, i32 %y) {
  %a = add nsw i32 %x, %y
  %b = add i32 %y, %x
  %r = mul i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: define i32 @across_a_join(ptr %p, i1 %c, i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %q = getelementptr i32, ptr %p, i64 1
; CHECK-NEXT:    store i32 %x, ptr %p, align 4
; CHECK-NEXT:    store i32 %x, ptr %q, align 4
; CHECK-NEXT:    br i1 %c, label %then, label %join
; CHECK-EMPTY:
; CHECK-NEXT:  then: ; preds = %entry
; CHECK-NEXT:    store i32 0, ptr %q, align 4
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join: ; preds = %then, %entry
; CHECK-NEXT:    %stays = load i32, ptr %q, align 4
; CHECK-NEXT:    %r = add i32 %x, %stays
; CHECK-NEXT:    ret i32 %r
; CHECK-NEXT:  }
define i32 @across_a_join(ptr %p, i1 %c, i32 %x) {
entry:
  %q = getelementptr i32, ptr %p, i64 1
  store i32 %x, ptr %p
  store i32 %x, ptr %q
  br i1 %c, label %then, label %join
then:
  store i32 0, ptr %q
  br label %join
join:
  %goes = load i32, ptr %p
  %stays = load i32, ptr %q
  %r = add i32 %goes, %stays
  ret i32 %r
}

; CHECK-LABEL: define i32 @written_later_in_the_loop(ptr %p) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    store i32 0, ptr %p, align 4
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %body, %entry
; CHECK-NEXT:    %v = load i32, ptr %p, align 4
; CHECK-NEXT:    %more = icmp ult i32 %v, 3
; CHECK-NEXT:    br i1 %more, label %body, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  body: ; preds = %loop
; CHECK-NEXT:    %next = add i32 %v, 1
; CHECK-NEXT:    store i32 %next, ptr %p, align 4
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %loop
; CHECK-NEXT:    ret i32 %v
; CHECK-NEXT:  }
define i32 @written_later_in_the_loop(ptr %p) {
entry:
  store i32 0, ptr %p
  br label %loop
loop:
  %v = load i32, ptr %p
  %more = icmp ult i32 %v, 3
  br i1 %more, label %body, label %done
body:
  %next = add i32 %v, 1
  store i32 %next, ptr %p
  br label %loop
done:
  %again = load i32, ptr %p
  ret i32 %again
}

; CHECK-LABEL: define void @store_of_what_is_there(ptr %p) {
; CHECK-NEXT:    %v = load i32, ptr %p, align 4
; CHECK-NEXT:    call void @effect()
; CHECK-NEXT:    store i32 %v, ptr %p, align 4
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @store_of_what_is_there(ptr %p) {
  %v = load i32, ptr %p
  store i32 %v, ptr %p
  call void @effect()
  store i32 %v, ptr %p
  ret void
}

; CHECK-LABEL: define i32 @siblings(i1 %c, i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %then, label %else
; CHECK-EMPTY:
; CHECK-NEXT:  then: ; preds = %entry
; CHECK-NEXT:    %a = mul i32 %x, %x
; CHECK-NEXT:    ret i32 %a
; CHECK-EMPTY:
; CHECK-NEXT:  else: ; preds = %entry
; CHECK-NEXT:    %b = mul i32 %x, %x
; CHECK-NEXT:    ret i32 %b
; CHECK-NEXT:  }
define i32 @siblings(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %else
then:
  %a = mul i32 %x, %x
  ret i32 %a
else:
  %b = mul i32 %x, %x
  ret i32 %b
}
