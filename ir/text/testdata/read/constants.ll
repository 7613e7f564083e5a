@g = global [4 x i32] zeroinitializer
@ints = global { i8, i8, i16, i16, i128, i128, i1 } { i8 300, i8 u0x1FF, i16 s0x0001, i16 s0x8000, i128 -170141183460469231731687303715884105728, i128 18446744073709551616, i1 1 }
@halves = global [6 x half] [half 1.5, half 0xH7C01, half -0.0, half 0x3E70000000000000, half 65504.0, half 0x7FF8000000000000]
@bfloats = global [2 x bfloat] [bfloat 1.0, bfloat 0xR7F80]
@floats = global [4 x float] [float 1.25e+2, float 0x36A0000000000000, float 0xFFF0000000000000, float 0x7FF4000000000000]
@doubles = global [5 x double] [double 0.1, double +1., double 1.0E-300, double 1.0e999, double 0x1]
@long = global { x86_fp80, fp128, ppc_fp128 } { x86_fp80 0xK3FFF8000000000000001, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000003C90000000000000 }
@packed = global <{ i8, ptr }> <{ i8 undef, ptr null }>
@empty = global [0 x i32] []
@uniform = global { [2 x i8], [2 x i8], <2 x i8>, [0 x i8] } { [2 x i8] [i8 undef, i8 undef], [2 x i8] [i8 0, i8 0], <2 x i8> <i8 poison, i8 poison>, [0 x i8] c"" }
@splats = global { <2 x i32>, <2 x float>, <2 x ptr> } { <2 x i32> <i32 4, i32 4>, <2 x float> splat (float 2.0), <2 x ptr> splat (ptr @g) }
@wrappers = global [4 x ptr] [ptr dso_local_equivalent @jumps, ptr no_cfi @jumps, ptr ptrauth (ptr @g, i32 1), ptr ptrauth (ptr @g, i32 2, i64 7, ptr @wrappers)]
@labels = constant [2 x ptr] [ptr blockaddress(@jumps, %two), ptr blockaddress(@jumps, %1)]

@gep.zero = global ptr getelementptr inbounds ([4 x i32], ptr @g, i32 0, i32 0)
@gep.range = global ptr getelementptr inbounds nuw inrange(-4, 4) ([4 x i32], ptr @g, i32 0, i32 1)
@gep.nested = global ptr getelementptr nusw (i32, ptr getelementptr (i32, ptr @g, i32 1), i32 1)
@gep.undef = global ptr getelementptr (i32, ptr undef, i32 1)
@gep.splat = global <2 x ptr> getelementptr (i32, ptr @g, <2 x i32> zeroinitializer)
@gep.widened = global <2 x ptr> getelementptr ([4 x i32], ptr @g, i32 1, <2 x i32> <i32 1, i32 2>)
@gep.field = global <2 x ptr> getelementptr ({ i32, i32 }, ptr @g, <2 x i32> <i32 1, i32 2>, <2 x i32> <i32 1, i32 1>)
@cast.narrow = global i32 trunc (i64 ptrtoint (ptr @g to i64) to i32)
@cast.back = global ptr inttoptr (i64 ptrtoint (ptr @g to i64) to ptr)
@cast.address = global i64 ptrtoaddr (ptr @g to i64)
@cast.number = global i8 trunc (i32 257 to i8)
@cast.float = global float bitcast (i32 1065353216 to float)
@cast.to.vector = global <2 x i32> bitcast (i64 5 to <2 x i32>)
@cast.lanes = global <2 x float> bitcast (<2 x i32> <i32 1, i32 2> to <2 x float>)
@cast.ones = global <4 x i16> bitcast (<2 x i32> splat (i32 -1) to <4 x i16>)
@cast.spaces = global ptr addrspace(2) addrspacecast (ptr addrspace(1) addrspacecast (ptr @g to ptr addrspace(1)) to ptr addrspace(2))
@add.swapped = global i64 add (i64 3, i64 ptrtoint (ptr @g to i64))
@add.merged = global i64 add nsw (i64 add (i64 ptrtoint (ptr @g to i64), i64 1), i64 2)
@add.bool = global i1 add (i1 ptrtoint (ptr @g to i1), i1 true)
@add.lanes = global <2 x i8> add (<2 x i8> <i8 1, i8 undef>, <2 x i8> <i8 2, i8 3>)
@sub.flags = global i64 sub nuw nsw (i64 ptrtoint (ptr @g to i64), i64 ptrtoint (ptr @ints to i64))
@xor.undef = global i32 xor (i32 undef, i32 undef)
@extracted = global i32 extractelement (<2 x i32> <i32 1, i32 2>, i64 1)
@unextracted = global i32 extractelement (<2 x i32> bitcast (i64 ptrtoint (ptr @g to i64) to <2 x i32>), i32 1)
@inserted = global <2 x i32> insertelement (<2 x i32> zeroinitializer, i32 5, i32 1)
@shuffled = global <3 x i32> shufflevector (<2 x i32> <i32 1, i32 2>, <2 x i32> <i32 3, i32 4>, <3 x i32> <i32 3, i32 undef, i32 0>)

define ptr @early() {
  ret ptr blockaddress(@jumps, %three)
}

define void @jumps(ptr %to) {
  indirectbr ptr %to, [label %1, label %two, label %three]
1:
  store ptr blockaddress(@jumps, %three), ptr %to
  ret void
two:
  ret void
three:
  ret void
}

define ptr @late() {
  ret ptr blockaddress(@jumps, %two)
}

define <vscale x 2 x i32> @scalable() {
  ret <vscale x 2 x i32> shufflevector (<vscale x 2 x i32> insertelement (<vscale x 2 x i32> undef, i32 1, i32 0), <vscale x 2 x i32> undef, <vscale x 2 x i32> zeroinitializer)
}

uselistorder_bb @jumps, %two, { 1, 0 }
