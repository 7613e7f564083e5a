; RUN: opt -disable-output -passes='print<trip-sites>' %s 2>&1 | FileCheck %s --check-prefix=SITES
; RUN: opt -S -passes=count-trips %s | FileCheck %s

; SITES:      main %outer at depth 1
; SITES-NEXT: main %inner at depth 2

; CHECK:       @llvm.global_dtors = appending global {{.*}} @trips.report
; CHECK-LABEL: define i32 @main(
; CHECK:         atomicrmw add ptr @trips.entries, i64 1
; CHECK:       outer:
; CHECK:         atomicrmw add ptr @trips.count, i64 1
; CHECK-LABEL: define internal void @trips.report(
; CHECK-COUNT-2: @printf(
define i32 @main() {
entry:
  br label %outer

outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner

inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %j.next = add i32 %j, 1
  %j.more = icmp ult i32 %j.next, 5
  br i1 %j.more, label %inner, label %latch

latch:
  %i.next = add i32 %i, 1
  %i.more = icmp ult i32 %i.next, 3
  br i1 %i.more, label %outer, label %done

done:
  ret i32 0
}
