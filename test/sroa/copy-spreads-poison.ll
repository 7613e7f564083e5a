; memcpy copies byte by byte, so a poison field does not harm its neighbour. A slot that
; is copied as one integer would. Here the poison field is never read.
; RUN: opt -S -verify-each -passes='sroa,instsimplify' %s -o %t.ll
; RUN: FileCheck %s --input-file=%t.ll --implicit-check-not='ret i32 poison'
; CHECK-LABEL: define {{.*}}@two_hops(
; CHECK-LABEL: define {{.*}}@three_hops(
; CHECK-LABEL: define {{.*}}@word_or_pair(

define i32 @two_hops(i32 %x) {
  %via = alloca { i32, i32 }
  %to = alloca { i32, i32 }
  %from = alloca { i32, i32 }
  store i32 %x, ptr %from
  %second = getelementptr i8, ptr %from, i64 4
  store i32 poison, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr %via, ptr %from, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %via, i64 8, i1 false)
  %r = load i32, ptr %to
  ret i32 %r
}

define i32 @three_hops(i32 %x) {
  %b = alloca { i32, i32 }
  %a = alloca { i32, i32 }
  %to = alloca { i32, i32 }
  %from = alloca { i32, i32 }
  store i32 %x, ptr %from
  %second = getelementptr i8, ptr %from, i64 4
  store i32 poison, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %from, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %b, i64 8, i1 false)
  %r = load i32, ptr %to
  ret i32 %r
}

define i32 @word_or_pair(i32 %x) {
  %via = alloca { i32, i32 }
  %to = alloca { i32, i32 }
  %from = alloca { i32, i32 }
  store i64 0, ptr %via
  store i32 %x, ptr %from
  %second = getelementptr i8, ptr %from, i64 4
  store i32 poison, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr %via, ptr %from, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %via, i64 8, i1 false)
  %r = load i32, ptr %to
  ret i32 %r
}
