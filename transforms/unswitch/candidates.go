package unswitch

import (
	"slices"

	"github.com/loopopt/loopopt/analysis/loopinfo"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/match"
	"github.com/loopopt/loopopt/utils/cfgedit"
)

type kind uint8

const (
	// onCondition is a branch, switch or select whose whole condition is invariant.
	onCondition kind = iota
	// onTerms is a branch on a chain of ands or of ors, some terms of which are invariant.
	onTerms
	// onMemory is the header's branch on loads that one of its sides does not clobber.
	onMemory
)

// A candidate is a test to unswitch on.
type candidate struct {
	kind kind
	test *ir.Instr
	// terms are the invariant terms, for onTerms.
	terms []ir.Value
	// chain holds the header's instructions that compute the condition, in order, if it is not defined
	// outside the loop already.
	chain []*ir.Instr
	// decided is the value of the condition that can be known ahead of the loop, for onTerms and onMemory.
	decided bool
}

func (c *candidate) decidedDest() *ir.Block { return sideOf(c.test, c.decided) }

func sideOf(branch *ir.Instr, holds bool) *ir.Block {
	if holds {
		return branch.Succ(0)
	}
	return branch.Succ(1)
}

func (c *candidate) describe() string {
	switch {
	case c.kind == onTerms:
		return "the invariant terms of a branch"
	case c.kind == onMemory:
		return "a branch on memory that one side leaves unchanged"
	case c.test.Op() == ir.OpSelect:
		return "an invariant select"
	case c.test.Op() == ir.OpSwitch:
		return "an invariant switch"
	}
	return "an invariant branch"
}

// isUnknownInvariant reports whether v is worth a test ahead of l.
func isUnknownInvariant(l *loopinfo.Loop, v ir.Value) bool {
	_, constant := v.(ir.Constant)
	return !constant && l.IsInvariant(v)
}

// findCandidates looks at the blocks of l outside its subloops. The tests of a subloop get there when
// that is unswitched.
func findCandidates(l *loopinfo.Loop) (found []candidate) {
	for b := range l.OwnBlocks() {
		for in := b.First(); in != nil; in = in.Next() {
			// A select of i1 is a term of a condition, and is dealt with where that is tested.
			if in.Op() == ir.OpSelect && !in.Type().IsBool() && in.Cond().Type().IsBool() && isUnknownInvariant(l, in.Cond()) {
				found = append(found, candidate{test: in})
			}
		}
		switch test := b.Terminator(); {
		case test.Cond() == nil || cfgedit.KnownSucc(test) != nil:
		case isUnknownInvariant(l, test.Cond()):
			found = append(found, candidate{test: test})
		case test.Op() == ir.OpCondBr:
			if terms, decided := invariantTerms(l, test.Cond()); terms != nil {
				found = append(found, candidate{kind: onTerms, test: test, terms: terms, decided: decided})
			} else if b == l.Header() {
				found = append(found, headerCandidates(l)...)
			}
		}
	}
	return found
}

// A condition is searched for invariant terms through this many ands or ors.
const maxJunctions = 64

// invariantTerms returns the invariant terms of a chain of ands or of ors, and the value that any one of
// them forces on the whole: false for ands and true for ors.
func invariantTerms(l *loopinfo.Loop, cond ir.Value) (terms []ir.Value, decided bool) {
	op, _, _ := match.Logical(cond)
	if op == ir.OpInvalid {
		return nil, false
	}
	junctions := append(make([]ir.Value, 0, 8), cond)
	for i := 0; i < len(junctions); i++ {
		_, x, y := match.Logical(junctions[i])
		for _, v := range [...]ir.Value{x, y} {
			if l.IsInvariant(v) {
				if isUnknownInvariant(l, v) && !slices.Contains(terms, v) {
					terms = append(terms, v)
				}
			} else if inner, _, _ := match.Logical(v); inner == op && len(junctions) < maxJunctions && !slices.Contains(junctions, v) {
				junctions = append(junctions, v)
			}
		}
	}
	return terms, op == ir.OpOr
}
