; RUN: opt -S -passes=function-attrs -verify-each %s | FileCheck %s

declare i1 @vote(i1) convergent nounwind memory(none)

; An ordering against null tells more of the address than whether it is null.
; CHECK: define i1 @high_half(ptr readnone captures(address) %p)
define i1 @high_half(ptr %p) {
  %high = icmp slt ptr %p, null
  ret i1 %high
}

; Threads meet in a convergent call, even in one that touches no memory.
; CHECK:      Function Attrs: convergent nofree nounwind memory(none)
; CHECK-NEXT: define i1 @all(
define i1 @all(i1 %mine) convergent {
  %all = call i1 @vote(i1 %mine)
  ret i1 %all
}

; @once never calls itself again, but its caller is entered twice.
; CHECK:      Function Attrs: nofree nosync nounwind memory(none)
; CHECK-NEXT: define void @twice(
define void @twice(i1 %first) {
  br i1 %first, label %again, label %done
again:
  call void @once()
  br label %done
done:
  ret void
}

define void @once() norecurse {
  call void @twice(i1 false)
  ret void
}
