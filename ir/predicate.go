package ir

import "github.com/loopopt/loopopt/ir/apint"

// Predicate is the relation that icmp or fcmp tests. The numbers are LLVM's: a
// floating-point predicate is the set of outcomes for which it holds, with 1
// for equal, 2 for greater, 4 for less and 8 for unordered.
type Predicate uint8

// The predicates of fcmp.
const (
	FloatFalse Predicate = iota
	FloatOEQ
	FloatOGT
	FloatOGE
	FloatOLT
	FloatOLE
	FloatONE
	FloatORD
	FloatUNO
	FloatUEQ
	FloatUGT
	FloatUGE
	FloatULT
	FloatULE
	FloatUNE
	FloatTrue
)

// The predicates of icmp.
const (
	EQ Predicate = iota + 32
	NE
	UGT
	UGE
	ULT
	ULE
	SGT
	SGE
	SLT
	SLE
)

var predicateKeywords = [...]string{
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
	EQ: "eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
}

// String returns the predicate's keyword, or "" if there is no such predicate.
func (p Predicate) String() string { return keyword(predicateKeywords[:], p) }

// IsInt reports whether the predicate is one of icmp.
func (p Predicate) IsInt() bool { return p >= EQ }

// IsEquality reports whether the predicate is EQ or NE.
func (p Predicate) IsEquality() bool { return p == EQ || p == NE }

// IsSigned reports whether the predicate orders signed integers.
func (p Predicate) IsSigned() bool { return p >= SGT }

// IsUnsigned reports whether the predicate orders unsigned integers.
func (p Predicate) IsUnsigned() bool { return UGT <= p && p <= ULE }

// Inverse returns the predicate that holds exactly when p does not.
func (p Predicate) Inverse() Predicate {
	if !p.IsInt() {
		return p ^ FloatTrue
	}
	return [...]Predicate{NE, EQ, ULE, ULT, UGE, UGT, SLE, SLT, SGE, SGT}[p-EQ]
}

// Swapped returns the predicate that gives p's result for exchanged operands.
func (p Predicate) Swapped() Predicate {
	if !p.IsInt() {
		return p&FloatUEQ | p&FloatOGT<<1 | p&FloatOLT>>1
	}
	return [...]Predicate{EQ, NE, ULT, ULE, UGT, UGE, SLT, SLE, SGT, SGE}[p-EQ]
}

// Signed returns the signed form of an unsigned ordering, and any other predicate itself.
func (p Predicate) Signed() Predicate {
	if p.IsUnsigned() {
		return p + (SGT - UGT)
	}
	return p
}

// Unsigned returns the unsigned form of a signed ordering, and any other predicate itself.
func (p Predicate) Unsigned() Predicate {
	if p.IsSigned() {
		return p - (SGT - UGT)
	}
	return p
}

// Holds evaluates an integer predicate.
func (p Predicate) Holds(a, b apint.Int) bool {
	order := a.Cmp(b)
	if p.IsSigned() {
		order = a.SCmp(b)
	}
	switch p.Unsigned() {
	case EQ:
		return order == 0
	case NE:
		return order != 0
	case UGT:
		return order > 0
	case UGE:
		return order >= 0
	case ULT:
		return order < 0
	}
	return order <= 0
}
