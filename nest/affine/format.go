package affine

import (
	"slices"
	"strconv"
	"strings"
)

// Format writes p as in C, with the names of its variables: "i*n + j - 1".
func (p Poly) Format(name func(Var) string) string {
	if p.lost {
		return "?"
	}
	if len(p.terms) == 0 {
		return "0"
	}
	terms := slices.Clone(p.terms)
	if lead := slices.IndexFunc(terms, func(t Term) bool { return t.Factor > 0 }); lead > 0 {
		terms = slices.Insert(slices.Delete(terms, lead, lead+1), 0, p.terms[lead])
	}
	var text strings.Builder
	for i, t := range terms {
		switch {
		case t.Factor < 0 && i == 0:
			text.WriteString("-")
		case t.Factor < 0:
			text.WriteString(" - ")
		case i > 0:
			text.WriteString(" + ")
		}
		var factors []string
		if abs(t.Factor) != 1 || t.Of.Degree() == 0 {
			factors = append(factors, strconv.FormatInt(abs(t.Factor), 10))
		}
		for _, v := range t.Of.Vars() {
			factors = append(factors, name(v))
		}
		text.WriteString(strings.Join(factors, "*"))
	}
	return text.String()
}

// FormatConstraint writes p >= 0 with no negative term on either side: "n >= i + 1".
func (p Poly) FormatConstraint(name func(Var) string) string {
	left := p.Filter(func(t Term) bool { return t.Factor > 0 })
	right := left.Sub(p)
	if _, isNumber := left.Constant(); isNumber {
		return right.Format(name) + " <= " + left.Format(name)
	}
	return left.Format(name) + " >= " + right.Format(name)
}
