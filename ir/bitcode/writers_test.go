package bitcode

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/loopopt/loopopt/ir/text"
)

// Other writers than LLVM's use more of what the format allows.
func TestOtherSpellings(t *testing.T) {
	data := write(t, parse(t, `
@v = weak_odr global i32 0 #0
define i32 @f(ptr dereferenceable(4) %p, i1 %c) nounwind {
  %slot = alloca i64, align 1
  %x = load i32, ptr %p, align 1
  store i16 0, ptr %p, align 1
  %old = atomicrmw add ptr %p, i32 1 syncscope("singlethread") seq_cst, align 8
  fence seq_cst
  ret i32 %x
}
attributes #0 = { "key" }
!n = !{!0, !1}
!0 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed, flags: DIFlagBigEndian)
!1 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !0, dwarfAddressSpace: 1)
!llvm.module.flags = !{!2}
!2 = !{i32 2, !"Debug Info Version", i32 3}`), 1)
	set := func(field int, value uint64) func(*rawRecord) { return func(r *rawRecord) { r.fields[field] = value } }
	keep := func(fields int) func(*rawRecord) { return func(r *rawRecord) { r.fields = r.fields[:fields] } }
	const basicType, derivedType = 15, 17
	for _, c := range []struct {
		block, code uint64
		edit        func(*rawRecord)
		want        string
	}{
		{blockModule, moduleVariable, set(5, 4), "@v = linkonce global"},
		{blockFunction, funcAlloca, set(3, allocaExplicitType), "alloca i64, align 8"},
		{blockFunction, funcLoad, set(2, 0), "load i32, ptr %p, align 4"},
		{blockFunction, funcStore, set(2, 0), "store i16 0, ptr %p, align 2"},
		{blockFunction, funcAtomicRMW, keep(6), `syncscope("singlethread") seq_cst, align 4`},
		{blockFunction, funcFence, set(1, 9), "fence seq_cst"},
		{blockMetadata, basicType, keep(6), "encoding: DW_ATE_signed)"},
		{blockMetadata, derivedType, keep(12), "baseType: !0)"},
	} {
		require.Contains(t, text.String(readValid(t, change(t, data, c.block, c.code, c.edit), 1)), c.want)
	}

	want := text.String(readValid(t, data, 1))
	require.Equal(t, want, text.String(readValid(t, rewrite(data, func(r rawRecord) []rawRecord {
		switch {
		case r.block == blockSyncScopes:
			return nil
		case r.block == blockAttrLists: // two groups for each position
			return []rawRecord{{r.block, r.code, append(r.fields, r.fields...), nil}}
		case r.block == blockAttrGroups && r.fields[1] == 1: // an alignment of 0 is none
			r.fields = append(r.fields, attrInt, 1, 0)
		}
		return []rawRecord{r}
	}), 1)))
}
