; The parameters with which the presets keep code small.
; RUN: opt -S -passes='loop-unroll' %s | FileCheck %s --check-prefix=UNROLLED
; RUN: opt -S -passes='loop-unroll<calls-threshold=10>' %s | FileCheck %s --check-prefix=ROLLED
; RUN: opt -disable-output -passes='simple-loop-unswitch<nontrivial>' -pass-remarks=unswitch %s 2>&1 | count 1
; RUN: opt -disable-output -passes='simple-loop-unswitch<nontrivial;no-outer>' -pass-remarks=unswitch %s 2>&1 | count 0
; RUN: opt -S -passes='partial-specialization' -force-specialization %s | FileCheck %s --check-prefix=COPIED
; RUN: opt -S -passes='partial-specialization<max-shared-size=3>' -force-specialization %s | FileCheck %s --check-prefix=WHOLE
; RUN: opt -S -passes='partial-inliner' -skip-partial-inlining-cost-analysis %s | FileCheck %s --check-prefix=COPIED
; RUN: opt -S -passes='partial-inliner<max-size=3>' -skip-partial-inlining-cost-analysis %s | FileCheck %s --check-prefix=WHOLE

; UNROLLED: call void @use(i32 5)
; ROLLED:   call void @use(i32 %j)
; COPIED:   @guarded.
; WHOLE-NOT: @guarded.

declare void @use(i32)

define void @nest(i1 %c, i32 %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br i1 %c, label %inner, label %latch
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  call void @use(i32 %j)
  %j.next = add i32 %j, 1
  %more = icmp ult i32 %j.next, 6
  br i1 %more, label %inner, label %latch
latch:
  call void @use(i32 %i)
  %i.next = add i32 %i, 1
  %again = icmp ult i32 %i.next, %n
  br i1 %again, label %outer, label %done
done:
  ret void
}

define void @guarded(i1 %on) {
  br i1 %on, label %slow, label %done
slow:
  call void @use(i32 10)
  call void @use(i32 11)
  br label %done
done:
  ret void
}

define void @caller() {
  call void @guarded(i1 true)
  ret void
}
