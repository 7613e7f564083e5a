; A pruned copy takes the live entries of a wide phi by its edges.
; RUN: opt -S -verify-each -passes=always-inline %s | FileCheck %s
; CHECK-LABEL: define i32 @f(
; CHECK:         phi i32 [ 5, %{{.*}} ], [ 7, %{{.*}} ]{{$}}
; CHECK:         add i32 %{{.*}}, 1

define internal i32 @g(i32 %k, i1 %c) alwaysinline {
entry:
  switch i32 %k, label %split [
    i32 0, label %join i32 1, label %join i32 2, label %join i32 3, label %join
    i32 4, label %join i32 5, label %join i32 6, label %join i32 7, label %join
    i32 8, label %join i32 9, label %join i32 10, label %join i32 11, label %join
    i32 12, label %join i32 13, label %join i32 14, label %join i32 15, label %join
    i32 16, label %join i32 17, label %join i32 18, label %join i32 19, label %join
    i32 20, label %join i32 21, label %join i32 22, label %join i32 23, label %join
    i32 24, label %join i32 25, label %join i32 26, label %join i32 27, label %join
    i32 28, label %join i32 29, label %join i32 30, label %join i32 31, label %join
    i32 32, label %join i32 33, label %join i32 34, label %join i32 35, label %join
    i32 36, label %join i32 37, label %join i32 38, label %join i32 39, label %join
    i32 40, label %join i32 41, label %join i32 42, label %join i32 43, label %join
    i32 44, label %join i32 45, label %join i32 46, label %join i32 47, label %join
    i32 48, label %join i32 49, label %join i32 50, label %join i32 51, label %join
    i32 52, label %join i32 53, label %join i32 54, label %join i32 55, label %join
    i32 56, label %join i32 57, label %join i32 58, label %join i32 59, label %join
    i32 60, label %join i32 61, label %join i32 62, label %join i32 63, label %join
    i32 64, label %join i32 65, label %join i32 66, label %join i32 67, label %join
    i32 68, label %join i32 69, label %join i32 70, label %join i32 71, label %join
  ]
split:
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %v = phi i32 [ 5, %split ], [ 7, %other ],
    [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ],
    [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ],
    [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ],
    [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ],
    [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ],
    [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ],
    [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ],
    [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ],
    [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ],
    [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ],
    [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ],
    [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ 1, %entry ]
  ret i32 %v
}

define i32 @f(i1 %c) {
  %a = call i32 @g(i32 100, i1 %c)
  %b = call i32 @g(i32 3, i1 %c)
  %sum = add i32 %a, %b
  ret i32 %sum
}
