// Package typing holds the checks that the text and the bitcode reader share: those without which a
// type has no size, or an instruction or a constant expression has no type. The rest is left to the
// verifier.
package typing

import "github.com/loopopt/loopopt/ir"

// MaxNesting bounds how deeply types and constants may be written inside each other.
const MaxNesting = 10_000

// MaxAddrSpace is the highest address space.
const MaxAddrSpace = 1<<24 - 1

// CanHold reports whether a struct, an array or a vector can have members of a type.
func CanHold(container ir.TypeKind, member *ir.Type) bool {
	switch member.Kind() {
	case ir.TypeVoid, ir.TypeLabel, ir.TypeMetadata, ir.TypeFunc, ir.TypeToken:
		return false
	case ir.TypeX86AMX:
		return container == ir.TypeStruct
	}
	return container != ir.TypeVector || !member.IsAggregate() && !member.IsVector()
}

// CanReturn reports whether a function can have a result type.
func CanReturn(t *ir.Type) bool {
	return t.Kind() != ir.TypeFunc && t.Kind() != ir.TypeLabel && t.Kind() != ir.TypeMetadata
}

// Recursive returns a struct or an array that holds itself and that one of the types leads to, or nil.
func Recursive(ctx *ir.Context, types []*ir.Type) *ir.Type {
	const open, done = 1, 2
	type step struct {
		typ  *ir.Type
		next uint64
	}
	state := make([]uint8, ctx.TypeIDLimit())
	var path []step
	visit := func(t *ir.Type) {
		if t.IsAggregate() && state[t.ID()] == 0 {
			path, state[t.ID()] = append(path, step{typ: t}), open
		}
	}
	for _, root := range types {
		for visit(root); len(path) > 0; {
			top := &path[len(path)-1]
			member := top.typ.At(top.next)
			if member == nil || top.typ.Kind() == ir.TypeArray && top.next > 0 {
				state[top.typ.ID()], path = done, path[:len(path)-1]
				continue
			}
			if top.next++; state[member.ID()] == open {
				return member
			}
			visit(member)
		}
	}
	return nil
}
