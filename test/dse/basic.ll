; RUN: opt -S -passes=dse -verify-each -verify-semantics -pass-remarks=dse %s 2>%t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t

; CHECK-LABEL: @overwritten_on_all_paths(
; CHECK-NEXT:    br i1
; REMARK:      store erased: nothing reads what it writes
define void @overwritten_on_all_paths(ptr %p, i1 %c) {
  store i32 1, ptr %p
  br i1 %c, label %whole, label %halves
whole:
  store i64 2, ptr %p
  ret void
halves:
  %q = getelementptr i8, ptr %p, i64 2
  store i16 3, ptr %p
  store i16 4, ptr %q
  ret void
}

; CHECK-LABEL: @overwritten_on_one_path(
; CHECK-NEXT:    store i32 1
define void @overwritten_on_one_path(ptr %p, i1 %c) {
  store i32 1, ptr %p
  br i1 %c, label %then, label %exit
then:
  store i32 2, ptr %p
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @perhaps_read(
; CHECK-NEXT:    store i32 1
define i32 @perhaps_read(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %v = load i32, ptr %q
  store i32 2, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @slots_die(
; CHECK-NEXT:    ret void
define void @slots_die(i32 %x) {
  %a = alloca i32
  %b = alloca i32
  store i32 %x, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 4, i1 false)
  ret void
}

; CHECK-LABEL: @stored_back(
; CHECK-NEXT:    ret void
; REMARK:      store erased: the memory holds that already
define void @stored_back(ptr %p) {
  %v = load i32, ptr %p
  store i32 %v, ptr %p
  ret void
}

; CHECK-LABEL: @shortened(
; CHECK-NEXT:    [[REST:%.*]] = getelementptr inbounds i8, ptr %p, i64 8
; CHECK-NEXT:    call void @llvm.memset.p0.i64(ptr align 8 [[REST]], i8 0, i64 16, i1 false)
; REMARK:      16 bytes cut off a copy or fill
define void @shortened(ptr %p, i64 %x) {
  call void @llvm.memset.p0.i64(ptr align 8 %p, i8 0, i64 32, i1 false)
  store i64 %x, ptr %p
  %last = getelementptr i8, ptr %p, i64 24
  store i64 %x, ptr %last
  ret void
}

; The next trip overwrites another element, and the store behind the loop only the last.
; CHECK-LABEL: @address_changes(
; CHECK:         store i32 1, ptr %at
define void @address_changes(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 7
  br i1 %more, label %loop, label %exit
exit:
  store i32 2, ptr %at
  ret void
}

; CHECK-LABEL: @atomic_copy_to_dead_slot(
; CHECK-NEXT:    ret void
define void @atomic_copy_to_dead_slot(ptr %p) {
  %slot = alloca [16 x i8], align 4
  call void @llvm.memcpy.element.unordered.atomic.p0.p0.i32(ptr align 4 %slot, ptr align 4 %p, i32 16, i32 4)
  ret void
}
