package verify

import (
	"sort"

	"github.com/loopopt/loopopt/ir"
)

// accessTag checks a !tbaa attachment: the way from its base type down to its offset must lead through
// its access type.
func (v *verifier) accessTag(in *ir.Instr, tag *ir.Metadata) {
	switch in.Op() {
	case ir.OpLoad, ir.OpStore, ir.OpCall, ir.OpVAArg, ir.OpAtomicRMW, ir.OpCmpXchg:
	default:
		v.fail("!tbaa is only for instructions that access memory")
	}
	good := &v.goodTags[uint(tag.ID())%uint(len(v.goodTags))]
	if *good == tag {
		return
	}
	base, access := tag.Ref(0), tag.Ref(1)
	offset, ok := tag.Ref(2).Uint()
	v.require(base.IsNode() && access.IsNode() && ok, "!tbaa needs a base type, an access type and an offset")
	operands := 3
	sized := len(access.Refs()) >= 3 && access.Ref(0).IsNode() // the form in which types have sizes
	if sized {
		operands++
		v.require(isInt(tag.Ref(3)), "this form of !tbaa needs the size of the access")
	}
	constant, ok := tag.Ref(operands).Uint()
	v.require(len(tag.Refs()) == operands || len(tag.Refs()) == operands+1 && ok && constant <= 1,
		"!tbaa can only end in 0 or 1, for whether the memory is constant")
	if !sized {
		v.accessPath(base, access, offset)
	}
	*good = tag
}

func (v *verifier) accessPath(t, access *ir.Metadata, offset uint64) {
	found := false
	var marker *ir.Metadata // moves up at each power of two, and so is met again in a cycle
	for steps := 1; t.Ref(1).IsNode(); steps++ {
		v.require(t != marker, "the types of !tbaa cannot form a cycle")
		if steps&(steps-1) == 0 {
			marker = t
		}
		v.require(t != access || offset == 0, "the offset of !tbaa must be that of a member of the access type")
		found = found || t == access
		v.require(!found || len(t.Refs()) <= 3, "the access type of !tbaa must be a scalar type")
		t, offset = v.memberAt(t, offset)
	}
	v.require(found, "the access type of !tbaa must lie at the offset in its base type")
}

// memberAt returns the member or the parent of a type that holds an offset, and the offset within that.
func (v *verifier) memberAt(t *ir.Metadata, offset uint64) (member *ir.Metadata, within uint64) {
	start := func(member int) uint64 {
		n, _ := t.Ref(2 + 2*member).Uint()
		return n
	}
	members := len(t.Refs()) / 2
	if !v.goodTypes[t] {
		v.require(t.Ref(0).Is(ir.MetadataString) && (len(t.Refs()) == 2 || len(t.Refs())%2 == 1),
			"a type of !tbaa must be a name, and then types with their offsets")
		for i := range (len(t.Refs()) - 1) / 2 {
			v.require(t.Ref(1+2*i).IsNode() && isInt(t.Ref(2+2*i)) && (i == 0 || start(i-1) <= start(i)),
				"the members of a type of !tbaa need ascending offsets")
		}
		if members > 1 {
			remember(&v.goodTypes, t, true)
		}
	}
	i := sort.Search(members, func(i int) bool { return start(i) > offset }) - 1
	if i < 0 {
		return nil, 0
	}
	return t.Ref(1 + 2*i), offset - start(i)
}
