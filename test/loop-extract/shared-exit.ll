; Loops that share an exit with phis each get a block of their own on the way there, and keep their values.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=loop-extract %s -o %t.ll
; RUN: FileCheck %s --input-file=%t.ll
; RUN: opt -run %t.ll

; CHECK-COUNT-17: {{^}}out.loopexit{{.*}}:
; CHECK-COUNT-17: define internal i1 @main.h

define i32 @main() {
entry:
  br label %h0
h0:
  %i0 = phi i32 [ 0, %entry ], [ %i0.next, %h0 ]
  %i0.next = add i32 %i0, 1
  switch i32 %i0, label %h0 [ i32 5, label %out  i32 3, label %h1 ]
h1:
  %i1 = phi i32 [ 0, %h0 ], [ %i1.next, %h1 ]
  %i1.next = add i32 %i1, 1
  switch i32 %i1, label %h1 [ i32 5, label %out  i32 3, label %h2 ]
h2:
  %i2 = phi i32 [ 0, %h1 ], [ %i2.next, %h2 ]
  %i2.next = add i32 %i2, 1
  switch i32 %i2, label %h2 [ i32 5, label %out  i32 3, label %h3 ]
h3:
  %i3 = phi i32 [ 0, %h2 ], [ %i3.next, %h3 ]
  %i3.next = add i32 %i3, 1
  switch i32 %i3, label %h3 [ i32 5, label %out  i32 3, label %h4 ]
h4:
  %i4 = phi i32 [ 0, %h3 ], [ %i4.next, %h4 ]
  %i4.next = add i32 %i4, 1
  switch i32 %i4, label %h4 [ i32 5, label %out  i32 3, label %h5 ]
h5:
  %i5 = phi i32 [ 0, %h4 ], [ %i5.next, %h5 ]
  %i5.next = add i32 %i5, 1
  switch i32 %i5, label %h5 [ i32 5, label %out  i32 3, label %h6 ]
h6:
  %i6 = phi i32 [ 0, %h5 ], [ %i6.next, %h6 ]
  %i6.next = add i32 %i6, 1
  switch i32 %i6, label %h6 [ i32 5, label %out  i32 3, label %h7 ]
h7:
  %i7 = phi i32 [ 0, %h6 ], [ %i7.next, %h7 ]
  %i7.next = add i32 %i7, 1
  switch i32 %i7, label %h7 [ i32 5, label %out  i32 3, label %h8 ]
h8:
  %i8 = phi i32 [ 0, %h7 ], [ %i8.next, %h8 ]
  %i8.next = add i32 %i8, 1
  switch i32 %i8, label %h8 [ i32 5, label %out  i32 3, label %h9 ]
h9:
  %i9 = phi i32 [ 0, %h8 ], [ %i9.next, %h9 ]
  %i9.next = add i32 %i9, 1
  switch i32 %i9, label %h9 [ i32 5, label %out  i32 3, label %h10 ]
h10:
  %i10 = phi i32 [ 0, %h9 ], [ %i10.next, %h10 ]
  %i10.next = add i32 %i10, 1
  switch i32 %i10, label %h10 [ i32 5, label %out  i32 3, label %h11 ]
h11:
  %i11 = phi i32 [ 0, %h10 ], [ %i11.next, %h11 ]
  %i11.next = add i32 %i11, 1
  switch i32 %i11, label %h11 [ i32 5, label %out  i32 3, label %h12 ]
h12:
  %i12 = phi i32 [ 0, %h11 ], [ %i12.next, %h12 ]
  %i12.next = add i32 %i12, 1
  switch i32 %i12, label %h12 [ i32 5, label %out  i32 3, label %h13 ]
h13:
  %i13 = phi i32 [ 0, %h12 ], [ %i13.next, %h13 ]
  %i13.next = add i32 %i13, 1
  switch i32 %i13, label %h13 [ i32 5, label %out  i32 3, label %h14 ]
h14:
  %i14 = phi i32 [ 0, %h13 ], [ %i14.next, %h14 ]
  %i14.next = add i32 %i14, 1
  switch i32 %i14, label %h14 [ i32 5, label %out  i32 3, label %h15 ]
h15:
  %i15 = phi i32 [ 0, %h14 ], [ %i15.next, %h15 ]
  %i15.next = add i32 %i15, 1
  switch i32 %i15, label %h15 [ i32 2, label %out  i32 3, label %h16 ]
h16:
  %i16 = phi i32 [ 0, %h15 ], [ %i16.next, %h16 ]
  %i16.next = add i32 %i16, 1
  switch i32 %i16, label %h16 [ i32 5, label %out  i32 3, label %wrong ]
out:
  %last = phi i32 [ %i0.next, %h0 ], [ %i1.next, %h1 ], [ %i2.next, %h2 ], [ %i3.next, %h3 ], [ %i4.next, %h4 ], [ %i5.next, %h5 ], [ %i6.next, %h6 ], [ %i7.next, %h7 ], [ %i8.next, %h8 ], [ %i9.next, %h9 ], [ %i10.next, %h10 ], [ %i11.next, %h11 ], [ %i12.next, %h12 ], [ %i13.next, %h13 ], [ %i14.next, %h14 ], [ %i15.next, %h15 ], [ %i16.next, %h16 ]
  %status = sub i32 %last, 3
  ret i32 %status
wrong:
  ret i32 1
}
