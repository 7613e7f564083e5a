; Intrinsics need no declaration and no suffixes. Debug info without a version is dropped.
define i64 @f(i32 %a, i64 %b) !dbg !1 {
  %x = call i32 @llvm.smax(i32 %a, i32 1), !dbg !3
  %y = call i64 @llvm.smax(i64 %b, i64 1)
  %z = call i64 @llvm.abs.i64(i64 %y, i1 false)
  %w = call i64 @llvm.umin(i64 %y, i64 %z)
  br label %first
first:
  br i1 true, label %first, label %second, !llvm.loop !4
second:
  br i1 true, label %second, label %done, !llvm.loop !5
done:
  ret i64 %w
}

declare i64 @llvm.umin.i64(i64, i64)

!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2)
!1 = distinct !DISubprogram(name: "f", unit: !0)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = !DILocation(line: 1, scope: !1)
!4 = distinct !{!4, !3}
!5 = distinct !{!5, !3, !{!"llvm.loop.mustprogress"}}
