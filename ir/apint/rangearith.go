package apint

// Add returns the range of wrapping sums.
func (r Range) Add(s Range) Range {
	if r.empty || s.empty {
		return EmptyRange(r.Width())
	}
	if r.isNarrow() {
		mask := lowMask(r.width)
		if (r.end-r.start)&mask >= mask-(s.end-s.start)&mask {
			return FullRange(r.Width())
		}
		return betweenWords(r.width, r.start+s.start, r.end+s.end)
	}
	if _, wrapped := r.span().UAddOverflow(s.span()); wrapped {
		return FullRange(r.Width())
	}
	return Between(r.first().Add(s.first()), r.last().Add(s.last()))
}

// AddNUW returns the range of those sums that do not wrap as unsigned values.
func (r Range) AddNUW(s Range) Range {
	return r.Add(s).Intersect(Between(r.UMin().UAddSat(s.UMin()), r.UMax().UAddSat(s.UMax())))
}

// AddNSW returns the range of those sums that do not wrap as signed values.
func (r Range) AddNSW(s Range) Range {
	return r.Add(s).Intersect(Between(r.SMin().SAddSat(s.SMin()), r.SMax().SAddSat(s.SMax())))
}

// Neg returns the range of negated values.
func (r Range) Neg() Range {
	if r.empty {
		return r
	}
	if r.isNarrow() {
		return betweenWords(r.width, -r.end, -r.start)
	}
	return Between(r.last().Neg(), r.first().Neg())
}

// Sub returns the range of wrapping differences.
func (r Range) Sub(s Range) Range { return r.Add(s.Neg()) }

// Mul returns the range of wrapping products.
func (r Range) Mul(s Range) Range {
	if r.empty || s.empty {
		return EmptyRange(r.Width())
	}
	result := FullRange(r.Width())
	if high, wrapped := r.UMax().UMulOverflow(s.UMax()); !wrapped {
		result = Between(r.UMin().Mul(s.UMin()), high)
	}
	if x, ok := r.SingleValue(); ok && x.IsAllOnes() {
		return s.Neg()
	}
	if x, ok := s.SingleValue(); ok && x.IsAllOnes() {
		return r.Neg()
	}
	low, high := MaxSigned(r.Width()), MinSigned(r.Width())
	for _, x := range [...]Int{r.SMin(), r.SMax()} {
		for _, y := range [...]Int{s.SMin(), s.SMax()} {
			product, wrapped := x.SMulOverflow(y)
			if wrapped {
				return result
			}
			low, high = low.SMin(product), high.SMax(product)
		}
	}
	return result.Intersect(Between(low, high))
}

// UDiv returns the range of unsigned quotients, leaving out division by zero.
func (r Range) UDiv(s Range) Range {
	if r.empty || s.UMax().IsZero() {
		return EmptyRange(r.Width())
	}
	return Between(r.UMin().UDiv(s.UMax()), r.UMax().UDiv(s.UMin().UMax(One(r.Width()))))
}

// URem returns the range of unsigned remainders, leaving out division by zero.
func (r Range) URem(s Range) Range {
	switch {
	case r.empty || s.UMax().IsZero():
		return EmptyRange(r.Width())
	case r.UMax().Cmp(s.UMin()) < 0:
		return r
	}
	return Between(Zero(r.Width()), r.UMax().UMin(s.UMax().Dec()))
}

// And returns the range of bitwise conjunctions.
func (r Range) And(s Range) Range {
	return r.bounded(s, Zero(r.Width()), r.UMax().UMin(s.UMax()))
}

// Or returns the range of bitwise disjunctions.
func (r Range) Or(s Range) Range {
	return r.bounded(s, r.UMin().UMax(s.UMin()), LowBits(r.Width(), r.UMax().UMax(s.UMax()).BitLen()))
}

// LShr returns the range of values shifted right by n with zero fill.
func (r Range) LShr(n int) Range { return r.bounded(r, r.UMin().LShr(n), r.UMax().LShr(n)) }

// AShr returns the range of values shifted right by n with sign fill.
func (r Range) AShr(n int) Range { return r.bounded(r, r.SMin().AShr(n), r.SMax().AShr(n)) }

// UMinWith returns the range of umin(x, y) for x in r and y in s.
func (r Range) UMinWith(s Range) Range {
	return r.bounded(s, r.UMin().UMin(s.UMin()), r.UMax().UMin(s.UMax()))
}

// UMaxWith returns the range of umax(x, y) for x in r and y in s.
func (r Range) UMaxWith(s Range) Range {
	return r.bounded(s, r.UMin().UMax(s.UMin()), r.UMax().UMax(s.UMax()))
}

// SMinWith returns the range of smin(x, y) for x in r and y in s.
func (r Range) SMinWith(s Range) Range {
	return r.bounded(s, r.SMin().SMin(s.SMin()), r.SMax().SMin(s.SMax()))
}

// SMaxWith returns the range of smax(x, y) for x in r and y in s.
func (r Range) SMaxWith(s Range) Range {
	return r.bounded(s, r.SMin().SMax(s.SMin()), r.SMax().SMax(s.SMax()))
}

// bounded returns the range from first to last, or none if an operand is empty.
func (r Range) bounded(s Range, first, last Int) Range {
	if r.empty || s.empty {
		return EmptyRange(first.Width())
	}
	return Between(first, last)
}

// ZExt returns the range of values zero-extended to a width that is no narrower.
func (r Range) ZExt(width int) Range {
	return r.bounded(r, r.UMin().ZExt(width), r.UMax().ZExt(width))
}

// SExt returns the range of values sign-extended to a width that is no narrower.
func (r Range) SExt(width int) Range {
	return r.bounded(r, r.SMin().SExt(width), r.SMax().SExt(width))
}

// Trunc returns the range of values truncated to the width.
func (r Range) Trunc(width int) Range {
	if r.span().BitLen() > width {
		return FullRange(width)
	}
	return r.bounded(r, r.first().Trunc(width), r.last().Trunc(width))
}
