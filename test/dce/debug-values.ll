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

; A debugger computes with signed words, so narrow operands are extended and unsigned ones shifted in order.
; CHECK-LABEL: @compares
; CHECK: #dbg_value(i32 %n, {{.*}}(DW_OP_constu, 32, DW_OP_shl, DW_OP_constu, 32, DW_OP_shra, DW_OP_constu, 5, DW_OP_lt, DW_OP_stack_value)
; CHECK: #dbg_value(i64 %x, {{.*}}(DW_OP_constu, [[SIGN:9223372036854775808]], DW_OP_xor, DW_OP_constu, 5, DW_OP_constu, [[SIGN]], DW_OP_xor, DW_OP_gt, DW_OP_stack_value)
; CHECK: #dbg_value(i32 %n, {{.*}}(DW_OP_constu, 32, DW_OP_shl, DW_OP_constu, 32, DW_OP_shr, DW_OP_constu, 3, DW_OP_shr, DW_OP_stack_value)
define void @compares(i32 %n, i64 %x) !dbg !6 {
  %less = icmp slt i32 %n, 5
    #dbg_value(i1 %less, !7, !DIExpression(), !8)
  %above = icmp ugt i64 %x, 5
    #dbg_value(i1 %above, !7, !DIExpression(), !8)
  %eighth = lshr i32 %n, 3
    #dbg_value(i32 %eighth, !7, !DIExpression(), !8)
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
!6 = distinct !DISubprogram(name: "compares", unit: !1, spFlags: DISPFlagDefinition)
!7 = !DILocalVariable(name: "v", scope: !6, type: !DIBasicType(name: "int", size: 32))
!8 = !DILocation(line: 1, scope: !6)
