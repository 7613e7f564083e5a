%node = type { %node*, void (%node*)*, i8 addrspace(1)* }

@head = global %node zeroinitializer
@cast = global i8* bitcast (%node* @head to i8*), section "__DATA, __objc_catlist, regular"

declare void @llvm.dbg.value(metadata, metadata, metadata)
declare void @llvm.dbg.declare(metadata, metadata, metadata)
declare void @llvm.dbg.label(metadata)
declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i32, i1)
declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i1)
declare i32 @llvm.ctlz.i32(i32)
declare i64 @llvm.objectsize.i64.p0i8(i8*, i1)
declare <2 x i32> @llvm.masked.load.v2i32.p0v2i32(<2 x i32>*, i32, <2 x i1>, <2 x i32>)
declare void @llvm.masked.scatter.v2i32.v2p0i32(<2 x i32>, <2 x i32*>, i32, <2 x i1>)
declare i32 @llvm.experimental.vector.reduce.add.v2i32(<2 x i32>)
declare <2 x i32> @llvm.experimental.vector.splice.v2i32(<2 x i32>, <2 x i32>, i32)
declare i32 @llvm.flt.rounds()
declare void @llvm.var.annotation(i8*, i8*, i8*, i32)
declare void @llvm.trap() noinline
declare void @reads(i8* nocapture readonly) argmemonly readonly
declare void @hidden_state() #0

define void @f(i8* %p, <2 x i32>* %q, <2 x i32*> %r, <2 x i1> %mask) !dbg !3 {
  %slot = alloca i64
  call void @llvm.dbg.declare(metadata i64* %slot, metadata !4, metadata !DIExpression()), !dbg !5
  %bytes = bitcast i64* %slot to i8*
  call void @llvm.lifetime.start.p0i8(i64 8, i8* %bytes)
  tail call void @llvm.dbg.value(metadata i32 %zeros, metadata !6, metadata !DIExpression()), !dbg !5
  call void @llvm.lifetime.start.p0i8(i64 8, i8* %p)
  call void @llvm.dbg.value(metadata !DIArgList(i32 1, i8* %p), metadata !6, metadata !DIExpression(DW_OP_LLVM_arg, 0)), !dbg !5
  call void @llvm.dbg.label(metadata !7), !dbg !5
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* nonnull %p, i8* %bytes, i64 8, i32 4, i1 false), !dbg !5
  tail call void @llvm.memset.p0i8.i64(i8* align 2 %p, i8 0, i64 8, i1 false)
  %zeros = call i32 @llvm.ctlz.i32(i32 1)
  %size = call i64 @llvm.objectsize.i64.p0i8(i8* %p, i1 true)
  %v = call <2 x i32> @llvm.masked.load.v2i32.p0v2i32(<2 x i32>* %q, i32 8, <2 x i1> %mask, <2 x i32> undef)
  call void @llvm.masked.scatter.v2i32.v2p0i32(<2 x i32> %v, <2 x i32*> %r, i32 0, <2 x i1> %mask)
  %sum = call i32 @llvm.experimental.vector.reduce.add.v2i32(<2 x i32> %v)
  call <2 x i32> @llvm.experimental.vector.splice.v2i32(<2 x i32> %v, <2 x i32> %v, i32 -1)
  %mode = call i32 @llvm.flt.rounds()
  call void @llvm.var.annotation(i8* %p, i8* null, i8* null, i32 1)
  store i8 0, i8* %p, !tbaa !9
  store i8 0, i8* %p, !tbaa !10
  ret void
}

attributes #0 = { inaccessiblememonly writeonly }

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0, !11, !12, !13, !14}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "f", unit: !1, isLocal: false)
!4 = !DILocalVariable(name: "x", scope: !3)
!5 = !DILocation(line: 1, scope: !3)
!6 = !DILocalVariable(name: "y", scope: !3)
!7 = !DILabel(scope: !3, name: "l", file: !2, line: 1)
!8 = !{!"root"}
!9 = !{!"char", !8}
!10 = !{!"constant", !8, i64 1}
!11 = !{i32 7, !"PIC Level", i32 2}
!12 = !{i32 1, !"PIE Level", i32 2}
!13 = !{i32 1, !"Objective-C Image Info Version", i32 0}
!14 = !{i32 4, !"Objective-C Garbage Collection", i32 83953408}
