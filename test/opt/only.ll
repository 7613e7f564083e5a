; Passes can be aimed at one loop or one function.
; RUN: %opt -S -passes=loop-unroll-full -only-loop=two:first %s | FileCheck %s --check-prefixes=FIRST,CLEAN
; RUN: %opt -S -passes=loop-unroll -only-loop=@two:%%first %s | FileCheck %s --check-prefixes=FIRST,CLEAN
; RUN: %opt -S -passes=loop-rotate,loop-unroll-full -only-loop=src/a.c:3 %s | FileCheck %s --check-prefixes=FIRST,CLEAN
; FIRST-LABEL: @two(
; FIRST-NOT:   %i = phi
; FIRST:       %j = phi
; FIRST:       %k = phi
; CLEAN-NOT:   loopopt.selected

; RUN: %opt -S -passes=loop-unroll-full -only-loop=a.c:3 -only-loop=one:loop %s | FileCheck %s --check-prefix=BOTH
; BOTH-NOT: %i = phi
; BOTH:     %j = phi
; BOTH-NOT: %k = phi

; RUN: %opt -S -passes=loop-unroll-full -only-function=one %s | FileCheck %s --check-prefix=ONE
; ONE:     %i = phi
; ONE:     %j = phi
; ONE-NOT: %k = phi

; RUN: not %opt -S -only-loop=a.c:4 %s 2>&1 | FileCheck %s --check-prefix=NO-LINE
; NO-LINE: -only-loop: no loop matches 'a.c:4': there are two:first (src/a.c:3)
; RUN: not %opt -S -only-loop=two %s 2>&1 | FileCheck %s --check-prefix=FORM
; FORM: 'two' is neither FILE:LINE nor FUNCTION:HEADER
; RUN: not %opt -S -only-function=tow %s 2>&1 | FileCheck %s --check-prefix=NO-FUNCTION
; NO-FUNCTION: the input has no function 'tow'{{.*}}two

define void @two(ptr %p) !dbg !3 {
entry:
  br label %first
first:
  %i = phi i32 [ 0, %entry ], [ %i.next, %first ]
  store volatile i32 %i, ptr %p
  %i.next = add i32 %i, 1
  %i.more = icmp ult i32 %i.next, 2
  br i1 %i.more, label %first, label %second, !llvm.loop !4
second:
  %j = phi i32 [ 0, %first ], [ %j.next, %second ]
  store volatile i32 %j, ptr %p
  %j.next = add i32 %j, 1
  %j.more = icmp ult i32 %j.next, 2
  br i1 %j.more, label %second, label %done
done:
  ret void
}

define void @one(ptr %p) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %k.next, %loop ]
  store volatile i32 %k, ptr %p
  %k.next = add i32 %k, 1
  %k.more = icmp ult i32 %k.next, 2
  br i1 %k.more, label %loop, label %done
done:
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2)
!2 = !DIFile(filename: "src/a.c", directory: "")
!3 = distinct !DISubprogram(name: "two", file: !2, unit: !1, spFlags: DISPFlagDefinition)
!4 = distinct !{!4, !5}
!5 = !DILocation(line: 3, scope: !3)
