; A sum is computed by the debugger until it is made. A load is unknown until then.
; RUN: opt -S -verify-each -passes=sink %s | FileCheck %s

; CHECK: entry:
; CHECK-NEXT: #dbg_value(i32 %x, [[SUM:![0-9]+]], !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value)
; CHECK-NEXT: #dbg_value(i32 poison, [[LOADED:![0-9]+]],
; CHECK: rare:
; CHECK-NEXT: %sum = add
; CHECK-NEXT: %v = load
; CHECK-NEXT: #dbg_value(i32 %v, [[LOADED]],
; CHECK-NOT: #dbg_value
define i32 @f(ptr %p, i32 %x, i1 %c) !dbg !3 {
entry:
  %sum = add i32 %x, 1
    #dbg_value(i32 %sum, !4, !DIExpression(), !6)
  %v = load i32, ptr %p
    #dbg_value(i32 %v, !5, !DIExpression(), !6)
    #dbg_value(i32 0, !4, !DIExpression(), !6)
  br i1 %c, label %rare, label %done
rare:
  %r = mul i32 %sum, %v
  ret i32 %r
done:
  ret i32 0
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
!2 = !DIFile(filename: "f.c", directory: "")
!3 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "sum", scope: !3, type: !7)
!5 = !DILocalVariable(name: "loaded", scope: !3, type: !7)
!6 = !DILocation(line: 1, scope: !3)
!7 = !DIBasicType(name: "int", size: 32)
