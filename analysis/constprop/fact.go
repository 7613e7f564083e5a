package constprop

import (
	"github.com/loopopt/loopopt/ir"
	"github.com/loopopt/loopopt/ir/apint"
)

// A level says how much is known of a value. The solver only ever raises it.
type level uint8

const (
	unseen level = iota // no live code has produced it
	poisoned
	undefined
	fixed
	bounded
	varying
)

// A fact is what is known of a value.
type fact struct {
	constant    ir.Constant // at the levels from poisoned to fixed
	first, last uint64      // the range, if bounded
	level       level
	// orUndef marks a constant that also stands for undef. That is only right if the constant replaces the value,
	// so no range may grow out of it.
	orUndef bool
}

var varies = fact{level: varying}

// hasRanges reports whether ranges are kept for values of a type.
func hasRanges(t *ir.Type) bool { return t.IsInt() && t.Width() <= 64 }

func constantFact(c ir.Constant) fact {
	switch plain, ok := c.(*ir.Const); {
	case ok && plain.Kind() == ir.ConstPoison:
		return fact{constant: c, level: poisoned}
	case ok && plain.Kind() == ir.ConstUndef:
		return fact{constant: c, level: undefined}
	}
	return fact{constant: c, level: fixed}
}

func rangeFact(t *ir.Type, r apint.Range) fact {
	first, last := r.Bounds()
	switch {
	case r.IsEmpty():
		return fact{}
	case r.IsFull():
		return varies
	case first == last:
		return fact{constant: ir.NewBits(t, first), level: fixed}
	}
	return fact{first: first.Uint64(), last: last.Uint64(), level: bounded}
}

// asRange returns a range that holds an integer of type t. It is never empty.
func (x fact) asRange(t *ir.Type) apint.Range {
	width := t.Scalar().Width()
	if x.level == bounded {
		return apint.Between(apint.New(width, x.first), apint.New(width, x.last))
	}
	if n, ok := ir.IntValue(x.constant); ok {
		return apint.Single(n)
	}
	return apint.FullRange(width)
}

// within returns what is known of a value that also lies in r.
func (x fact) within(t *ir.Type, r apint.Range) fact {
	if x.level < fixed || r.IsFull() {
		return x
	}
	own := x.asRange(t)
	if r.ContainsRange(own) || x.level == fixed && own.IsFull() {
		return x
	}
	return rangeFact(t, own.Intersect(r))
}

// join returns what is known of a value of type t that is either x or y.
func join(t *ir.Type, x, y fact) fact {
	if x.level > y.level {
		x, y = y, x
	}
	switch {
	case x.level <= poisoned || y.level == varying || x == y:
		return y
	case y.level == fixed && (x.level == undefined || x.constant == y.constant):
		y.orUndef = true
		return y
	case x.level == undefined || x.orUndef || y.orUndef || !hasRanges(t):
		return varies
	}
	return rangeFact(t, x.asRange(t).Union(y.asRange(t)))
}

// widened returns a range that holds grown, with each end that has moved since old pushed on to the next change of sign.
func widened(old, grown apint.Range) apint.Range {
	oldFirst, oldLast := old.Bounds()
	first, last := grown.Bounds()
	width := grown.Width()
	if first != oldFirst {
		first = first.And(apint.MinSigned(width))
	}
	if last != oldLast {
		last = last.Or(apint.MaxSigned(width))
	}
	if r := apint.Between(first, last); r.ContainsRange(grown) {
		return r
	}
	return apint.FullRange(width)
}
