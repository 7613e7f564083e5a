; RUN: opt -S -passes='mem2reg' -verify-each -verify-semantics %s | FileCheck %s

declare void @use(i32)
declare void @escape(ptr)

; A path without a store gives undef, not poison.
; CHECK:       declare void @use(i32)
; CHECK:       declare void @escape(ptr)
; CHECK-LABEL: define i32 @partly_set(i1 %c, i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %then, label %join
; CHECK-EMPTY:
; CHECK-NEXT:  then: ; preds = %entry
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join: ; preds = %then, %entry
; CHECK-NEXT:    %v = phi i32 [ undef, %entry ], [ %x, %then ]
; CHECK-NEXT:    ret i32 %v
; CHECK-NEXT:  }
define i32 @partly_set(i1 %c, i32 %x) {
entry:
  %v = alloca i32
  br i1 %c, label %then, label %join
then:
  store i32 %x, ptr %v
  br label %join
join:
  %r = load i32, ptr %v
  ret i32 %r
}

; Each slot's new value is a load of the other.
; CHECK-LABEL: define i32 @swap_in_loop(i32 %x, i32 %y, i8 %n) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %loop, %entry
; CHECK-NEXT:    %b = phi i32 [ %y, %entry ], [ %a, %loop ]
; CHECK-NEXT:    %a = phi i32 [ %x, %entry ], [ %b, %loop ]
; CHECK-NEXT:    %i = phi i8 [ 0, %entry ], [ %next, %loop ]
; CHECK-NEXT:    %next = add i8 %i, 1
; CHECK-NEXT:    %more = icmp ult i8 %i, %n
; CHECK-NEXT:    br i1 %more, label %loop, label %done
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %loop
; CHECK-NEXT:    ret i32 %b
; CHECK-NEXT:  }
define i32 @swap_in_loop(i32 %x, i32 %y, i8 %n) {
entry:
  %a = alloca i32
  %b = alloca i32
  store i32 %x, ptr %a
  store i32 %y, ptr %b
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %old.a = load i32, ptr %a
  %old.b = load i32, ptr %b
  store i32 %old.b, ptr %a
  store i32 %old.a, ptr %b
  %next = add i8 %i, 1
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  %r = load i32, ptr %a
  ret i32 %r
}

; A new lifetime carries nothing over from the last iteration.
; CHECK-LABEL: define void @scoped(i1 %c, i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %join, %entry
; CHECK-NEXT:    br i1 %c, label %set, label %join
; CHECK-EMPTY:
; CHECK-NEXT:  set: ; preds = %loop
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join: ; preds = %set, %loop
; CHECK-NEXT:    %v = phi i32 [ undef, %loop ], [ %x, %set ]
; CHECK-NEXT:    call void @use(i32 %v)
; CHECK-NEXT:    br i1 %c, label %done, label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %join
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @scoped(i1 %c, i32 %x) {
entry:
  %v = alloca i32
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %v)
  br i1 %c, label %set, label %join
set:
  store i32 %x, ptr %v
  br label %join
join:
  %r = load i32, ptr %v
  call void @use(i32 %r)
  call void @llvm.lifetime.end.p0(ptr %v)
  br i1 %c, label %done, label %loop
done:
  ret void
}

; CHECK-LABEL: define i64 @address_in_slot_of_bytes(i64 %x) {
; CHECK-NEXT:    ret i64 %x
; CHECK-NEXT:  }
define i64 @address_in_slot_of_bytes(i64 %x) {
  %v = alloca [8 x i8], align 8
  %p = alloca ptr
  store ptr %v, ptr %p
  %q = load ptr, ptr %p
  store i64 %x, ptr %q
  %r = load i64, ptr %v
  ret i64 %r
}

; CHECK-LABEL: define i8 @stay(i32 %x) {
; CHECK-NEXT:    %escapes = alloca i32, align 4
; CHECK-NEXT:    %volatile = alloca i32, align 4
; CHECK-NEXT:    %punned = alloca i32, align 4
; CHECK-NEXT:    call void @escape(ptr %escapes)
; CHECK-NEXT:    store volatile i32 %x, ptr %volatile, align 4
; CHECK-NEXT:    store i32 %x, ptr %punned, align 4
; CHECK-NEXT:    %r = load i8, ptr %punned, align 1
; CHECK-NEXT:    ret i8 %r
; CHECK-NEXT:  }
define i8 @stay(i32 %x) {
  %escapes = alloca i32
  %volatile = alloca i32
  %punned = alloca i32
  call void @escape(ptr %escapes)
  store volatile i32 %x, ptr %volatile
  store i32 %x, ptr %punned
  %r = load i8, ptr %punned
  ret i8 %r
}

; CHECK:       ; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
; CHECK-NEXT:  declare void @llvm.lifetime.end.p0(ptr captures(none)) #0
; CHECK:       ; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
; CHECK-NEXT:  declare void @llvm.lifetime.start.p0(ptr captures(none)) #0
; CHECK:       attributes #0 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
