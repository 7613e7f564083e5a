; Arguments by value, stack slots and their lifetimes.
; RUN: opt -S -verify-each -passes=always-inline %s | FileCheck %s
; RUN: opt -S -passes='always-inline<no-insert-lifetime>' %s | FileCheck %s --check-prefix=BARE
; BARE-NOT: call void @llvm.lifetime.start.p0(ptr %slot.i)

declare void @use(ptr)

define internal void @writes(ptr byval([3 x i32]) align 16 %copy) alwaysinline {
  store i32 1, ptr %copy
  ret void
}

define internal i32 @reads(ptr byval([3 x i32]) align 4 %view) alwaysinline memory(argmem: read) {
  %v = load i32, ptr %view
  ret i32 %v
}

; CHECK-LABEL: define i32 @by_value(
; CHECK-NEXT:    %copy = alloca [3 x i32], align 16
; CHECK-NEXT:    %own = alloca
; CHECK-NEXT:    call void @llvm.lifetime.start.p0(ptr %copy)
; CHECK-NEXT:    call void @llvm.memcpy.p0.p0.i64(ptr align 16 %copy, ptr align 4 %own, i64 12, i1 false)
; CHECK-NEXT:    store i32 1, ptr %copy
; CHECK-NEXT:    call void @llvm.lifetime.end.p0(ptr %copy)
; CHECK-NEXT:    load i32, ptr %own
define i32 @by_value() {
  %own = alloca [3 x i32], align 4
  call void @writes(ptr byval([3 x i32]) align 4 %own)
  %v = call i32 @reads(ptr byval([3 x i32]) align 4 %own)
  ret i32 %v
}

define internal void @slots(i1 %c, i32 %n) alwaysinline {
  %slot = alloca i32
  %marked = alloca i32
  %sized = alloca i8, i32 %n
  call void @llvm.lifetime.start.p0(ptr %marked)
  call void @use(ptr %slot)
  br i1 %c, label %early, label %late
early:
  ret void
late:
  call void @use(ptr %sized)
  ret void
}

; The caller's own slot must stay in the entry block too.
; CHECK-LABEL: define void @dynamic(
; CHECK-NEXT:    %slot.i = alloca i32
; CHECK-NEXT:    %marked.i = alloca i32
; CHECK-NEXT:    %later = alloca i32
; CHECK-NEXT:    call void (...) @llvm.localescape(ptr %later)
; CHECK-NEXT:    %savedstack = call ptr @llvm.stacksave.p0()
; CHECK-NEXT:    call void @llvm.lifetime.start.p0(ptr %slot.i)
; CHECK-NEXT:    %sized.i = alloca i8, i32 %n
; CHECK:       slots.exit:
; CHECK-NEXT:    call void @llvm.stackrestore.p0(ptr %savedstack)
; CHECK-NEXT:    call void @llvm.lifetime.end.p0(ptr %slot.i)
; CHECK-NEXT:    ret void
define void @dynamic(i1 %c, i32 %n) {
  call void @slots(i1 %c, i32 %n)
  %later = alloca i32
  call void (...) @llvm.localescape(ptr %later)
  ret void
}

; CHECK-LABEL: define void @becomes_static(
; CHECK:         %sized.i = alloca i8, i32 8
; CHECK-NOT:     stacksave
; CHECK:         ret void
define void @becomes_static(i1 %c) {
  call void @slots(i1 %c, i32 8)
  ret void
}
