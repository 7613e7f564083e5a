package verify

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
)

// typeFacts says what a type is or holds.
type typeFacts uint8

const (
	typeEntered typeFacts = 1 << iota
	typeKnown
	typeUnsized
	typeScalable
)

// factsOf fails on a struct that holds itself, and on members that cannot be members.
func (v *verifier) factsOf(t *ir.Type) typeFacts {
	switch {
	case t.IsScalable():
		return typeScalable
	case t.Width() > 0, t.IsPointer(), t.IsVector(), t.Kind() == ir.TypeTarget:
		return 0
	case !t.IsAggregate() || t.IsOpaque():
		return typeUnsized
	}
	if t.ID() >= len(v.typeFacts) {
		v.typeFacts = append(v.typeFacts, make([]typeFacts, t.ID()+1-len(v.typeFacts))...)
	}
	if facts := v.typeFacts[t.ID()]; facts&typeKnown != 0 {
		return facts
	} else if facts != 0 {
		v.failf("the type %s is recursive: it holds itself", t)
	}
	return v.findFacts(t)
}

func (v *verifier) findFacts(t *ir.Type) (facts typeFacts) {
	v.typeFacts[t.ID()] = typeEntered
	defer func() { v.typeFacts[t.ID()] = facts }() // forgets the visit after a fault
	members, found := t.Fields(), typeKnown
	if t.Kind() == ir.TypeArray {
		members = []*ir.Type{t.Elem()}
	}
	for _, member := range members {
		if !isData(member) {
			v.failf("%s cannot be a member of %s", member, t)
		}
		found |= v.factsOf(member)
	}
	return found
}

func (v *verifier) isSized(t *ir.Type) bool { return t != nil && v.factsOf(t)&typeUnsized == 0 }

// isData reports whether phis and selects can pass values of the type on.
func isData(t *ir.Type) bool {
	switch t.Kind() {
	case ir.TypeVoid, ir.TypeLabel, ir.TypeMetadata, ir.TypeToken, ir.TypeFunc:
		return false
	}
	return true
}

// sameShape reports whether both types are scalars, or vectors of one length.
func sameShape(a, b *ir.Type) bool {
	if !a.IsVector() || !b.IsVector() {
		return a.IsVector() == b.IsVector()
	}
	return a.Len() == b.Len() && a.IsScalable() == b.IsScalable()
}

// holdsFloats reports whether fast-math flags and nofpclass can describe values of the type.
func holdsFloats(t *ir.Type) bool {
	if fields := t.Fields(); t.Kind() == ir.TypeStruct && !t.IsIdentified() && len(fields) > 0 {
		return fields[0].Scalar().IsFloat() && !slices.ContainsFunc(fields, func(f *ir.Type) bool { return f != fields[0] })
	}
	for t.Kind() == ir.TypeArray {
		t = t.Elem()
	}
	return t.Scalar().IsFloat()
}

func (v *verifier) requireType(got, want *ir.Type, what string) {
	if got != want {
		v.failf("%s has type %s, but must have type %s", what, got, want)
	}
}

func (v *verifier) cast(op ir.Opcode, from, to *ir.Type) {
	if !op.CanCast(from, to) {
		v.failf("%s cannot convert %s to %s", op, from, to)
	}
	if op == ir.OpPtrToAddr {
		v.require(to.Scalar().Width() == v.module.DataLayout().IndexWidth(from.AddrSpace()),
			"the result of ptrtoaddr must be as wide as an address")
	}
}

// addressComputation checks a getelementptr, be it an instruction or a constant.
func (v *verifier) addressComputation(source, result *ir.Type, count int, operand func(int) ir.Value) {
	base := operand(0).Type()
	v.require(base.Scalar().IsPointer(), "the base of a getelementptr must be a pointer or a vector of pointers")
	v.require(v.isSized(source), "getelementptr must index a sized type")
	v.require(source.Kind() != ir.TypeStruct || v.factsOf(source)&typeScalable == 0,
		"getelementptr cannot index a struct that holds scalable vectors")
	shape := base
	for i := 1; i < count; i++ {
		index := operand(i)
		t := index.Type()
		v.require(t.Scalar().IsInt(), "the indices of a getelementptr must be integers")
		if t.IsVector() {
			v.require(!shape.IsVector() || sameShape(shape, t), "the vectors of a getelementptr must have one length")
			shape = t
		}
		if i > 1 {
			source = indexedType(source, index)
			v.require(source != nil, "an index of the getelementptr selects no member of its type")
		}
	}
	v.require(result.Scalar() == base.Scalar() && sameShape(result, shape),
		"the result type of the getelementptr does not fit its operands")
}

func indexedType(t *ir.Type, index ir.Value) *ir.Type {
	if t.Kind() != ir.TypeStruct {
		return t.At(0)
	}
	if c, ok := index.(*ir.Const); ok && c.Type().IsVector() && (c.IsZero() || c.Kind() == ir.ConstSplat) {
		index = c.Elem(0)
	}
	if field, ok := ir.IntValue(index); ok && field.Width() == 32 {
		return t.At(field.Uint64())
	}
	return nil
}
