package scev

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/valuefacts"
)

// addsPoison reports whether e may be poison where the others are not.
func (s *Info) addsPoison(e *Expr, others ...*Expr) bool {
	isOwn := func(leaf *Expr) bool {
		isShared := func(other *Expr) bool { return other.spoiledBy(leaf.Equal) }
		return leaf.kind == KindValue && !slices.ContainsFunc(others, isShared)
	}
	facts := valuefacts.In(s.fn)
	return e.spoiledBy(func(part *Expr) bool {
		v := part.value
		if part.source != nil {
			v = part.source
		}
		return v != nil && part.spoiledBy(isOwn) && !facts.NotPoison(v)
	})
}

// spoiledBy is contains for the parts that pass poison on. A divisor and the second of a KindUMinSeq do not, as
// they are frozen when they become instructions.
func (e *Expr) spoiledBy(match func(*Expr) bool) bool {
	operands := e.operands
	if e.kind == KindUDiv || e.kind == KindUMinSeq {
		operands = operands[:1]
	}
	return match(e) || slices.ContainsFunc(operands, func(operand *Expr) bool { return operand.spoiledBy(match) })
}
