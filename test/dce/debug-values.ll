; A variable whose value is erased is computed from the operands.
; RUN: opt -S -verify-each -passes=dce %s | FileCheck %s

; CHECK: #dbg_value(!DIArgList(i64 %x, i64 %y), {{.*}}(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_mul, DW_OP_plus_uconst, 2, DW_OP_stack_value)
; CHECK: #dbg_value(!DIArgList(ptr %p, i64 %y), {{.*}}(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_constu, 4, DW_OP_mul, DW_OP_plus, DW_OP_stack_value)
; CHECK: #dbg_value(i64 %x, {{.*}}!DIExpression()
define void @f(ptr %p, i64 %x, i64 %y) !dbg !3 {
entry:
  %product = mul i64 %x, %y
  %sum = add i64 %product, 2
    #dbg_value(i64 %sum, !4, !DIExpression(), !5)
  %at = getelementptr i32, ptr %p, i64 %y
    #dbg_value(ptr %at, !4, !DIExpression(), !5)
  br label %exit
exit:
  %closed = phi i64 [ %x, %entry ]
    #dbg_value(i64 %closed, !4, !DIExpression(), !5)
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
!2 = !DIFile(filename: "f.c", directory: "")
!3 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "v", scope: !3, type: !DIBasicType(name: "long", size: 64))
!5 = !DILocation(line: 1, scope: !3)
