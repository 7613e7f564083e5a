package instcombine

import (
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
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
