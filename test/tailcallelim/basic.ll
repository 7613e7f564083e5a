; RUN: opt -S -passes=tailcallelim -verify-each -verify-semantics -pass-remarks-missed=tailcallelim %s 2>%t | FileCheck %s
; RUN: FileCheck --check-prefix=REMARK %s <%t

; REMARK: no tail calls, because the address of a local variable escapes

declare i32 @next(i32)
declare void @keep(ptr)
declare void @fill(ptr captures(none))
declare i32 @setjmp(ptr) returns_twice

; CHECK-LABEL: define i32 @forwards(
; CHECK-NEXT:    %a = call i32 @next(i32 %x)
; CHECK-NEXT:    %b = tail call i32 @next(i32 %a)
define i32 @forwards(i32 %x) {
  %a = call i32 @next(i32 %x)
  %b = call i32 @next(i32 %a)
  ret i32 %b
}

; The partial products are others, so they may overflow where these did not.
; CHECK-LABEL: define i8 @factorial(
; CHECK:       tailrecurse:
; CHECK-NOT:     call
; CHECK:         mul i8 %accumulator.tr, %n.tr
; CHECK-NEXT:    br label %tailrecurse
define i8 @factorial(i8 %n) {
entry:
  %last = icmp ult i8 %n, 2
  br i1 %last, label %done, label %again
again:
  %less = add i8 %n, -1
  %rest = call i8 @factorial(i8 %less)
  %product = mul nsw i8 %rest, %n
  br label %done
done:
  %result = phi i8 [ %n, %entry ], [ %product, %again ]
  ret i8 %result
}

; CHECK-LABEL: define i32 @swaps(
; CHECK-NEXT:  entry:
; CHECK-NEXT:    %slot = alloca i32
; CHECK:         %a.tr = phi i32 [ %a, %entry ], [ %b.tr, %again ]
; CHECK-NOT:     @swaps
; CHECK:       }
define i32 @swaps(i32 %a, i32 %b) {
entry:
  %slot = alloca i32
  store i32 %a, ptr %slot
  %last = icmp eq i32 %b, 0
  br i1 %last, label %done, label %again
again:
  %rest = urem i32 %a, %b
  %r = call i32 @swaps(i32 %b, i32 %rest)
  ret i32 %r
done:
  %v = load i32, ptr %slot
  ret i32 %v
}

; CHECK-LABEL: define i32 @subtracts(
; CHECK:         call i32 @subtracts(
define i32 @subtracts(i32 %n) {
  %last = icmp eq i32 %n, 0
  br i1 %last, label %done, label %again
again:
  %half = lshr i32 %n, 1
  %rest = call i32 @subtracts(i32 %half)
  %r = sub i32 %n, %rest
  ret i32 %r
done:
  ret i32 1
}

; CHECK-LABEL: define i32 @escapes(
; CHECK-NOT:     tail
define i32 @escapes() {
  %slot = alloca i32
  call void @keep(ptr %slot)
  %r = call i32 @next(i32 0)
  ret i32 %r
}

; CHECK-LABEL: define void @lends(
; CHECK-NOT:     tail
define void @lends(i1 %c, ptr %p) {
  %slot = alloca i32
  %either = select i1 %c, ptr %slot, ptr %p
  call void @fill(ptr %either)
  ret void
}

; CHECK-LABEL: define i32 @comes_back(
; CHECK-NOT:     tail
; CHECK:       }
define i32 @comes_back(ptr %buffer) {
  %first = call i32 @setjmp(ptr %buffer)
  %r = call i32 @next(i32 %first)
  ret i32 %r
}
