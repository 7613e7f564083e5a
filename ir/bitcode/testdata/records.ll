; What bitcode stores in a way of its own: forward references, values as metadata, addresses of blocks,
; wide numbers and packed fields.
source_filename = "records.c"

@targets = global [2 x ptr] [ptr blockaddress(@late, %a), ptr blockaddress(@late, %b)]
@numbers = global { i64, i128, i65, x86_fp80, ppc_fp128, fp128 } { i64 -9223372036854775808, i128 -2, i65 -18446744073709551616, x86_fp80 0xK4000C90FDAA22168C235, ppc_fp128 0xM3FF00000000000003C90000000000000, fp128 0xL00000000000000014000921FB54442D1 }
%pair = type { i8, i8 }
@pair = external global %pair
@text = global [4 x i8] c"a\00\FF\00", align 4294967296
@table = global ptr getelementptr inbounds inrange(-8, 8) (i8, ptr @targets, i64 8)

define ptr @early() {
  ret ptr blockaddress(@late, %b)
}

define range(i128 -5, 18446744073709551616) i128 @late(ptr initializes((0, 4), (8, 12)) %to) {
  %huge = alloca i8, align 4294967296
  indirectbr ptr %to, [label %a, label %b]
a:
  ret i128 1
b:
  ret i128 2
}

define <vscale x 2 x ptr> @splats(ptr %p) {
  store <vscale x 2 x i32> splat (i32 7), ptr %p
  store <2 x ptr> <ptr @text, ptr @text>, ptr %p
  store <3 x float> splat (float 1.5), ptr %p
  ret <vscale x 2 x ptr> splat (ptr @text)
}

define i32 @backwards(i32 %n) !dbg !3 {
  %slot = alloca i32, !DIAssignID !7
  br label %defines
uses:
  #dbg_value(i32 %x, !5, !DIExpression(), !6)
  #dbg_value(!DIArgList(i32 %x, i32 4, i32 %n), !5, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_LLVM_arg, 2, DW_OP_plus, DW_OP_stack_value), !6)
  %y = add nsw i32 %x, %x, !dbg !6
  #dbg_value(i32 %y, !5, !DIExpression(), !6)
  #dbg_value(i32 9, !5, !DIExpression(), !6)
  #dbg_value(ptr @text, !5, !DIExpression(), !6)
  #dbg_value(!{}, !5, !DIExpression(), !6)
  store i32 %x, ptr %p, !dbg !6
  call void (i32, ...) @variadic(i32 %x, ptr %p) [ "tag"(i32 %x, metadata !"text") ], !dbg !8
  call void @llvm.takes.metadata(metadata i32 %x, metadata i32 3, metadata !5)
  ret i32 %y
defines:
  #dbg_assign(i32 %n, !5, !DIExpression(), !7, ptr %slot, !DIExpression(), !6)
  #dbg_declare(ptr %slot, !5, !DIExpression(), !6)
  #dbg_label(!9, !6)
  %x = mul i32 %n, 3
  %p = getelementptr nuw i8, ptr %slot, i32 %x
  br label %uses
}

declare void @variadic(i32, ...)
declare void @llvm.takes.metadata(metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!fields = !{!10, !11, !12, !13, !14, !15, !16, !17, !18, !19, !20, !21, !22}

!0 = distinct !DICompileUnit(sourceLanguageName: DW_LNAME_C, sourceLanguageVersion: 202311, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "records.c", directory: "", source: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "backwards", file: !1, type: !4, thisAdjustment: -8, spFlags: DISPFlagDefinition, unit: !0, keyInstructions: true)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "x", scope: !3)
!6 = !DILocation(line: 4000000000, column: 65535, scope: !3)
!7 = distinct !DIAssignID()
!8 = !DILocation(line: 2, scope: !3, isImplicitCode: true, atomGroup: 77, atomRank: 2)
!9 = !DILabel(scope: !3, name: "here", file: !1, line: 3, column: 4, isArtificial: true, coroSuspendIdx: 0)
!10 = !DIDerivedType(tag: DW_TAG_LLVM_ptrauth_type, baseType: null, ptrAuthKey: 5, ptrAuthIsAddressDiscriminated: true, ptrAuthExtraDiscriminator: 65534, ptrAuthIsaPointer: false, ptrAuthAuthenticatesNullValues: true)
!11 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !12, size: 64, dwarfAddressSpace: 0)
!12 = !DIBasicType(name: "_BitInt", size: 32, align: 16, dataSize: 17, encoding: DW_ATE_signed, num_extra_inhabitants: 3)
!13 = !DIEnumerator(name: "wide", value: -340282366920938463463374607431768211455)
!14 = !DIEnumerator(name: "top", value: 18446744073709551615, isUnsigned: true)
!15 = !DICompositeType(tag: DW_TAG_enumeration_type, elements: !{!13, !14}, enumKind: DW_APPLE_ENUM_KIND_Closed)
!16 = !DIFixedPointType(name: "ratio", size: 32, encoding: DW_ATE_signed_fixed, kind: Rational, numerator: -3, denominator: -36893488147419103232)
!17 = !DIFixedPointType(name: "scaled", size: 32, encoding: DW_ATE_signed_fixed, kind: Binary, factor: -4)
!18 = !DIObjCProperty(name: "p", file: !1, line: 5, setter: "set", getter: "get", attributes: 6, type: !12)
!19 = !DISubrangeType(name: "r", scope: !1, file: !1, line: 7, size: 8, align: 16, baseType: !12, lowerBound: -1, upperBound: 2, stride: 3, bias: 4)
!20 = !GenericDINode(tag: DW_TAG_entry_point, header: "h", operands: {null, !12, !"s"})
!21 = !{!22}
!22 = !{!21, !""}
