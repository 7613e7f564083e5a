@v = global i32 0, !dbg !20

define void @f(i32 %x) !dbg !4 {
  %slot = alloca i32, !DIAssignID !30
    #dbg_declare(ptr %slot, !7, !DIExpression(), !8)
    #dbg_value(!DIArgList(i32 %x, i32 %later, i32 3), !31, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_LLVM_convert, 32, DW_ATE_signed, DW_OP_stack_value), !8)
    #dbg_value(!{}, !31, !DIExpression(), !DILocation(line: 3, scope: !4))
    #dbg_assign(i32 poison, !32, !DIExpression(), !30, ptr %slot, !DIExpression(), !8)
    #dbg_label(!9, !8)
  %later = call i32 @llvm.read_register.i32(metadata !{!"sp"}), !dbg !8
  ret void, !dbg !33
}

declare i32 @llvm.read_register.i32(metadata)

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!plain = !{!100, !101, !102, !103, !104, !4000000000}
!plain = !{!105, !DIExpression(DW_OP_deref)}
!\31odd\20name = !{}
!types = !{!10, !11, !12, !13, !14, !15, !16, !17, !18, !19, !21, !22, !23, !24, !25, !26, !27, !28, !29, !34, !35}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, producer: "p", isOptimized: true, emissionKind: FullDebug, globals: !{!20}, macros: !{!3}, nameTableKind: None, splitDebugInlining: false, dwoId: 18446744073709551615)
!2 = !DIFile(directory: "/d", filename: "a.c", checksumkind: CSK_MD5, checksum: "00112233445566778899aabbccddeeff", source: "")
!3 = !DIMacroFile(line: 1, file: !2, nodes: !{!DIMacro(type: DW_MACINFO_define, line: 2, name: "M", value: "1")})
!4 = distinct !DISubprogram(name: "f", scope: !2, file: !2, line: 1, type: !5, flags: DIFlagPrototyped | DIFlagArtificial, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !1, thisAdjustment: -8, keyInstructions: true)
!5 = !DISubroutineType(cc: DW_CC_normal, types: !{null, !6})
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocalVariable(name: "x", arg: 1, scope: !4, file: !2, line: 1, type: !6)
!8 = !DILocation(line: 2, column: 65535, scope: !4, isImplicitCode: true, atomGroup: 1, atomRank: 2)
!9 = !DILabel(scope: !4, name: "l", file: !2, line: 4)
!10 = !DICompositeType(tag: DW_TAG_structure_type, name: "s", size: 64, elements: !{!11}, identifier: "_ZTS1s")
!11 = !DIDerivedType(tag: DW_TAG_member, name: "m", scope: !10, baseType: !6, size: 32, offset: 0, flags: DIFlagPublic | 64)
!12 = !DIDerivedType(tag: 15, baseType: null, dwarfAddressSpace: 0)
!13 = !DIEnumerator(name: "big", value: 340282366920938463463374607431768211455, isUnsigned: true)
!14 = !DIEnumerator(name: "low", value: -9223372036854775808)
!15 = !DISubrange(count: -1, lowerBound: 0)
!16 = !DIGenericSubrange(count: !7, lowerBound: -2, stride: 4)
!17 = !DISubrangeType(name: "r", baseType: !6, lowerBound: 1, upperBound: 9)
!18 = !DIFixedPointType(name: "q", size: 16, encoding: DW_ATE_signed_fixed, kind: Rational, numerator: -1, denominator: -100)
!19 = !DIStringType(name: "character", size: 8)
!20 = !DIGlobalVariableExpression(var: !DIGlobalVariable(name: "v", scope: !1, type: !6, isLocal: false), expr: !DIExpression())
!21 = !DITemplateTypeParameter(name: "T", type: !6, defaulted: true)
!22 = !DITemplateValueParameter(name: "N", type: !6, value: i32 7)
!23 = !DINamespace(name: "n", scope: null, exportSymbols: true)
!24 = !DIModule(scope: null, name: "mod", includePath: "/i")
!25 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !1, entity: !23)
!26 = !DIObjCProperty(name: "p", getter: "g", setter: "s", attributes: 3, type: !6)
!27 = !DICommonBlock(scope: !4, declaration: null, name: "c")
!28 = !GenericDINode(operands: {!6, null}, tag: DW_TAG_entry_point, header: "h")
!29 = !DILexicalBlockFile(scope: !34, discriminator: 2)
!30 = distinct !DIAssignID()
!31 = !DILocalVariable(name: "y", scope: !4, type: !6)
!32 = !DILocalVariable( name: "z" , scope: !4,type: !6 )
!33 = distinct !DILocation(line: 5, scope: !29)
!34 = distinct !DILexicalBlock(scope: !4, file: !2, line: 2, column: 3)
!35 = !DISubprogram(name: "old", isLocal: true, isDefinition: false, isOptimized: true, virtuality: DW_VIRTUALITY_virtual, virtualIndex: 0)

; 100 and 101 are equal once 102 and 103 are.
!100 = !{!102, !"text", null, ptr @v, double 1.0}
!101 = !{!103, !"text", null, ptr @v, double 1.0}
!102 = !{i1 true}
!103 = !{i1 1}
!104 = !{!104}
!105 = !{!4000000000}
!4000000000 = !{!105}
