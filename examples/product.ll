; ModuleID = 'product.c'
source_filename = "product.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: nounwind uwtable
define dso_local void @product(i32 noundef %n, ptr noundef %a, ptr noundef %b, ptr noundef %c) #0 !dbg !12 {
entry:
  %n.addr = alloca i32, align 4
  %a.addr = alloca ptr, align 8
  %b.addr = alloca ptr, align 8
  %c.addr = alloca ptr, align 8
  %i = alloca i32, align 4
  %cleanup.dest.slot = alloca i32, align 4
  %j = alloca i32, align 4
  %sum = alloca float, align 4
  %k = alloca i32, align 4
  store i32 %n, ptr %n.addr, align 4, !tbaa !8
  store ptr %a, ptr %a.addr, align 8, !tbaa !15
  store ptr %b, ptr %b.addr, align 8, !tbaa !15
  store ptr %c, ptr %c.addr, align 8, !tbaa !15
  call void @llvm.lifetime.start.p0(ptr %i) #3, !dbg !18
  store i32 0, ptr %i, align 4, !dbg !19, !tbaa !8
  br label %for.cond, !dbg !18

for.cond:                                         ; preds = %for.inc21, %entry
  %0 = load i32, ptr %i, align 4, !dbg !20, !tbaa !8
  %1 = load i32, ptr %n.addr, align 4, !dbg !21, !tbaa !8
  %cmp = icmp slt i32 %0, %1, !dbg !22
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !dbg !23

for.cond.cleanup:                                 ; preds = %for.cond
  store i32 2, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %i) #3, !dbg !24
  br label %for.end23

for.body:                                         ; preds = %for.cond
  call void @llvm.lifetime.start.p0(ptr %j) #3, !dbg !25
  store i32 0, ptr %j, align 4, !dbg !26, !tbaa !8
  br label %for.cond1, !dbg !25

for.cond1:                                        ; preds = %for.inc18, %for.body
  %2 = load i32, ptr %j, align 4, !dbg !27, !tbaa !8
  %3 = load i32, ptr %n.addr, align 4, !dbg !28, !tbaa !8
  %cmp2 = icmp slt i32 %2, %3, !dbg !29
  br i1 %cmp2, label %for.body4, label %for.cond.cleanup3, !dbg !30

for.cond.cleanup3:                                ; preds = %for.cond1
  store i32 5, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %j) #3, !dbg !31
  br label %for.end20

for.body4:                                        ; preds = %for.cond1
  call void @llvm.lifetime.start.p0(ptr %sum) #3, !dbg !32
  store float 0.000000e+00, ptr %sum, align 4, !dbg !33, !tbaa !34
  call void @llvm.lifetime.start.p0(ptr %k) #3, !dbg !36
  store i32 0, ptr %k, align 4, !dbg !37, !tbaa !8
  br label %for.cond5, !dbg !36

for.cond5:                                        ; preds = %for.inc, %for.body4
  %4 = load i32, ptr %k, align 4, !dbg !38, !tbaa !8
  %5 = load i32, ptr %n.addr, align 4, !dbg !39, !tbaa !8
  %cmp6 = icmp slt i32 %4, %5, !dbg !40
  br i1 %cmp6, label %for.body8, label %for.cond.cleanup7, !dbg !41

for.cond.cleanup7:                                ; preds = %for.cond5
  store i32 8, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(ptr %k) #3, !dbg !42
  br label %for.end

for.body8:                                        ; preds = %for.cond5
  %6 = load ptr, ptr %a.addr, align 8, !dbg !43, !tbaa !15
  %7 = load i32, ptr %i, align 4, !dbg !44, !tbaa !8
  %8 = load i32, ptr %n.addr, align 4, !dbg !45, !tbaa !8
  %mul = mul nsw i32 %7, %8, !dbg !46
  %9 = load i32, ptr %k, align 4, !dbg !47, !tbaa !8
  %add = add nsw i32 %mul, %9, !dbg !48
  %idxprom = sext i32 %add to i64, !dbg !43
  %arrayidx = getelementptr inbounds float, ptr %6, i64 %idxprom, !dbg !43
  %10 = load float, ptr %arrayidx, align 4, !dbg !43, !tbaa !34
  %11 = load ptr, ptr %b.addr, align 8, !dbg !49, !tbaa !15
  %12 = load i32, ptr %k, align 4, !dbg !50, !tbaa !8
  %13 = load i32, ptr %n.addr, align 4, !dbg !51, !tbaa !8
  %mul9 = mul nsw i32 %12, %13, !dbg !52
  %14 = load i32, ptr %j, align 4, !dbg !53, !tbaa !8
  %add10 = add nsw i32 %mul9, %14, !dbg !54
  %idxprom11 = sext i32 %add10 to i64, !dbg !49
  %arrayidx12 = getelementptr inbounds float, ptr %11, i64 %idxprom11, !dbg !49
  %15 = load float, ptr %arrayidx12, align 4, !dbg !49, !tbaa !34
  %16 = load float, ptr %sum, align 4, !dbg !55, !tbaa !34
  %17 = call float @llvm.fmuladd.f32(float %10, float %15, float %16), !dbg !56
  store float %17, ptr %sum, align 4, !dbg !57, !tbaa !34
  br label %for.inc, !dbg !58

for.inc:                                          ; preds = %for.body8
  %18 = load i32, ptr %k, align 4, !dbg !59, !tbaa !8
  %inc = add nsw i32 %18, 1, !dbg !60
  store i32 %inc, ptr %k, align 4, !dbg !61, !tbaa !8
  br label %for.cond5, !dbg !42, !llvm.loop !62

for.end:                                          ; preds = %for.cond.cleanup7
  %19 = load float, ptr %sum, align 4, !dbg !65, !tbaa !34
  %20 = load ptr, ptr %c.addr, align 8, !dbg !66, !tbaa !15
  %21 = load i32, ptr %i, align 4, !dbg !67, !tbaa !8
  %22 = load i32, ptr %n.addr, align 4, !dbg !68, !tbaa !8
  %mul14 = mul nsw i32 %21, %22, !dbg !69
  %23 = load i32, ptr %j, align 4, !dbg !70, !tbaa !8
  %add15 = add nsw i32 %mul14, %23, !dbg !71
  %idxprom16 = sext i32 %add15 to i64, !dbg !66
  %arrayidx17 = getelementptr inbounds float, ptr %20, i64 %idxprom16, !dbg !66
  store float %19, ptr %arrayidx17, align 4, !dbg !72, !tbaa !34
  call void @llvm.lifetime.end.p0(ptr %sum) #3, !dbg !73
  br label %for.inc18, !dbg !74

for.inc18:                                        ; preds = %for.end
  %24 = load i32, ptr %j, align 4, !dbg !75, !tbaa !8
  %inc19 = add nsw i32 %24, 1, !dbg !76
  store i32 %inc19, ptr %j, align 4, !dbg !77, !tbaa !8
  br label %for.cond1, !dbg !31, !llvm.loop !78

for.end20:                                        ; preds = %for.cond.cleanup3
  br label %for.inc21, !dbg !79

for.inc21:                                        ; preds = %for.end20
  %25 = load i32, ptr %i, align 4, !dbg !80, !tbaa !8
  %inc22 = add nsw i32 %25, 1, !dbg !81
  store i32 %inc22, ptr %i, align 4, !dbg !82, !tbaa !8
  br label %for.cond, !dbg !24, !llvm.loop !83

for.end23:                                        ; preds = %for.cond.cleanup
  ret void, !dbg !84
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fmuladd.f32(float, float, float) #2

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.errno.tbaa = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "product.c", directory: ".", checksumkind: CSK_MD5, checksum: "9a5b074ed4038fd78d150805927d7ec1")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{!9, !9, i64 0}
!9 = !{!"int", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C/C++ TBAA"}
!12 = distinct !DISubprogram(name: "product", scope: !1, file: !1, line: 2, type: !13, scopeLine: 2, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!13 = !DISubroutineType(types: !14)
!14 = !{}
!15 = !{!16, !16, i64 0}
!16 = !{!"p1 float", !17, i64 0}
!17 = !{!"any pointer", !10, i64 0}
!18 = !DILocation(line: 3, column: 8, scope: !12)
!19 = !DILocation(line: 3, column: 12, scope: !12, atomGroup: 1, atomRank: 1)
!20 = !DILocation(line: 3, column: 19, scope: !12)
!21 = !DILocation(line: 3, column: 23, scope: !12)
!22 = !DILocation(line: 3, column: 21, scope: !12, atomGroup: 2, atomRank: 1)
!23 = !DILocation(line: 3, column: 3, scope: !12, atomGroup: 3, atomRank: 1)
!24 = !DILocation(line: 3, column: 3, scope: !12)
!25 = !DILocation(line: 4, column: 10, scope: !12)
!26 = !DILocation(line: 4, column: 14, scope: !12, atomGroup: 4, atomRank: 1)
!27 = !DILocation(line: 4, column: 21, scope: !12)
!28 = !DILocation(line: 4, column: 25, scope: !12)
!29 = !DILocation(line: 4, column: 23, scope: !12, atomGroup: 5, atomRank: 1)
!30 = !DILocation(line: 4, column: 5, scope: !12, atomGroup: 6, atomRank: 1)
!31 = !DILocation(line: 4, column: 5, scope: !12)
!32 = !DILocation(line: 5, column: 7, scope: !12)
!33 = !DILocation(line: 5, column: 13, scope: !12, atomGroup: 7, atomRank: 1)
!34 = !{!35, !35, i64 0}
!35 = !{!"float", !10, i64 0}
!36 = !DILocation(line: 6, column: 12, scope: !12)
!37 = !DILocation(line: 6, column: 16, scope: !12, atomGroup: 8, atomRank: 1)
!38 = !DILocation(line: 6, column: 23, scope: !12)
!39 = !DILocation(line: 6, column: 27, scope: !12)
!40 = !DILocation(line: 6, column: 25, scope: !12, atomGroup: 9, atomRank: 1)
!41 = !DILocation(line: 6, column: 7, scope: !12, atomGroup: 10, atomRank: 1)
!42 = !DILocation(line: 6, column: 7, scope: !12)
!43 = !DILocation(line: 7, column: 16, scope: !12)
!44 = !DILocation(line: 7, column: 18, scope: !12)
!45 = !DILocation(line: 7, column: 22, scope: !12)
!46 = !DILocation(line: 7, column: 20, scope: !12)
!47 = !DILocation(line: 7, column: 26, scope: !12)
!48 = !DILocation(line: 7, column: 24, scope: !12)
!49 = !DILocation(line: 7, column: 31, scope: !12)
!50 = !DILocation(line: 7, column: 33, scope: !12)
!51 = !DILocation(line: 7, column: 37, scope: !12)
!52 = !DILocation(line: 7, column: 35, scope: !12)
!53 = !DILocation(line: 7, column: 41, scope: !12)
!54 = !DILocation(line: 7, column: 39, scope: !12)
!55 = !DILocation(line: 7, column: 13, scope: !12)
!56 = !DILocation(line: 7, column: 13, scope: !12, atomGroup: 11, atomRank: 2)
!57 = !DILocation(line: 7, column: 13, scope: !12, atomGroup: 11, atomRank: 1)
!58 = !DILocation(line: 7, column: 9, scope: !12, atomGroup: 13, atomRank: 1)
!59 = !DILocation(line: 6, column: 31, scope: !12)
!60 = !DILocation(line: 6, column: 31, scope: !12, atomGroup: 12, atomRank: 2)
!61 = !DILocation(line: 6, column: 31, scope: !12, atomGroup: 12, atomRank: 1)
!62 = distinct !{!62, !42, !63, !64}
!63 = !DILocation(line: 7, column: 42, scope: !12)
!64 = !{!"llvm.loop.mustprogress"}
!65 = !DILocation(line: 8, column: 22, scope: !12, atomGroup: 14, atomRank: 2)
!66 = !DILocation(line: 8, column: 7, scope: !12)
!67 = !DILocation(line: 8, column: 9, scope: !12)
!68 = !DILocation(line: 8, column: 13, scope: !12)
!69 = !DILocation(line: 8, column: 11, scope: !12)
!70 = !DILocation(line: 8, column: 17, scope: !12)
!71 = !DILocation(line: 8, column: 15, scope: !12)
!72 = !DILocation(line: 8, column: 20, scope: !12, atomGroup: 14, atomRank: 1)
!73 = !DILocation(line: 9, column: 5, scope: !12)
!74 = !DILocation(line: 9, column: 5, scope: !12, atomGroup: 16, atomRank: 1)
!75 = !DILocation(line: 4, column: 29, scope: !12)
!76 = !DILocation(line: 4, column: 29, scope: !12, atomGroup: 15, atomRank: 2)
!77 = !DILocation(line: 4, column: 29, scope: !12, atomGroup: 15, atomRank: 1)
!78 = distinct !{!78, !31, !73, !64}
!79 = !DILocation(line: 9, column: 5, scope: !12, atomGroup: 18, atomRank: 1)
!80 = !DILocation(line: 3, column: 27, scope: !12)
!81 = !DILocation(line: 3, column: 27, scope: !12, atomGroup: 17, atomRank: 2)
!82 = !DILocation(line: 3, column: 27, scope: !12, atomGroup: 17, atomRank: 1)
!83 = distinct !{!83, !24, !73, !64}
!84 = !DILocation(line: 10, column: 1, scope: !12, atomGroup: 19, atomRank: 1)
