; RUN: opt -S -passes='simplifycfg<sink-common-insts;no-combine-unrelated>' -verify-each -verify-semantics %s | FileCheck %s

declare void @use()

; CHECK-LABEL: @either_array(
; CHECK-NEXT:    [[BASE:%.*]] = select i1 %c, ptr %p, ptr %q
; CHECK-NEXT:    [[AT:%.*]] = getelementptr i32, ptr [[BASE]], i64 %i
; CHECK-NEXT:    store i32 %x, ptr [[AT]]
; CHECK-NEXT:    ret void
define void @either_array(ptr %p, ptr %q, i64 %i, i32 %x, i1 %c) {
  br i1 %c, label %left, label %right
left:
  %a = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 %x, ptr %a
  br label %join
right:
  %b = getelementptr i32, ptr %q, i64 %i
  store i32 %x, ptr %b
  br label %join
join:
  ret void
}

; CHECK-LABEL: @two_differences(
; CHECK-COUNT-2: store
define void @two_differences(ptr %p, ptr %q, i1 %c) {
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr %p
  br label %join
right:
  store i32 2, ptr %q
  br label %join
join:
  ret void
}

; CHECK-LABEL: @unrelated_tests(
; CHECK:         br i1 %a,
; CHECK:         br i1 %b,
define void @unrelated_tests(i32 %x, i32 %y) {
entry:
  %a = icmp eq i32 %x, 1
  br i1 %a, label %second, label %join
second:
  %b = icmp ult i32 %y, 9
  br label %join
join:
  %both = phi i1 [ false, %entry ], [ %b, %second ]
  br i1 %both, label %then, label %done
then:
  call void @use()
  ret void
done:
  ret void
}
