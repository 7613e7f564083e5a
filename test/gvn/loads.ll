; RUN: opt -S -passes=gvn -verify-each -verify-semantics -pass-remarks=gvn -pass-remarks-missed=gvn %s 2>%t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t
; RUN: opt -S -passes='gvn<no-memdep>' %s | FileCheck %s --check-prefix=KEPT
; RUN: opt -S -passes='gvn<no-load-pre>' %s | FileCheck %s --check-prefix=UNMOVED

; CHECK-LABEL: @known_on_both_paths(
; CHECK:       join:
; CHECK-NEXT:    [[V:%.*]] = phi i32 {{.*}}%x, %then
; CHECK-NEXT:    ret i32 [[V]]
; KEPT-LABEL:  @known_on_both_paths(
; KEPT:          %v = load
; REMARK:      load of type i32 eliminated
define i32 @known_on_both_paths(ptr %p, i32 %x, i1 %c) {
  br i1 %c, label %then, label %else
then:
  store i32 %x, ptr %p
  br label %join
else:
  store i32 7, ptr %p
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @known_on_one_path(
; CHECK:         %v.pre = load i32, ptr %p
; CHECK:       join:
; CHECK-NEXT:    phi i32
; CHECK-NEXT:    ret i32
; UNMOVED-LABEL: @known_on_one_path(
; UNMOVED:         %v = load
; REMARK:      load moved to the one path that lacked its value
define i32 @known_on_one_path(ptr %p, i32 %x, i1 %c) {
  br i1 %c, label %then, label %join
then:
  store i32 %x, ptr %p
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @address_from_a_phi(
; CHECK-NOT:     load
; CHECK:         ret i32
define i32 @address_from_a_phi(ptr %p, ptr %q, i1 %c) {
  br i1 %c, label %then, label %else
then:
  %p1 = getelementptr i32, ptr %p, i64 1
  store i32 1, ptr %p1
  br label %join
else:
  %q1 = getelementptr i8, ptr %q, i64 4
  store i32 2, ptr %q1
  br label %join
join:
  %r = phi ptr [ %p, %then ], [ %q, %else ]
  %r1 = getelementptr i32, ptr %r, i64 1
  %v = load i32, ptr %r1
  ret i32 %v
}

; CHECK-LABEL: @part_of_a_store(
; CHECK-NEXT:    store
; CHECK-NEXT:    [[HIGH:%.*]] = lshr i64 %x, 32
; CHECK-NEXT:    [[BITS:%.*]] = trunc i64 [[HIGH]] to i32
; CHECK-NEXT:    bitcast i32 [[BITS]] to float
define float @part_of_a_store(ptr %p, i64 %x) {
  store i64 %x, ptr %p
  %high = getelementptr i8, ptr %p, i64 4
  %v = load float, ptr %high
  ret float %v
}

; CHECK-LABEL: @filled(
; CHECK:         ret i16 257
define i16 @filled(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 8, i1 false)
  %q = getelementptr i8, ptr %p, i64 6
  %v = load i16, ptr %q
  ret i16 %v
}

@table = constant [2 x i32] [i32 3, i32 4]

; CHECK-LABEL: @copied_from_a_constant(
; CHECK:         ret i32 4
define i32 @copied_from_a_constant(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @table, i64 8, i1 false)
  %q = getelementptr i8, ptr %p, i64 4
  %v = load i32, ptr %q
  ret i32 %v
}

; CHECK-LABEL: @overwritten_on_all_paths(
; CHECK:         %v = load
; REMARK:      load of type i32 not eliminated: another access (store) may touch the same memory
define i32 @overwritten_on_all_paths(ptr %p, ptr %q, i8 %c) {
  switch i8 %c, label %join [ i8 0, label %known
                              i8 1, label %unknown ]
known:
  store i32 1, ptr %p
  br label %join
unknown:
  store i32 2, ptr %q
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}
