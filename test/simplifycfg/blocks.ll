; RUN: opt -S -passes='simplifycfg' -verify-each -verify-semantics %s | FileCheck %s

declare void @use(i32)
declare i1 @more()
declare void @stop() noreturn

; CHECK:       declare void @use(i32)
; CHECK:       declare i1 @more()
; CHECK:       ; Function Attrs: noreturn
; CHECK-NEXT:  declare void @stop() #0
; CHECK-LABEL: define i32 @constant_branch(i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    ret i32 %x
; CHECK-NEXT:  }
define i32 @constant_branch(i32 %x) {
entry:
  br i1 true, label %join, label %dead
dead:
  br i1 false, label %join, label %dead
join:
  %r = phi i32 [ %x, %entry ], [ 0, %dead ]
  ret i32 %r
}

; One of the empty blocks has to stay, to tell the phi's values apart.
; CHECK-LABEL: define i32 @empty_blocks(i32 %x) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    switch i32 %x, label %other [
; CHECK-NEXT:      i32 1, label %join
; CHECK-NEXT:      i32 5, label %five
; CHECK-NEXT:    ]
; CHECK-EMPTY:
; CHECK-NEXT:  five: ; preds = %entry
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  other: ; preds = %entry
; CHECK-NEXT:    call void @use(i32 0)
; CHECK-NEXT:    br label %join
; CHECK-EMPTY:
; CHECK-NEXT:  join: ; preds = %other, %five, %entry
; CHECK-NEXT:    %r = phi i32 [ 1, %entry ], [ 2, %five ], [ 3, %other ]
; CHECK-NEXT:    ret i32 %r
; CHECK-NEXT:  }
define i32 @empty_blocks(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 1, label %one
                                i32 5, label %five ]
one:
  br label %join
five:
  br label %join
other:
  call void @use(i32 0)
  br label %join
join:
  %r = phi i32 [ 1, %one ], [ 2, %five ], [ 3, %other ]
  ret i32 %r
}

; CHECK-LABEL: define void @loop_metadata_survives() {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %loop
; CHECK-EMPTY:
; CHECK-NEXT:  loop: ; preds = %loop, %entry
; CHECK-NEXT:    %c = call i1 @more()
; CHECK-NEXT:    br i1 %c, label %loop, label %done, !llvm.loop !0
; CHECK-EMPTY:
; CHECK-NEXT:  done: ; preds = %loop
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @loop_metadata_survives() {
entry:
  br label %loop
loop:
  %c = call i1 @more()
  br i1 %c, label %latch, label %done
latch:
  br label %loop, !llvm.loop !0
done:
  ret void
}

; CHECK-LABEL: define void @after_noreturn(i1 %c, i1 %d) {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br i1 %c, label %halt, label %next
; CHECK-EMPTY:
; CHECK-NEXT:  halt: ; preds = %entry
; CHECK-NEXT:    call void @stop()
; CHECK-NEXT:    unreachable
; CHECK-EMPTY:
; CHECK-NEXT:  next: ; preds = %entry
; CHECK-NEXT:    call void @use(i32 1)
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @after_noreturn(i1 %c, i1 %d) {
entry:
  br i1 %c, label %halt, label %next
halt:
  call void @stop()
  br label %done
next:
  br i1 %d, label %never, label %done
never:
  store i32 0, ptr null
  br label %done
done:
  call void @use(i32 1)
  ret void
}

; CHECK-LABEL: define void @known_address() {
; CHECK-NEXT:  entry:
; CHECK-NEXT:    br label %b
; CHECK-EMPTY:
; CHECK-NEXT:  b: ; preds = %entry
; CHECK-NEXT:    ret void
; CHECK-NEXT:  }
define void @known_address() {
entry:
  indirectbr ptr blockaddress(@known_address, %b), [label %a, label %b]
a:
  call void @use(i32 1)
  ret void
b:
  ret void
}

!0 = distinct !{!0}
; CHECK:       attributes #0 = { noreturn }
; CHECK:       !0 = distinct !{!0}
