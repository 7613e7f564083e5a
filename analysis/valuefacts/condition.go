package valuefacts

import (
	"iter"

	"github.com/loopopt/loopopt/analysis/domtree"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
	"github.com/loopopt/loopopt/ir/match"
)

// maxChain is how many single predecessors stand in for a missing dominator tree.
const maxChain = 4

// Decide returns the value of an i1 at the query's place, if that is known.
func (q Query) Decide(cond ir.Value) (value, ok bool) {
	if c, ok := match.Int(cond); ok {
		return c.IsOne(), true
	}
	if value, ok = q.tested(cond, 0); ok {
		return value, true
	}
	if cmp := ir.AsInstr(cond, ir.OpICmp); cmp != nil {
		return q.Compare(cmp.Predicate(), cmp.Operand(0), cmp.Operand(1))
	}
	return false, false
}

// Tested is the quick part of [Query.Decide]: it finds only branches and assumptions on cond itself,
// or on a negation, conjunction or disjunction of it.
func (q Query) Tested(cond ir.Value) (value, ok bool) { return q.tested(cond, 0) }

// firstUse starts a search for conditions on v, which needs a place.
func (q Query) firstUse(v ir.Value) *ir.Use {
	if local, ok := v.(ir.Local); ok && q.at != nil && q.at.Block() != nil && local.Func() == q.fn {
		return local.FirstUse()
	}
	return nil
}

func (q Query) tested(cond ir.Value, depth int) (value, ok bool) {
	for u, n := q.firstUse(cond), 0; u != nil && n < maxUses>>(2*depth); u, n = u.Next(), n+1 {
		switch user := u.User(); {
		case user == q.at || user.Block() == nil:
		case user.Op() == ir.OpCondBr:
			if q.cameBy(user, 0) {
				return true, true
			} else if q.cameBy(user, 1) {
				return false, true
			}
		case user.Op() == ir.OpCall:
			if u.Index() == 0 && user.Intrinsic() == ir.IntrinsicAssume && q.follows(user) {
				return true, true
			}
		case match.Not(user) == cond:
			if value, ok = q.tested(user, depth+1); ok {
				return !value, true
			}
		default:
			if op, _, _ := match.Logical(user); op != ir.OpInvalid {
				if value, ok = q.tested(user, depth+1); ok && value == (op == ir.OpAnd) {
					return value, true
				}
			}
		}
	}
	return false, false
}

// cameBy reports whether every path to the query's place takes an edge of a conditional branch.
func (q Query) cameBy(br *ir.Instr, edge int) bool {
	to := br.Succ(edge)
	if q.dom != nil {
		return q.dom.EdgeDominates(domtree.Edge{From: br.Block(), To: to}, q.at.Block())
	}
	return to.HasOneUse() && q.chainHas(to)
}

// follows reports whether every path to the query's place runs an instruction first.
func (q Query) follows(in *ir.Instr) bool {
	switch {
	case in.Block() == q.at.Block():
		return in.Before(q.at)
	case in.Block() == nil:
		return false
	case q.dom != nil:
		return q.dom.Dominates(in.Block(), q.at.Block())
	}
	return q.chainHas(in.Block())
}

func (q Query) chainHas(wanted *ir.Block) bool {
	b := q.at.Block()
	for n := 0; n < maxChain && b != nil && b != wanted; n++ {
		b = b.SinglePred()
	}
	return b == wanted
}

// relations yields each p and y for which a branch or an assumption has shown that "x p y" holds.
func (q Query) relations(x ir.Value) iter.Seq2[ir.Predicate, ir.Value] {
	return func(yield func(ir.Predicate, ir.Value) bool) {
		for u, n := q.firstUse(x), 0; u != nil && n < maxUses; u, n = u.Next(), n+1 {
			if p, y := q.relation(u); y != nil && !yield(p, y) {
				return
			}
		}
	}
}

func (q Query) relation(u *ir.Use) (ir.Predicate, ir.Value) {
	cmp := u.User()
	if cmp.Op() != ir.OpICmp || cmp == q.at {
		return 0, nil
	}
	holds, ok := q.tested(cmp, 0)
	if !ok {
		return 0, nil
	}
	p := cmp.Predicate()
	if !holds {
		p = p.Inverse()
	}
	if u.Index() == 1 {
		return p.Swapped(), cmp.Operand(0)
	}
	return p, cmp.Operand(1)
}

// Implies returns the value of other, if it follows from cond having the value holds.
func Implies(cond ir.Value, holds bool, other ir.Value) (value, ok bool) {
	return implies(cond, holds, other, 0)
}

func implies(cond ir.Value, holds bool, other ir.Value, depth int) (value, ok bool) {
	if cond == other {
		return holds, true
	}
	if depth > maxDepth/2 || cond.Type() != other.Type() {
		return false, false
	}
	if x := match.Not(cond); x != nil {
		return implies(x, !holds, other, depth+1)
	}
	if x := match.Not(other); x != nil {
		value, ok = implies(cond, holds, x, depth+1)
		return ok && !value, ok
	}
	if op, x, y := match.Logical(cond); op != ir.OpInvalid && holds == (op == ir.OpAnd) {
		if value, ok = implies(x, holds, other, depth+1); ok {
			return value, true
		}
		return implies(y, holds, other, depth+1)
	}
	if op, x, y := match.Logical(other); op != ir.OpInvalid {
		decisive := op == ir.OpOr
		left, leftKnown := implies(cond, holds, x, depth+1)
		right, rightKnown := implies(cond, holds, y, depth+1)
		if leftKnown && left == decisive || rightKnown && right == decisive {
			return decisive, true
		}
		return left && right, leftKnown && rightKnown
	}
	a, b := ir.AsInstr(cond, ir.OpICmp), ir.AsInstr(other, ir.OpICmp)
	if a == nil || b == nil {
		return false, false
	}
	given, asked := a.Predicate(), b.Predicate()
	if !holds {
		given = given.Inverse()
	}
	x, y := b.Operand(0), b.Operand(1)
	if x != a.Operand(0) {
		asked, x, y = asked.Swapped(), y, x
	}
	if x != a.Operand(0) {
		return false, false
	}
	if bound, ok := match.Int(a.Operand(1)); ok {
		if c, ok := match.Int(y); ok {
			return CompareRanges(asked, Satisfying(given, apint.Single(bound)), apint.Single(c))
		}
	}
	if y == a.Operand(1) {
		return outcomesOf(given).decide(asked)
	}
	return false, false
}

// outcomes is a set of the five ways in which two integers can be ordered, as unsigned and as signed.
type outcomes uint8

const (
	equal outcomes = 1 << iota
	belowLess
	belowGreater
	aboveLess
	aboveGreater
	anyOutcome outcomes = 1<<iota - 1

	below, above  = belowLess | belowGreater, aboveLess | aboveGreater
	less, greater = belowLess | aboveLess, belowGreater | aboveGreater
)

func outcomesOf(p ir.Predicate) outcomes {
	return [...]outcomes{
		equal, anyOutcome &^ equal, above, above | equal, below, below | equal, greater, greater | equal, less, less | equal,
	}[p-ir.EQ]
}

// swapped returns the outcomes for exchanged operands.
func (o outcomes) swapped() outcomes {
	return o&equal | o&belowLess<<3 | o&aboveGreater>>3 | o&belowGreater<<1 | o&aboveLess>>1
}

func (o outcomes) decide(p ir.Predicate) (value, ok bool) {
	yes, no := o&outcomesOf(p) != 0, o&^outcomesOf(p) != 0
	return yes && !no, yes != no
}
