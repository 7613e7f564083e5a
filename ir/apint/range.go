package apint

import (
	"math"
	"unique"
)

// Range is a set of integers of one width: the values met when counting up
// from a first to a last, wrapping around if need be. It may also be empty.
// Operations return a range that holds every possible result, and may hold more.
// Two ranges are == exactly when they are the same set.
type Range struct {
	// Four words stay in registers, and analyses pass ranges around all the time.
	start, end uint64 // the low words of the first and the last value
	shape
	upper unique.Handle[[2]string] // their other bits, if any is set
}

type shape struct {
	width uint32
	empty bool
}

// spanning returns the range with these bounds, which must be 0 and all ones if it is full.
func spanning(first, last Int) Range {
	r := Range{start: first.lo, end: last.lo, shape: shape{width: first.width}}
	if first.hi != "" || last.hi != "" {
		r.upper = unique.Make([2]string{first.hi, last.hi})
	}
	return r
}

func (r Range) bound(low uint64, side int) Int {
	if r.upper == (unique.Handle[[2]string]{}) {
		return Int{width: r.width, lo: low}
	}
	return Int{width: r.width, lo: low, hi: r.upper.Value()[side]}
}

func (r Range) first() Int { return r.bound(r.start, 0) }
func (r Range) last() Int  { return r.bound(r.end, 1) }

// isNarrow reports whether the values fit a word.
func (r Range) isNarrow() bool { return r.width <= 64 }

// FullRange returns the range of all values.
func FullRange(width int) Range {
	if width <= 64 {
		return Range{end: lowMask(uint32(width)), shape: shape{width: uint32(width)}}
	}
	return spanning(Zero(width), AllOnes(width))
}

// EmptyRange returns the range of no value.
func EmptyRange(width int) Range { return Range{shape: shape{uint32(width), true}} }

// Single returns the range of x alone.
func Single(x Int) Range { return spanning(x, x) }

// Between returns the values from first up to and including last.
func Between(first, last Int) Range {
	if first.width <= 64 {
		return betweenWords(first.width, first.lo, last.lo)
	}
	if last.Inc() == first {
		return FullRange(first.Width())
	}
	return spanning(first, last)
}

// betweenWords is Between for a narrow width. Higher bits are ignored.
func betweenWords(width uint32, first, last uint64) Range {
	mask := lowMask(width)
	if (last+1-first)&mask == 0 {
		first, last = 0, mask
	}
	return Range{start: first & mask, end: last & mask, shape: shape{width: width}}
}

// HalfOpen returns the values from lower up to but without upper. Equal bounds give the full range.
func HalfOpen(lower, upper Int) Range { return Between(lower, upper.Dec()) }

// Width returns the width of the values.
func (r Range) Width() int { return int(r.width) }

// Bounds returns the first and last value of a range that is not empty.
func (r Range) Bounds() (first, last Int) { return r.first(), r.last() }

// IsEmpty reports whether r holds no value.
func (r Range) IsEmpty() bool { return r.empty }

// IsFull reports whether r holds every value.
func (r Range) IsFull() bool {
	return !r.empty && r.start == 0 && r.end == lowMask(r.width) && (r.isNarrow() || r.isWideFull())
}

func (r Range) isWideFull() bool { return r.first().IsZero() && r.last().IsAllOnes() }

// SingleValue returns the value of a range that holds exactly one.
func (r Range) SingleValue() (Int, bool) {
	return r.first(), !r.empty && r.start == r.end && (r.isNarrow() || r.first() == r.last())
}

// span returns the number of values less one.
func (r Range) span() Int { return r.last().Sub(r.first()) }

// Contains reports whether x is in r.
func (r Range) Contains(x Int) bool {
	if mask := lowMask(r.width); r.isNarrow() && x.width == r.width {
		return !r.empty && (x.lo-r.start)&mask <= (r.end-r.start)&mask
	}
	return !r.empty && x.Sub(r.first()).Cmp(r.span()) <= 0
}

// ContainsRange reports whether every value of s is in r.
func (r Range) ContainsRange(s Range) bool {
	if s.empty || r.IsFull() {
		return true
	}
	if r.isNarrow() {
		mask := lowMask(r.width)
		start, room := (s.start-r.start)&mask, (r.end-r.start)&mask
		return !r.empty && start <= room && (s.end-s.start)&mask <= room-start
	}
	end, wrapped := s.first().Sub(r.first()).UAddOverflow(s.span())
	return !r.empty && !wrapped && end.Cmp(r.span()) <= 0
}

// unsignedWords returns the extremes of a narrow range.
func (r Range) unsignedWords() (least, most uint64) {
	if r.start > r.end {
		return 0, lowMask(r.width)
	}
	return r.start, r.end
}

// signedWords returns the signed extremes of a narrow range.
func (r Range) signedWords() (least, most int64) {
	shift := (64 - r.width) & 63
	least, most = int64(r.start<<shift)>>shift, int64(r.end<<shift)>>shift
	if least > most {
		return math.MinInt64 >> shift, math.MaxInt64 >> shift
	}
	return least, most
}

func (r Range) wrapsUnsigned() bool { return r.first().Cmp(r.last()) > 0 }
func (r Range) wrapsSigned() bool   { return r.first().SCmp(r.last()) > 0 }

// UMin returns the smallest unsigned value. Like the other extremes, it is zero for an empty range.
func (r Range) UMin() Int {
	if r.isNarrow() {
		least, _ := r.unsignedWords()
		return New(r.Width(), least)
	}
	if r.wrapsUnsigned() {
		return Zero(r.Width())
	}
	return r.first()
}

// UMax returns the largest unsigned value.
func (r Range) UMax() Int {
	if r.isNarrow() {
		_, most := r.unsignedWords()
		return New(r.Width(), most)
	}
	if r.wrapsUnsigned() {
		return AllOnes(r.Width())
	}
	return r.last()
}

// SMin returns the smallest signed value.
func (r Range) SMin() Int {
	if r.isNarrow() {
		least, _ := r.signedWords()
		return New(r.Width(), uint64(least))
	}
	if r.wrapsSigned() {
		return MinSigned(r.Width())
	}
	return r.first()
}

// SMax returns the largest signed value.
func (r Range) SMax() Int {
	if r.isNarrow() {
		_, most := r.signedWords()
		return New(r.Width(), uint64(most))
	}
	if r.wrapsSigned() {
		return MaxSigned(r.Width())
	}
	return r.last()
}

// String returns r as LLVM prints it: "[lower,upper)", "full-set" or "empty-set".
func (r Range) String() string {
	switch {
	case r.empty:
		return "empty-set"
	case r.IsFull():
		return "full-set"
	}
	return "[" + r.first().String() + "," + r.last().Inc().String() + ")"
}

// Complement returns exactly the values that are not in r.
func (r Range) Complement() Range {
	switch {
	case r.empty:
		return FullRange(r.Width())
	case r.IsFull():
		return EmptyRange(r.Width())
	}
	return spanning(r.last().Inc(), r.first().Dec())
}

func smaller(r, s Range) Range {
	if s.span().Cmp(r.span()) < 0 {
		return s
	}
	return r
}

// Intersect returns the smallest range that holds the values common to r and s.
func (r Range) Intersect(s Range) Range {
	switch {
	case s.ContainsRange(r):
		return r
	case r.ContainsRange(s):
		return s
	}
	switch sStartsInR, rStartsInS := r.Contains(s.first()), s.Contains(r.first()); {
	case sStartsInR && rStartsInS:
		return smaller(r, s)
	case sStartsInR:
		return spanning(s.first(), r.last())
	case rStartsInS:
		return spanning(r.first(), s.last())
	}
	return EmptyRange(r.Width())
}

// Union returns the smallest range that holds the values of r and of s.
func (r Range) Union(s Range) Range {
	switch {
	case r.ContainsRange(s):
		return r
	case s.ContainsRange(r):
		return s
	}
	switch sStartsInR, rStartsInS := r.Contains(s.first()), s.Contains(r.first()); {
	case sStartsInR && rStartsInS:
		return FullRange(r.Width())
	case sStartsInR:
		return Between(r.first(), s.last())
	case rStartsInS:
		return Between(s.first(), r.last())
	}
	return smaller(Between(r.first(), s.last()), Between(s.first(), r.last()))
}
