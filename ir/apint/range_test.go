package apint_test

import (
	"testing"

	"github.com/loopopt/loopopt/ir/apint"
)

const rangeWidth = 3

func allValues() (values []apint.Int) {
	for v := range uint64(1 << rangeWidth) {
		values = append(values, apint.New(rangeWidth, v))
	}
	return values
}

func allRanges() []apint.Range {
	ranges := []apint.Range{apint.EmptyRange(rangeWidth)}
	for _, first := range allValues() {
		for _, last := range allValues() {
			ranges = append(ranges, apint.Between(first, last))
		}
	}
	return ranges
}

func TestRangesHoldEveryResult(t *testing.T) {
	values, ranges := allValues(), allRanges()
	for _, r := range ranges {
		for _, s := range ranges {
			check := func(name string, result apint.Range, v apint.Int) {
				if !result.Contains(v) {
					t.Fatalf("%s of %v and %v is %v, without %v", name, r, s, result, v)
				}
			}
			subset := true
			for _, x := range values {
				subset = subset && (r.Contains(x) || !s.Contains(x))
				if !r.Contains(x) {
					check("complement", r.Complement(), x)
					continue
				}
				check("union", r.Union(s), x)
				check("union", s.Union(r), x)
				check("zext", r.ZExt(5), x.ZExt(5))
				check("sext", r.SExt(5), x.SExt(5))
				check("trunc", r.Trunc(2), x.Trunc(2))
				check("lshr", r.LShr(1), x.LShr(1))
				check("ashr", r.AShr(1), x.AShr(1))
				if s.Contains(x) {
					check("intersection", r.Intersect(s), x)
				}
				for _, y := range values {
					if s.Contains(y) {
						checkArithmetic(check, r, s, x, y)
					}
				}
			}
			if r.ContainsRange(s) != subset {
				t.Fatalf("%v contains %v: got %v", r, s, !subset)
			}
		}
	}
}

func checkArithmetic(check func(string, apint.Range, apint.Int), r, s apint.Range, x, y apint.Int) {
	check("add", r.Add(s), x.Add(y))
	check("sub", r.Sub(s), x.Sub(y))
	check("mul", r.Mul(s), x.Mul(y))
	check("and", r.And(s), x.And(y))
	check("or", r.Or(s), x.Or(y))
	check("umin", r.UMinWith(s), x.UMin(y))
	check("umax", r.UMaxWith(s), x.UMax(y))
	check("smin", r.SMinWith(s), x.SMin(y))
	check("smax", r.SMaxWith(s), x.SMax(y))
	if sum, wrapped := x.UAddOverflow(y); !wrapped {
		check("add nuw", r.AddNUW(s), sum)
	}
	if sum, wrapped := x.SAddOverflow(y); !wrapped {
		check("add nsw", r.AddNSW(s), sum)
	}
	if !y.IsZero() {
		check("udiv", r.UDiv(s), x.UDiv(y))
		check("urem", r.URem(s), x.URem(y))
	}
}

// Ranges beyond 64 bits take another way through the code. Each value here stands for all with those top bits.
func TestWideRangesAgreeWithNarrowOnes(t *testing.T) {
	const wide = rangeWidth + 64
	top := func(x apint.Int) apint.Int { return x.ZExt(wide).Shl(64) }
	widened := func(r apint.Range) apint.Range {
		if r.IsEmpty() {
			return apint.EmptyRange(wide)
		}
		first, last := r.Bounds()
		return apint.Between(top(first), top(last).Or(apint.LowBits(wide, 64)))
	}
	for _, r := range allRanges() {
		for _, s := range allRanges() {
			if widened(r).ContainsRange(widened(s)) != r.ContainsRange(s) {
				t.Fatalf("%v contains %v at one width only", r, s)
			}
		}
		for _, x := range allValues() {
			if got, want := widened(r).Add(apint.Single(top(x))), widened(r.Add(apint.Single(x))); got != want {
				t.Fatalf("%v + %v is %v, not %v", r, x, got, want)
			}
		}
	}
}
