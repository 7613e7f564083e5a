source_filename = "globals \22and\5C types.c"
target datalayout = "e-p1:32:32-i64:64-A5-G1"
module asm "first"
module asm "second\0Athird"

%pair = type { i32, %later }
%later = type <{ i8, [2 x <4 x half>] }>
%"a name" = type opaque
%3 = type { ptr addrspace("G"), target("spirv.Image", float, 1, 2) }
%short = type i16
%word = type %short

$any = comdat any
$"ex act" = comdat exactmatch
$large = comdat largest
$nodup = comdat nodeduplicate
$same = comdat samesize

@2 = private unnamed_addr constant [4 x i8] c"a\0A\\\00", align 1
@7 = internal global ptr @2
@"" = global ptr @7
@any = linkonce_odr hidden global %pair zeroinitializer, section "s", partition "p", comdat, align 16
@b = weak protected local_unnamed_addr global %word 7, comdat($"ex act")
@c = weak_odr dllexport thread_local global i1 true, comdat($large)
@d = linkonce dso_local thread_local(localexec) addrspace(1) externally_initialized global i8 -1, comdat($nodup)
@e = external dllimport global %"a name"
@f = extern_weak thread_local(initialexec) global %3
@g = common dso_preemptable default global i64 0, code_model "large"
@h = available_externally thread_local(localdynamic) constant {} {}
@i = appending global [1 x i32] [i32 1], no_sanitize_address, no_sanitize_hwaddress, sanitize_address_dyninit
@j = global i32 0, sanitize_memtag, !first !0, !first !{!"inline"} #0
@same = global i32 0, comdat "key"="value"

@alias = weak_odr hidden unnamed_addr alias i32, ptr @j, partition "q"
@inner = alias i8, getelementptr inbounds (i8, ptr @j, i64 2)
@far = internal alias i32, addrspacecast (ptr @j to ptr addrspace(3))
@chosen = ifunc void (), ptr @resolver

declare !first !0 extern_weak ccc noalias nonnull ptr @declared(ptr nofree, ...) unnamed_addr addrspace(2) section "t" align 8 gc "shadow-stack"
declare cc 99 void @numbered_convention()
declare cc10 void @joined_convention()
declare riscv_vls_cc(256) void @vector_length()

define internal ptr @resolver() prefix i32 1 prologue i8 2 personality ptr @numbered_convention !first !0 {
  ret ptr null
}

define void @11(i32, i32 %4, i32 %named, i32) partition "r" comdat($same) {
  %9 = add i32 %0, %4
  %"" = add i32 %0, %5
  br label %4000000
4000000:
  /* a block
comment */ br label %"odd \22label"
"odd \22label":
  br label %-1.x
-1.x:
  ret void
  uselistorder i32 %0, { 1, 0 }
}

attributes #0 = { "bss-section"="b" }
!0 = !{}
^0 = module: (path: "a.o", hash: (0, 0, 0, 0, 0))
^1 = gv: (name: "b")
^2 = flags: 8
