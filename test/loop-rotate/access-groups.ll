; After rotation the body reads what the header stored one iteration earlier, so the store is no longer parallel.
; RUN: opt -S -verify-each -passes=loop-rotate %s | FileCheck %s
; CHECK:      {{^}}body:
; CHECK:        load i32, ptr %{{.*}}, !llvm.access.group
; CHECK:        store i32 1, ptr %{{.*}}, align 4{{$}}

define void @f(ptr %p, i64 %n) {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 1, ptr %at, !llvm.access.group !2
  %go = icmp slt i64 %i, %n
  br i1 %go, label %body, label %done
body:
  load i32, ptr %at, !llvm.access.group !2
  %next = add i64 %i, 1
  br label %test, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.parallel_accesses", !2}
!2 = distinct !{}
