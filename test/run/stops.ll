; The number of arguments chooses how the program ends.
; RUN: not opt -run -run-max-steps=1000 %s 2>&1 | FileCheck %s --check-prefix=STEPS
; RUN: not opt -run -run-arg=a -run-max-memory=100000 %s 2>&1 | FileCheck %s --check-prefix=MEMORY
; RUN: not opt -run -run-arg=a -run-arg=b %s 2>&1 | FileCheck %s --check-prefix=DEPTH
; RUN: not opt -run -run-arg=a -run-arg=b -run-arg=c %s 2>&1 | FileCheck %s --check-prefix=FILE
; RUN: not opt -run -run-arg=a -run-arg=b -run-arg=c -run-arg=d %s 2>&1 | count 0

; STEPS:     error: limit reached: more than 1000 steps
; MEMORY:    error: limit reached: more than 100000 bytes of memory
; DEPTH:     error: limit reached: calls nested more than 100000 deep
; FILE:      error: not supported: the external function @fopen
; FILE-NEXT:   in @main: %file = call ptr @fopen(ptr null, ptr null)

declare ptr @malloc(i64)
declare ptr @fopen(ptr, ptr)

define void @recurse() {
  call void @recurse()
  ret void
}

define i32 @main(i32 %argc, ptr %argv) {
  switch i32 %argc, label %fail [ i32 1, label %spin  i32 2, label %leak  i32 3, label %deep  i32 4, label %open ]
spin:
  br label %spin
leak:
  %p = call ptr @malloc(i64 8)
  store i64 0, ptr %p
  br label %leak
deep:
  call void @recurse()
  ret i32 0
open:
  %file = call ptr @fopen(ptr null, ptr null)
  ret i32 0
fail:
  ret i32 3
}
