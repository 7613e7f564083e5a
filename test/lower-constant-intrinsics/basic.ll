; The arguments of llvm.objectsize say: want the least, null is unknown, code may be made.
; RUN: opt -S -passes='lower-constant-intrinsics' -verify-each %s | FileCheck %s

@table = global [10 x i32] zeroinitializer
@replaceable = weak global [10 x i32] zeroinitializer

; CHECK-LABEL: @ruled_out(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %done
; CHECK:      done:
; CHECK-NEXT:   ret void
define void @ruled_out(i32 %x) {
entry:
  %known = call i1 @llvm.is.constant.i32(i32 %x)
  br i1 %known, label %wrong, label %done
wrong:
  call void @missing()
  br label %done
done:
  ret void
}

; CHECK-LABEL: @literal(
; CHECK-NEXT:   ret i1 true
define i1 @literal() {
  %r = call i1 @llvm.is.constant.i32(i32 3)
  ret i1 %r
}

; CHECK-LABEL: @address(
; CHECK-NEXT:   ret i1 false
define i1 @address() {
  %r = call i1 @llvm.is.constant.p0(ptr @table)
  ret i1 %r
}

; CHECK-LABEL: @inside(
; CHECK-NEXT:   ret i64 28
define i64 @inside() {
  %r = call i64 @llvm.objectsize.i64.p0(ptr getelementptr (i32, ptr @table, i64 3), i1 false, i1 true, i1 false)
  ret i64 %r
}

; CHECK-LABEL: @beyond(
; CHECK-NEXT:   ret i64 0
define i64 @beyond() {
  %r = call i64 @llvm.objectsize.i64.p0(ptr getelementptr (i32, ptr @table, i64 11), i1 false, i1 true, i1 false)
  ret i64 %r
}

; CHECK-LABEL: @weak(
; CHECK-NEXT:   ret i64 -1
define i64 @weak() {
  %r = call i64 @llvm.objectsize.i64.p0(ptr @replaceable, i1 false, i1 true, i1 false)
  ret i64 %r
}

; CHECK-LABEL: @unknown_least(
; CHECK-NEXT:   ret i64 0
define i64 @unknown_least(ptr %p) {
  %r = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 true, i1 true, i1 false)
  ret i64 %r
}

; CHECK-LABEL: @either(
; CHECK-NEXT:   ret i64 32
define i64 @either(i1 %c) {
  %a = alloca [8 x i8]
  %p = select i1 %c, ptr %a, ptr @table
  %most = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 false)
  %least = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 true, i1 true, i1 false)
  %r = sub i64 %most, %least
  ret i64 %r
}

; CHECK-LABEL: @allocated(
; CHECK-NEXT:   %p = call ptr @calloc(i64 3, i64 5)
; CHECK-NEXT:   ret i64 15
define i64 @allocated() {
  %p = call ptr @calloc(i64 3, i64 5)
  %r = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 false)
  ret i64 %r
}

; CHECK-LABEL: @computed(
; CHECK-NEXT:   %p = call ptr @calloc(i64 %n, i64 4)
; CHECK-NEXT:   %1 = mul i64 %n, 4
; CHECK-NEXT:   %2 = mul i64 %i, 4
; CHECK-NEXT:   %3 = call i64 @llvm.usub.sat.i64(i64 %1, i64 %2)
; CHECK-NEXT:   ret i64 %3
define i64 @computed(i64 %n, i64 %i) {
  %p = call ptr @calloc(i64 %n, i64 4)
  %q = getelementptr i32, ptr %p, i64 %i
  %r = call i64 @llvm.objectsize.i64.p0(ptr %q, i1 false, i1 true, i1 true)
  ret i64 %r
}

declare void @missing()
declare ptr @calloc(i64, i64) allocsize(0, 1)
