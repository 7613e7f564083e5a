; RUN: opt -S -passes=memcpyopt -verify-each -verify-semantics -pass-remarks=memcpyopt -pass-remarks-missed=memcpyopt %s 2>%t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t

declare void @make(ptr sret([32 x i8]) captures(none))
declare void @look(ptr readonly captures(none))
declare void @keep(ptr)
declare void @take(ptr byval([32 x i8]) align 8)

; CHECK-LABEL: @result_in_place(
; CHECK-NEXT:    call void @make(ptr sret([32 x i8]) %out)
; CHECK-NEXT:    ret void
; REMARK:      copy of 32 bytes erased
define void @result_in_place(ptr dead_on_unwind noalias writable sret([32 x i8]) align 8 %out) {
  %tmp = alloca [32 x i8], align 8
  call void @llvm.lifetime.start.p0(ptr %tmp)
  call void @make(ptr sret([32 x i8]) %tmp)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %tmp, i64 32, i1 false)
  call void @llvm.lifetime.end.p0(ptr %tmp)
  ret void
}

; The caller would see half a result if @make throws.
; CHECK-LABEL: @seen_on_unwind(
; CHECK:         call void @llvm.memcpy
; REMARK:      copy kept
define void @seen_on_unwind(ptr noalias writable sret([32 x i8]) align 8 %out) {
  %tmp = alloca [32 x i8], align 8
  call void @make(ptr sret([32 x i8]) %tmp)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %tmp, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: @underaligned(
; CHECK:         call void @llvm.memcpy
define void @underaligned(ptr dead_on_unwind noalias writable sret([32 x i8]) align 4 %out) {
  %tmp = alloca [32 x i8], align 8
  call void @make(ptr sret([32 x i8]) %tmp)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %tmp, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: @field_in_place(
; CHECK-NEXT:    %whole = alloca [64 x i8], align 16
; CHECK-NEXT:    [[FIELD:%.*]] = getelementptr inbounds i8, ptr %whole, i64 32
; CHECK-NEXT:    call void @make(ptr sret([32 x i8]) [[FIELD]])
; CHECK-NOT:     memcpy
; CHECK:         ret void
define void @field_in_place() {
  %tmp = alloca [32 x i8], align 16
  %whole = alloca [64 x i8], align 8
  call void @make(ptr sret([32 x i8]) %tmp)
  %field = getelementptr i8, ptr %whole, i64 32
  call void @llvm.memcpy.p0.p0.i64(ptr %field, ptr %tmp, i64 32, i1 false)
  call void @look(ptr %whole)
  ret void
}

; CHECK-LABEL: @escapes(
; CHECK:         call void @llvm.memcpy
define void @escapes() {
  %a = alloca [32 x i8], align 8
  %b = alloca [32 x i8], align 8
  call void @keep(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 32, i1 false)
  call void @look(ptr %b)
  ret void
}

; CHECK-LABEL: @by_value(
; CHECK:         call void @take(ptr byval([32 x i8]) align 8 %p)
define void @by_value(ptr %p) {
  %tmp = alloca [32 x i8], align 8
  call void @llvm.memcpy.p0.p0.i64(ptr %tmp, ptr align 8 %p, i64 32, i1 false)
  call void @take(ptr byval([32 x i8]) align 8 %tmp)
  ret void
}

; CHECK-LABEL: @may_overlap(
; CHECK:         call void @llvm.memmove.p0.p0.i64(ptr %q, ptr align 1 %p, i64 32, i1 false)
define void @may_overlap(ptr %p, ptr %q) {
  %tmp = alloca [32 x i8], align 8
  call void @llvm.memcpy.p0.p0.i64(ptr %tmp, ptr %p, i64 32, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %tmp, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: @swap(
; CHECK:         call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %tmp, i64 32, i1 false)
; REMARK:      this still reads a copy
define void @swap(ptr %p, ptr %q) {
  %tmp = alloca [32 x i8], align 8
  call void @llvm.memcpy.p0.p0.i64(ptr %tmp, ptr %p, i64 32, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 32, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %tmp, i64 32, i1 false)
  ret void
}
