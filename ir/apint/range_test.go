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

// Ranges beyond 64 bits take another way through the code, and those of 64 are at the edge of a word.
func TestWideRangesAgreeWithNarrowOnes(t *testing.T) {
	for _, wide := range []int{64, 65, rangeWidth + 64, 200} {
		checkWidened(t, wide)
	}
}

// checkWidened lets each narrow value stand for all with those top bits.
func checkWidened(t *testing.T, wide int) {
	top := func(x apint.Int) apint.Int { return x.ZExt(wide).Shl(wide - rangeWidth) }
	filled := func(x apint.Int) apint.Int { return top(x).Or(apint.LowBits(wide, wide-rangeWidth)) }
	widened := func(r apint.Range) apint.Range {
		if r.IsEmpty() {
			return apint.EmptyRange(wide)
		}
		first, last := r.Bounds()
		return apint.Between(top(first), filled(last))
	}
	for _, r := range allRanges() {
		w := widened(r)
		if w.IsFull() != r.IsFull() || w.Complement() != widened(r.Complement()) {
			t.Fatalf("%v has another complement than %v", w, r)
		}
		extremes := [...]apint.Int{top(r.UMin()), filled(r.UMax()), top(r.SMin()), filled(r.SMax())}
		if !r.IsEmpty() && extremes != [...]apint.Int{w.UMin(), w.UMax(), w.SMin(), w.SMax()} {
			t.Fatalf("the extremes of %v are not %v", w, extremes)
		}
		for _, s := range allRanges() {
			if w.ContainsRange(widened(s)) != r.ContainsRange(s) || w.Intersect(widened(s)) != widened(r.Intersect(s)) {
				t.Fatalf("%v meets %v otherwise at %d bits", r, s, wide)
			}
		}
		for _, x := range allValues() {
			if got, want := w.Add(apint.Single(top(x))), widened(r.Add(apint.Single(x))); got != want {
				t.Fatalf("%v + %v is %v, not %v", r, x, got, want)
			}
		}
	}
}

func TestExtremesOfRanges(t *testing.T) {
	for _, r := range allRanges()[1:] {
		first, _ := r.Bounds()
		want := [...]apint.Int{first, first, first, first}
		for _, x := range allValues() {
			if r.Contains(x) {
				want = [...]apint.Int{want[0].UMin(x), want[1].UMax(x), want[2].SMin(x), want[3].SMax(x)}
			}
		}
		if got := [...]apint.Int{r.UMin(), r.UMax(), r.SMin(), r.SMax()}; got != want {
			t.Errorf("%v has the extremes %v, not %v", r, got, want)
		}
	}
}
