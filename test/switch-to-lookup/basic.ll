; RUN: opt -S -passes=switch-to-lookup -verify-each -verify-semantics %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

@own = thread_local global i32 0

; CHECK:       @switch.table.gap = private unnamed_addr constant [4 x i32] [i32 9, i32 4, i32 0, i32 7]
; CHECK-LABEL: @gap(
; CHECK:         [[INDEX:%.*]] = sub i8 %day, -1
; CHECK-NEXT:    icmp ule i8 [[INDEX]], 3
define i32 @gap(i8 %day) {
entry:
  switch i8 %day, label %join [ i8 -1, label %a  i8 0, label %b  i8 2, label %c ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %hours = phi i32 [ 9, %a ], [ 4, %b ], [ 7, %c ], [ 0, %entry ]
  ret i32 %hours
}

; CHECK-LABEL: @evenly_spaced(
; CHECK-NOT:     {{switch|load|icmp}}
; CHECK:         mul i32 {{%.*}}, 10
define i32 @evenly_spaced(i2 %x) {
entry:
  switch i2 %x, label %never [ i2 -2, label %join  i2 -1, label %a  i2 0, label %b  i2 1, label %c ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
never:
  unreachable
join:
  %y = phi i32 [ 5, %entry ], [ 15, %a ], [ 25, %b ], [ 35, %c ]
  ret i32 %y
}

; CHECK-LABEL: @gap_without_constant(
; CHECK:         switch
define i32 @gap_without_constant(i32 %x) {
entry:
  switch i32 %x, label %join [ i32 1, label %a  i32 2, label %b  i32 4, label %a ]
a:
  br label %join
b:
  br label %join
join:
  %y = phi i32 [ 9, %a ], [ 4, %b ], [ %x, %entry ]
  ret i32 %y
}

; CHECK-LABEL: @address_of_a_thread(
; CHECK:         switch
define ptr @address_of_a_thread(i32 %x) {
entry:
  switch i32 %x, label %join [ i32 1, label %a  i32 2, label %join  i32 3, label %a ]
a:
  br label %join
join:
  %y = phi ptr [ @own, %a ], [ null, %entry ], [ null, %entry ]
  ret ptr %y
}
