package unswitch

import (
	"github.com/loopopt/loopopt/analysis/valuefacts"
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/utils/cfgedit"
)

// facts is what the tests ahead of one version of a loop tell about its invariants.
type facts map[ir.Value]fact

// A fact says that a value is one of some constants, or that it is none of them.
type fact struct {
	values   []*ir.Const
	excluded bool
}

// Each comparison and switch on a value is tried with at most this many of the constants in its fact.
const maxFactValues = 32

func (f facts) setBool(v ir.Value, holds bool) {
	f[v] = fact{values: []*ir.Const{v.Type().Context().Bool(holds)}}
}

// setSwitch records that a switch goes to a block that selected accepts.
func (f facts) setSwitch(test *ir.Instr, selected func(*ir.Block) bool) {
	known := fact{excluded: selected(test.Succ(0))}
	for i := range test.NumCases() {
		if value, dest := test.Case(i); selected(dest) != known.excluded {
			known.values = append(known.values, value)
		}
	}
	if known.excluded {
		known.values = known.values[:min(len(known.values), maxFactValues)]
	}
	if len(known.values) <= maxFactValues {
		f[test.Cond()] = known
	}
}

// value returns the constant that v is known to be, or else v.
func (f facts) value(v ir.Value) ir.Value {
	if known := f[v]; len(known.values) == 1 && !known.excluded {
		return known.values[0]
	}
	return v
}

// taken returns the successor that a terminator is known to take, or nil.
func (f facts) taken(term *ir.Instr) *ir.Block {
	known := f[term.Cond()]
	switch {
	case len(known.values) == 0, term.Op() == ir.OpCondBr && len(known.values) > 1:
		return cfgedit.KnownSucc(term)
	case term.Op() == ir.OpCondBr:
		return sideOf(term, known.values[0].IsZero() == known.excluded)
	}
	// It is the one block that the possible cases lead to, and the default too unless that is ruled out.
	var only *ir.Block
	listed := 0
	for i := range term.NumCases() {
		value, dest := term.Case(i)
		if !known.allows(value) {
			continue
		}
		if listed++; only != nil && only != dest {
			return nil
		}
		only = dest
	}
	switch {
	case !known.excluded && listed == len(known.values):
		return only
	case only == nil || only == term.Succ(0):
		return term.Succ(0)
	}
	return nil
}

func (f fact) allows(value *ir.Const) bool {
	for _, listed := range f.values {
		if listed == value {
			return !f.excluded
		}
	}
	return f.excluded
}

// compare returns the result of comparing the value with a constant, if the fact decides it.
func (f fact) compare(p ir.Predicate, with *ir.Const) (holds, decided bool) {
	if f.excluded {
		return p == ir.NE, p.IsEquality() && !f.allows(with)
	}
	for i, value := range f.values {
		result := p.Holds(value.Bits(), with.Bits())
		if i > 0 && result != holds {
			return false, false
		}
		holds = result
	}
	return holds, len(f.values) > 0
}

// apply puts what is known into the instructions of the blocks. It goes through those, as an invariant may
// have any number of uses in other loops.
func (f facts) apply(blocks []*ir.Block) {
	for _, b := range blocks {
		for in := range b.Instrs() {
			for i, v := range in.Operands() {
				if !v.Type().IsInt() {
					continue
				}
				if known := f.value(v); known != v {
					in.SetOperand(i, known)
				}
			}
			if in.Op() != ir.OpICmp {
				continue
			}
			if with, ok := in.Operand(1).(*ir.Const); ok && with.Kind() == ir.ConstInt {
				if holds, decided := f[in.Operand(0)].compare(in.Predicate(), with); decided {
					in.ReplaceWith(in.Type().Context().Bool(holds))
				}
			}
		}
	}
}

// frozen returns v, or a freeze of it ahead of at if it may be poison or undef, so that it can be tested
// where the program might not have tested it.
func frozen(v ir.Value, at *ir.Instr, opts *options) ir.Value {
	if !opts.freeze || valuefacts.At(at, nil).NotPoison(v) {
		return v
	}
	return ir.Before(at).Freeze(v).Named(cfgedit.Suffixed(v.(ir.Local), ".fr"))
}

// joinTerms computes, ahead of at, the or of the terms if decided is true, and else their and.
func joinTerms(terms []ir.Value, decided bool, at *ir.Instr, opts *options) ir.Value {
	op := ir.OpAnd
	if decided {
		op = ir.OpOr
	}
	all := frozen(terms[0], at, opts)
	for _, term := range terms[1:] {
		all = ir.Before(at).Binary(op, all, frozen(term, at, opts))
	}
	return all
}
