%s = type { i32 }

declare noundef range(i8 -3, 5) i8 @numbers(i32 zeroext range(i32 0, 0), float nofpclass(nan ninf), double nofpclass(96), i32 "a"="b" "c")
declare align 8 dereferenceable_or_null(4) ptr @pointers(ptr byval(%s) align(4), ptr byref(i8) dereferenceable(9), ptr byval({ i8, i8 }) alignstack(8), ptr initializes((-4, 0), (4, 8)))
declare void @captures(ptr sret(%s), ptr captures(none), ptr captures(address_is_null, ret: address, provenance), ptr captures(ret: read_provenance, address), ptr captures(address, read_provenance))
declare void @same_start(i32 noundef, i32 noundef signext, i32 noundef, ptr align 1, ptr align 16)
declare ptr @allocator(i32, i32) allocsize(0, 1) allockind("alloc,zeroed") uwtable(sync) vscale_range(2, 8) alignstack(16)
declare ptr @one_size(i32) allocsize(0) uwtable vscale_range(4) align 32
declare void @effects() memory(read, argmem: readwrite, inaccessiblemem : none, errnomem: write)
declare void @groups() #3 nounwind #1 "own"
declare void @undefined_group() #9

attributes #1 = { cold alignstack=8 align=16 "key"="a \22value\22" }
attributes #3 = { noinline memory(argmem: read) }
