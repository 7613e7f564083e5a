package alias

import (
	"slices"

	"github.com/loopopt/loopopt/ir"
)

const (
	maxNesting = 64 // levels of a TBAA type, which also ends the walk of a cyclic one
	maxScopes  = 64 // entries of a scope list that are compared
)

// A tag is TBAA metadata: an access to a scalar of one type, at an offset in an outer type.
type tag struct {
	outer, scalar *ir.Metadata
	offset        uint64
}

// parseTag accepts the struct-path format, whose types start with their name.
func parseTag(md *ir.Metadata) (t tag, ok bool) {
	offset, ok := md.Ref(2).Uint()
	return tag{md.Ref(0), md.Ref(1), offset}, ok && md.Ref(0).Ref(0).Is(ir.MetadataString) && md.Ref(1).IsNode()
}

func isImmutableType(md *ir.Metadata) bool {
	_, ok := parseTag(md)
	immutable, _ := md.Ref(3).Uint()
	return ok && immutable != 0
}

// separateTypes reports whether two accesses differ by type: neither can be to a part of the other's object.
func separateTypes(x, y *ir.Metadata) bool {
	if x == y || x == nil || y == nil {
		return false
	}
	a, okA := parseTag(x)
	b, okB := parseTag(y)
	if !okA || !okB {
		return false
	}
	common := commonType(a.scalar, b.scalar)
	if common == nil { // two type systems say nothing of each other
		return false
	}
	if related, overlap := a.encloses(b, common); related {
		return !overlap
	}
	_, overlap := b.encloses(a, common)
	return !overlap
}

// commonType returns the nearest type that both scalar types descend from.
func commonType(a, b *ir.Metadata) *ir.Metadata {
	var few [maxNesting]*ir.Metadata
	ancestors := few[:0]
	for ; a != nil && len(ancestors) < maxNesting; a = a.Ref(1) {
		ancestors = append(ancestors, a)
	}
	for n := 0; b != nil && n < maxNesting; b, n = b.Ref(1), n+1 {
		if slices.Contains(ancestors, b) {
			return b
		}
	}
	return nil
}

// encloses reports whether the path from t's outer type to its scalar passes through the outer type of
// inner, and if so whether the two can be the same member.
func (t tag) encloses(inner tag, common *ir.Metadata) (related, overlap bool) {
	if t.outer == t.scalar && t.scalar == common {
		return true, true
	}
	at, offset := t.outer, t.offset
	for range maxNesting {
		switch at {
		case nil:
			return false, false
		case inner.outer:
			return true, offset == inner.offset || at == t.scalar || inner.outer == inner.scalar
		}
		at, offset = memberAt(at, offset)
	}
	return true, true
}

// memberAt returns the member of a type that holds an offset, or the parent of a scalar, and the offset in that.
func memberAt(t *ir.Metadata, offset uint64) (*ir.Metadata, uint64) {
	member, start := t.Ref(1), uint64(0)
	for i := 1; i+1 < len(t.Refs()); i += 2 {
		at, _ := t.Ref(i + 1).Uint()
		if at > offset {
			break
		}
		member, start = t.Ref(i), at
	}
	return member, offset - start
}

// separateScopes reports whether, in some domain, all scopes of one access are among those that another
// does not alias.
func (a *Info) separateScopes(scopes, noAlias *ir.Metadata) bool {
	own, excluded := scopes.Refs(), noAlias.Refs()
	if len(own) > maxScopes || len(excluded) == 0 {
		return false
	}
	excluded = excluded[:min(len(excluded), 4*maxScopes)]
	for _, scope := range own {
		domain := scope.Ref(1)
		if domain == nil || !slices.Contains(excluded, scope) || a.isRenewed(domain) {
			continue
		}
		if !slices.ContainsFunc(own, func(s *ir.Metadata) bool { return s.Ref(1) == domain && !slices.Contains(excluded, s) }) {
			return true
		}
	}
	return false
}

// isRenewed reports whether the scopes of a domain start afresh in each iteration of the loop.
func (a *Info) isRenewed(domain *ir.Metadata) bool {
	if a.loop == nil {
		return false
	}
	if a.renewed == nil {
		a.renewed = map[*ir.Metadata]bool{}
		for b := range a.loop.AllBlocks() {
			for in := range b.Instrs() {
				if in.Intrinsic() != ir.IntrinsicScopeDeclaration {
					continue
				}
				list, _ := in.Operand(0).(ir.MetadataOperand)
				for _, scope := range list.Metadata().Refs() {
					a.renewed[scope.Ref(1)] = true
				}
			}
		}
	}
	return a.renewed[domain]
}
