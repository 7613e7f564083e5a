package apint

// Range is a set of integers of one width: the values met when counting up
// from a first to a last, wrapping around if need be. It may also be empty.
// Operations return a range that holds every possible result, and may hold more.
// Two ranges are == exactly when they are the same set.
type Range struct {
	first, last Int
	empty       bool
}

// FullRange returns the range of all values.
func FullRange(width int) Range { return Range{first: Zero(width), last: AllOnes(width)} }

// EmptyRange returns the range of no value.
func EmptyRange(width int) Range { return Range{first: Zero(width), last: Zero(width), empty: true} }

// Single returns the range of x alone.
func Single(x Int) Range { return Range{first: x, last: x} }

// Between returns the values from first up to and including last.
func Between(first, last Int) Range {
	if first.width <= 64 && (last.lo+1)&lowMask(first.width) != first.lo {
		return Range{first: first, last: last}
	}
	if last.Inc() == first {
		return FullRange(first.Width())
	}
	return Range{first: first, last: last}
}

// HalfOpen returns the values from lower up to but without upper. Equal bounds give the full range.
func HalfOpen(lower, upper Int) Range { return Between(lower, upper.Dec()) }

// Width returns the width of the values.
func (r Range) Width() int { return r.first.Width() }

// Bounds returns the first and last value of a range that is not empty.
func (r Range) Bounds() (first, last Int) { return r.first, r.last }

// IsEmpty reports whether r holds no value.
func (r Range) IsEmpty() bool { return r.empty }

// IsFull reports whether r holds every value.
func (r Range) IsFull() bool { return !r.empty && r.first.IsZero() && r.last.IsAllOnes() }

// SingleValue returns the value of a range that holds exactly one.
func (r Range) SingleValue() (Int, bool) { return r.first, !r.empty && r.first == r.last }

// span returns the number of values less one.
func (r Range) span() Int { return r.last.Sub(r.first) }

// Contains reports whether x is in r.
func (r Range) Contains(x Int) bool { return !r.empty && x.Sub(r.first).Cmp(r.span()) <= 0 }

// ContainsRange reports whether every value of s is in r.
func (r Range) ContainsRange(s Range) bool {
	if s.empty || r.IsFull() {
		return true
	}
	if r.first.width <= 64 {
		mask := lowMask(r.first.width)
		start, room := (s.first.lo-r.first.lo)&mask, (r.last.lo-r.first.lo)&mask
		return !r.empty && start <= room && (s.last.lo-s.first.lo)&mask <= room-start
	}
	end, wrapped := s.first.Sub(r.first).UAddOverflow(s.span())
	return !r.empty && !wrapped && end.Cmp(r.span()) <= 0
}

func (r Range) wrapsUnsigned() bool { return r.first.Cmp(r.last) > 0 }
func (r Range) wrapsSigned() bool   { return r.first.SCmp(r.last) > 0 }

// UMin returns the smallest unsigned value. Like the other extremes, it is zero for an empty range.
func (r Range) UMin() Int {
	if r.wrapsUnsigned() {
		return Zero(r.Width())
	}
	return r.first
}

// UMax returns the largest unsigned value.
func (r Range) UMax() Int {
	if r.wrapsUnsigned() {
		return AllOnes(r.Width())
	}
	return r.last
}

// SMin returns the smallest signed value.
func (r Range) SMin() Int {
	if r.wrapsSigned() || r.IsFull() {
		return MinSigned(r.Width())
	}
	return r.first
}

// SMax returns the largest signed value.
func (r Range) SMax() Int {
	if r.wrapsSigned() || r.IsFull() {
		return MaxSigned(r.Width())
	}
	return r.last
}

// String returns r as LLVM prints it: "[lower,upper)", "full-set" or "empty-set".
func (r Range) String() string {
	switch {
	case r.empty:
		return "empty-set"
	case r.IsFull():
		return "full-set"
	}
	return "[" + r.first.String() + "," + r.last.Inc().String() + ")"
}

// Complement returns exactly the values that are not in r.
func (r Range) Complement() Range {
	switch {
	case r.empty:
		return FullRange(r.Width())
	case r.IsFull():
		return EmptyRange(r.Width())
	}
	return Range{first: r.last.Inc(), last: r.first.Dec()}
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
	switch sStartsInR, rStartsInS := r.Contains(s.first), s.Contains(r.first); {
	case sStartsInR && rStartsInS:
		return smaller(r, s)
	case sStartsInR:
		return Range{first: s.first, last: r.last}
	case rStartsInS:
		return Range{first: r.first, last: s.last}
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
	switch sStartsInR, rStartsInS := r.Contains(s.first), s.Contains(r.first); {
	case sStartsInR && rStartsInS:
		return FullRange(r.Width())
	case sStartsInR:
		return Between(r.first, s.last)
	case rStartsInS:
		return Between(s.first, r.last)
	}
	return smaller(Between(r.first, s.last), Between(s.first, r.last))
}
