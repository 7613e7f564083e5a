package affine

import "slices"

// Eliminate returns constraints without v that hold wherever the given affine ones do for some v.
func Eliminate(constraints []Poly, v Var) []Poly {
	var result []Poly
	for _, lower := range constraints {
		a := lower.Slope(v)
		if a == 0 {
			result = append(result, lower)
		}
		for _, upper := range constraints {
			if b := -upper.Slope(v); a > 0 && b > 0 {
				result = append(result, lower.Scale(b).AddScaled(a, upper).Tightened())
			}
		}
	}
	return result
}

// Prune returns the constraints without those that follow from the others and the facts. Of two that
// follow from each other, the earlier stays.
func Prune(facts, constraints []Poly) []Poly {
	kept := slices.Clone(constraints)
	for i := len(kept) - 1; i >= 0; i-- {
		if Solve(facts, kept[:i], kept[i+1:], []Poly{kept[i].Not()}) == No {
			kept = slices.Delete(kept, i, i+1)
		}
	}
	return kept
}

// Zero returns the two constraints that say that p is zero.
func Zero(p Poly) []Poly { return []Poly{p, p.Neg()} }

// Least returns the least value that p takes under the constraints, if it lies within limit of zero.
func Least(constraints []Poly, p Poly, limit int64) (least int64, ok bool) {
	atLeast := func(c int64) bool { return Implies(constraints, p.Plus(-c)) }
	low, high := -limit, limit
	if !atLeast(low) || atLeast(high) {
		return 0, false
	}
	for high-low > 1 {
		if middle := (low + high) / 2; atLeast(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low, true
}
