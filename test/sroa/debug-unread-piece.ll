; A field that the program only writes gets no slot, yet a debugger still sees its value.
; RUN: opt -S -verify-each -passes=sroa %s | FileCheck %s

; CHECK: #dbg_value(i32 %x, {{.*}}(DW_OP_LLVM_fragment, 0, 32)
; CHECK: #dbg_value(i32 %y, {{.*}}(DW_OP_LLVM_fragment, 32, 32)
define i32 @f(i32 %x, i32 %y) !dbg !3 {
  %pair = alloca { i32, i32 }
    #dbg_declare(ptr %pair, !4, !DIExpression(), !5)
  store i32 %x, ptr %pair
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 %y, ptr %second
  %r = load i32, ptr %pair
  ret i32 %r
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
!2 = !DIFile(filename: "f.c", directory: "")
!3 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "v", scope: !3, type: !DIBasicType(name: "long", size: 64))
!5 = !DILocation(line: 1, scope: !3)
