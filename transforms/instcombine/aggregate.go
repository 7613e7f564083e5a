package instcombine

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
)

// maxMembers is the most scalars in an aggregate that is taken apart.
const maxMembers = 24

// numMembers returns how many members an aggregate has itself.
func numMembers(t *ir.Type) int {
	if t.Kind() == ir.TypeArray {
		return int(min(t.Len(), maxMembers+1))
	}
	return len(t.Fields())
}

// countScalars counts the scalars in a type, or returns more than maxMembers.
func countScalars(t *ir.Type, depth int) int {
	if !t.IsAggregate() {
		return 1
	}
	if depth > maxDepth {
		return maxMembers + 1
	}
	count := 0
	for i := 0; i < numMembers(t) && count <= maxMembers; i++ {
		count += max(1, countScalars(t.At(uint64(i)), depth+1))
	}
	return count
}

func (c *combiner) isSmallAggregate(t *ir.Type) bool {
	return t.IsAggregate() && countScalars(t, 0) <= maxMembers && c.layout.HasFixedSize(t)
}

func (c *combiner) extractValue(in *ir.Instr) ir.Value {
	whole, ok := in.Operand(0).(*ir.Instr)
	if !ok {
		return nil
	}
	path := in.Indices()
	switch whole.Op() {
	case ir.OpInsertValue:
		return c.extractInserted(whole, path)
	case ir.OpExtractValue:
		outer := whole.Indices()
		return c.b.ExtractValue(whole.Operand(0), append(outer[:len(outer):len(outer)], path...)...)
	case ir.OpSelect:
		if x, y := whole.Operand(1), whole.Operand(2); isAssembled(x) || isAssembled(y) {
			return c.selectLike(whole, c.b.ExtractValue(x, path...), c.b.ExtractValue(y, path...))
		}
	case ir.OpPhi:
		c.push(whole)
	}
	return nil
}

// extractInserted takes a member out of an aggregate into which something has just been inserted.
func (c *combiner) extractInserted(insert *ir.Instr, path []uint32) ir.Value {
	at := insert.Indices()
	for i := range min(len(at), len(path)) {
		if at[i] != path[i] {
			return c.b.ExtractValue(insert.Operand(0), path...)
		}
	}
	switch {
	case len(at) < len(path):
		return c.b.ExtractValue(insert.Operand(1), path[len(at):]...)
	case len(at) > len(path):
		return c.b.InsertValue(c.b.ExtractValue(insert.Operand(0), path...), insert.Operand(1), at[len(path):]...)
	}
	return insert.Operand(1)
}

// isAssembled reports whether the members of an aggregate are at hand.
func isAssembled(v ir.Value) bool {
	return ir.IsConstant(v) || match.Operand(v, ir.OpInsertValue) != nil
}

// splitPhi gives each member of an aggregate a phi of its own, if it is put together before and taken apart after.
func (c *combiner) splitPhi(in *ir.Instr) ir.Value {
	t, assembled := in.Type(), false
	if !c.isSmallAggregate(t) || !isTakenApart(in) {
		return nil
	}
	for v, from := range in.Incoming() {
		if v == ir.Value(from.Terminator()) || from.Terminator().Op().IsPad() {
			return nil
		}
		assembled = assembled || isAssembled(v)
	}
	if !assembled {
		return nil
	}
	var whole ir.Value = ir.Poison(t)
	behind, members := c.before(in.Block().InsertionPoint()), make([]ir.Value, in.NumOperands())
	for member := range uint32(numMembers(t)) {
		onEdge := make(map[*ir.Block]ir.Value, len(members)) // edges from one block must bring one value
		for i := range members {
			from := in.IncomingBlock(i)
			if onEdge[from] == nil {
				b := c.before(from.Terminator())
				onEdge[from] = b.ExtractValue(in.Operand(i), member)
			}
			members[i] = onEdge[from]
		}
		whole = behind.InsertValue(whole, c.phiLike(in, t.At(uint64(member)), members), member)
	}
	return whole
}

func isTakenApart(in *ir.Instr) bool {
	for u, n := in.FirstUse(), 0; u != nil && n < maxUses; u, n = u.Next(), n+1 {
		if u.User().Op() == ir.OpExtractValue {
			return true
		}
	}
	return false
}

// memberAt returns the address and the alignment of a member of the aggregate that a load or store accesses.
func (c *combiner) memberAt(access *ir.Instr, member int) (address ir.Value, align uint64) {
	t := access.AccessType()
	var at uint64
	if t.Kind() == ir.TypeArray || t.IsVector() {
		at = uint64(member) * c.layout.AllocSize(t.Elem())
	} else {
		at = c.layout.FieldOffset(t, member)
	}
	return c.b.Offset(ir.InBounds, access.Address(), int64(at)), ir.AlignmentAt(access.Align(), at)
}

// uniformTag returns the type-based alias tag of an access if it names no struct, and so holds for each member.
func uniformTag(access *ir.Instr) *ir.Metadata {
	if tag := access.Metadata("tbaa"); tag != nil && len(tag.Refs()) == 3 && tag.Ref(0) == tag.Ref(1) {
		return tag
	}
	return nil
}

// loadMember loads one member of what a load reads.
func (c *combiner) loadMember(whole *ir.Instr, member int) ir.Value {
	address, align := c.memberAt(whole, member)
	load := c.b.Plain.Load(whole.Type().At(uint64(member)), address)
	load.SetAlign(align)
	keepScopes(load, whole)
	load.SetMetadata("tbaa", uniformTag(whole))
	return c.b.Fold(load)
}

// storeMember stores one member of what a store writes.
func (c *combiner) storeMember(whole *ir.Instr, member int, v ir.Value) {
	address, align := c.memberAt(whole, member)
	store := c.b.Plain.Store(v, address)
	store.SetAlign(align)
	keepScopes(store, whole)
	store.SetMetadata("tbaa", uniformTag(whole))
	c.push(store)
}

// splitLoad loads an aggregate member by member.
func (c *combiner) splitLoad(in *ir.Instr) ir.Value {
	var whole ir.Value = ir.Poison(in.Type())
	for member := range numMembers(in.Type()) {
		whole = c.b.InsertValue(whole, c.loadMember(in, member), uint32(member))
	}
	return whole
}

// splitStore stores an aggregate member by member.
func (c *combiner) splitStore(in *ir.Instr) ir.Value {
	for member := range numMembers(in.AccessType()) {
		c.storeMember(in, member, c.b.ExtractValue(in.Operand(0), uint32(member)))
	}
	return c.erase(in)
}
