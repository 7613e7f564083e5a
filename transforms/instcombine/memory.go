package instcombine

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/constfold"
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
)

// keepScopes gives an access the metadata of another that holds for any part of its bytes, in any type.
func keepScopes(access, from *ir.Instr) {
	for kind, node := range from.Attachments() {
		if kind == "alias.scope" || kind == "noalias" || kind == ir.AccessGroupKind || kind == "nontemporal" {
			access.SetMetadata(kind, node)
		}
	}
}

func (c *combiner) load(in *ir.Instr) ir.Value {
	if !in.IsPlainAccess() {
		return nil
	}
	if c.isSmallAggregate(in.Type()) {
		return c.splitLoad(in)
	}
	if choice := ir.AsInstr(in.Address(), ir.OpSelect); choice != nil {
		return c.loadBoth(in, choice)
	}
	if isPair(in.Type()) {
		return c.splitPairLoad(in)
	}
	if !in.HasOneUse() {
		return nil
	}
	user := in.FirstUse().User()
	if user.Op() != ir.OpBitCast || !c.isReinterpretable(in.Type(), user.Type()) {
		return nil
	}
	c.replace(user, c.loadLike(in, user.Type(), in.Address()))
	return c.erase(in)
}

// isReinterpretable reports whether memory can be accessed in either of two types. Vectors cannot, as poison
// in one lane does not spread in the same way.
func (c *combiner) isReinterpretable(a, b *ir.Type) bool {
	isNumber := func(t *ir.Type) bool { return (t.IsInt() || t.IsFloat()) && (t.Width() == 32 || t.Width() == 64) }
	return isNumber(a) && isNumber(b)
}

// loadLike returns a load of the same size and alignment as another.
func (c *combiner) loadLike(model *ir.Instr, t *ir.Type, address ir.Value) ir.Value {
	load := c.b.Plain.Load(t, address)
	load.SetAlign(model.Align())
	if address == model.Address() {
		keepScopes(load, model)
		load.SetMetadata("tbaa", model.Metadata("tbaa"))
	}
	return c.b.Fold(load)
}

// loadBoth turns a load through a select into a select of loads, as for std::min, which returns a reference.
func (c *combiner) loadBoth(in, choice *ir.Instr) ir.Value {
	p, q := choice.Operand(1), choice.Operand(2)
	switch isNever := !valuefacts.NullIsValid(c.f, p.Type()); {
	case isNever && ir.IsZero(p):
		return c.setOperand(in, 0, q)
	case isNever && ir.IsZero(q):
		return c.setOperand(in, 0, p)
	}
	if !c.canLoad(in, p, 0) || !c.canLoad(in, q, 0) {
		return nil
	}
	return c.selectLike(choice, c.loadLike(in, in.Type(), p), c.loadLike(in, in.Type(), q))
}

// canLoad reports whether a load could not trap with another address.
func (c *combiner) canLoad(load *ir.Instr, address ir.Value, depth int) bool {
	if c.facts.SafeToLoad(load, address) || wasJustAccessed(load, address) {
		return true
	}
	_, p, q, ok := match.Select(address)
	return ok && depth < 2 && c.canLoad(load, p, depth+1) && c.canLoad(load, q, depth+1)
}

// wasJustAccessed reports whether an access like a load precedes it closely, at an address, with nothing between
// them that could free the memory.
func wasJustAccessed(load *ir.Instr, address ir.Value) bool {
	const farthest = 48
	if load.Func().ChecksAccesses() {
		return false
	}
	for in, n := load.Preceding(), 0; in != nil && n < farthest; in, n = in.Preceding(), n+1 {
		switch op := in.Op(); {
		case (op == ir.OpLoad || op == ir.OpStore) && in.IsPlainAccess():
			if in.Address() == address && in != load && in.AccessType() == load.Type() && in.Align() >= load.Align() {
				return true
			}
		case in.MayWriteMemory() && !in.HasTrait(ir.Marker):
			return false
		}
	}
	return false
}

func (c *combiner) store(in *ir.Instr) ir.Value {
	v := in.Operand(0)
	switch x := match.Operand(v, ir.OpBitCast); {
	case !in.IsPlainAccess():
		return nil
	case match.IsPoison(v):
		return c.erase(in)
	case c.isSmallAggregate(v.Type()):
		return c.splitStore(in)
	case isPair(v.Type()):
		return c.splitPairStore(in)
	case x != nil && c.isReinterpretable(x.Type(), v.Type()):
		return c.setOperand(in, 0, x)
	}
	return nil
}

// transfer has the rules for llvm.memcpy, llvm.memmove and llvm.memset.
func (c *combiner) transfer(in *ir.Instr, name string) ir.Value {
	to, source, length := in.Operand(0), in.Operand(1), in.Operand(2)
	switch {
	case !ir.IsZero(in.Operand(3)):
		return nil
	case ir.IsZero(length), to == source:
		return c.erase(in)
	case name == ir.IntrinsicMemmove && isConstantMemory(source):
		in.SetCallee(c.f.Module().DeclareIntrinsic(ir.IntrinsicMemcpy, to.Type(), source.Type(), length.Type()))
		return in
	}
	size, ok := match.Int(length)
	if !ok || !size.IsPowerOfTwo() || size.BitLen() > 4 {
		return nil
	}
	access, _ := in.BulkAccess()
	if access.Source != nil {
		return c.shortCopy(in, access, size.Uint64())
	}
	fill, ok := match.Int(access.Byte)
	if !ok {
		return nil
	}
	t := to.Type().Context().Int(8 * int(size.Uint64()))
	standIn(c.b.Plain.Store(ir.NewBits(t, apint.New(t.Width(), fill.Uint64()*0x0101010101010101)), to), in, 0, 0)
	return c.erase(in)
}

// shortCopy copies field by field. In one integer, a poison field would spoil the others.
func (c *combiner) shortCopy(in *ir.Instr, access ir.BulkAccess, size uint64) ir.Value {
	if word := constfold.LoadIn(c.f, in.Type().Context().Int(8*int(size)), access.Source); word != nil {
		if _, isNumber := ir.IntValue(word); isNumber {
			standIn(c.b.Plain.Store(word, access.Dest), in, 0, 0)
			return c.erase(in)
		}
	}
	fields := in.CopiedFields()
	if size == 1 {
		fields = []ir.CopiedField{{Size: 1}}
	}
	isScalar := func(f ir.CopiedField) bool {
		return f.Offset+f.Size <= size && (f.Size == 1 || f.Size&(f.Size-1) == 0 && !f.IsBytes())
	}
	// sroa finds better types for what is on the stack.
	if len(fields) == 0 || isOnStack(access.Source) || isOnStack(access.Dest) || c.layout.HasNonIntegralPointers() ||
		slices.ContainsFunc(fields, func(f ir.CopiedField) bool { return !isScalar(f) }) {
		return nil
	}
	values := make([]ir.Value, len(fields))
	for i, f := range fields {
		load := c.b.Plain.Load(in.Type().Context().Int(8*int(f.Size)), c.b.Offset(ir.InBounds, access.Source, int64(f.Offset)))
		values[i] = c.b.Fold(standIn(load, in, 1, f.Offset))
	}
	for i, f := range fields {
		standIn(c.b.Plain.Store(values[i], c.b.Offset(ir.InBounds, access.Dest, int64(f.Offset))), in, 0, f.Offset)
	}
	return c.erase(in)
}

// standIn gives a load or store what a copy or fill says of one of its arguments.
func standIn(access, call *ir.Instr, arg int, offset uint64) *ir.Instr {
	align, _ := call.ArgAttr(arg, ir.AttrAlign)
	access.SetAlign(ir.AlignmentAt(max(align.Int, 1), offset))
	keepScopes(access, call)
	return access
}

func isOnStack(pointer ir.Value) bool {
	return ir.AsInstr(valuefacts.UnderlyingObject(pointer), ir.OpAlloca) != nil
}

func isConstantMemory(pointer ir.Value) bool {
	global, ok := valuefacts.UnderlyingObject(pointer).(*ir.Variable)
	return ok && global.IsConstant
}
