; A call with a ptrauth bundle cannot be direct. Where its callee becomes known, the pointer is still checked.
; RUN: opt -S -verify-each -passes=inline %s | FileCheck %s --check-prefix=COPY
; RUN: opt -S -verify-each -passes=partial-specialization -force-specialization %s | FileCheck %s --check-prefix=COPY
; RUN: opt -S -verify-each -passes=mem2reg %s | FileCheck %s --check-prefix=SLOT
; RUN: opt -S -verify-each -O3 %s | FileCheck %s --check-prefix=COPY

; COPY:      [[BITS:%.*]] = {{.*}}call i64 @llvm.ptrauth.auth(i64 {{.*}}, i32 0, i64 7)
; COPY-NEXT: [[F:%.*]] = inttoptr i64 [[BITS]] to ptr
; COPY-NEXT: call void [[F]](){{$}}
; SLOT:      call i64 @llvm.ptrauth.auth(i64 {{.*}}, i32 1, i64 9)

target triple = "arm64e-apple-macosx14.0.0"
declare void @g()

define internal void @run(ptr %f) {
  call void %f() [ "ptrauth"(i32 0, i64 7) ]
  ret void
}

define void @passed() {
  call void @run(ptr @g)
  ret void
}

define void @stored() {
  %slot = alloca ptr
  store ptr @g, ptr %slot
  %f = load ptr, ptr %slot
  call void %f() [ "ptrauth"(i32 1, i64 9) ]
  ret void
}
