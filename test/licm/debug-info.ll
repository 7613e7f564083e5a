; Moved code loses its line, records stay where they were, and remarks name the place.
; RUN: opt -S -verify-each -verify-dom-info -verify-loop-info -passes=licm %s | FileCheck %s
; RUN: opt -disable-output -passes=licm -pass-remarks=licm -pass-remarks-missed=licm %s 2>&1 | FileCheck %s --check-prefix=REMARK

; CHECK:      entry:
; CHECK-NEXT:   %k = mul i32 %a, %a{{$}}
; CHECK-NEXT:   %p.promoted = load i32, ptr %p, align 4{{$}}
; CHECK:      loop:
; CHECK-NEXT:   [[OLD:%.*]] = phi i32 [ %p.promoted, %entry ]
; CHECK-NEXT:     #dbg_value(i32 %k,
; CHECK-NEXT:     #dbg_value(i32 [[OLD]],
; CHECK:          #dbg_value(i32 %new, {{.*}}!DIExpression(DW_OP_plus_uconst, 7, DW_OP_stack_value)
; CHECK:      exit:
; CHECK:        store i32 {{.*}}, !dbg [[STORE:![0-9]+]]
; CHECK-NEXT:   %last.le = add i32 %{{.*}}, 7{{$}}
; CHECK:      [[STORE]] = !DILocation(line: 4,

; REMARK:      a.c:5:1: sinking add
; REMARK-NEXT: a.c:2:1: hoisting mul
; REMARK-NEXT: a.c:3:1: invariant load not hoisted: another access (store) may touch the same memory
; REMARK-NEXT: a.c:6:1: invariant udiv not hoisted: the loop may not reach it, and it is not safe to run early
; REMARK-NEXT: a.c:4:1: keeping memory in a register across the loop, in place of 2 accesses

define i32 @f(i32 %a, ptr %p) !dbg !3 {
entry:
  br label %loop
loop:
  %k = mul i32 %a, %a, !dbg !DILocation(line: 2, column: 1, scope: !3)
    #dbg_value(i32 %k, !4, !DIExpression(), !5)
  %old = load i32, ptr %p, !dbg !DILocation(line: 3, column: 1, scope: !3)
    #dbg_value(i32 %old, !4, !DIExpression(), !5)
  %new = add i32 %old, %k
  store i32 %new, ptr %p, !dbg !DILocation(line: 4, column: 1, scope: !3)
  %last = add i32 %new, 7, !dbg !DILocation(line: 5, column: 1, scope: !3)
    #dbg_value(i32 %last, !4, !DIExpression(), !5)
  %done = icmp eq i32 %new, 0
  br i1 %done, label %exit, label %latch
latch:
  %limit = udiv i32 1000, %a, !dbg !DILocation(line: 6, column: 1, scope: !3)
  %more = icmp ult i32 %new, %limit
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %last
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "a.c", directory: "/")
!3 = distinct !DISubprogram(name: "f", file: !2, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocalVariable(name: "v", scope: !3, file: !2, line: 1)
!5 = !DILocation(line: 1, column: 1, scope: !3)
