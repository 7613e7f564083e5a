// Package affine holds the arithmetic of loop nests: polynomials over counters and parameters, and a
// solver that tells whether linear constraints have an integer solution.
//
// Numbers are mathematical integers; nothing wraps. A constraint is a [Poly] that is at least zero.
package affine

import (
	"cmp"
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
)

// A Var is a loop counter or a parameter, which is a number that stays the same throughout a nest.
type Var uint16

const (
	counterBit Var = 1 << 14
	primeBit   Var = 1 << 15
)

// Param returns the parameter with an index.
func Param(index int) Var { return Var(index + 1) }

// Counter returns the counter with an index.
func Counter(index int) Var { return Var(index+1) | counterBit }

// Index returns the number that v was made from.
func (v Var) Index() int { return int(v&^(counterBit|primeBit)) - 1 }

// IsCounter tells a counter from a parameter.
func (v Var) IsCounter() bool { return v&counterBit != 0 }

// Primed returns the name of a counter in a second instance of a statement.
func (v Var) Primed() Var { return v | primeBit }

// A Monomial is a product of variables in falling order, filled up with zeros. The empty product is 1.
type Monomial [6]Var

// Vars returns the factors.
func (m Monomial) Vars() []Var { return m[:m.Degree()] }

// Degree returns the number of factors.
func (m Monomial) Degree() int {
	n := 0
	for n < len(m) && m[n] != 0 {
		n++
	}
	return n
}

// HasCounter reports whether a factor is a counter.
func (m Monomial) HasCounter() bool { return m[0].IsCounter() }

// is is ==, but quick for monomials that differ.
func (m *Monomial) is(n *Monomial) bool { return m[0] == n[0] && *m == *n }

func (m Monomial) compare(n Monomial) int {
	if m == n {
		return 0
	}
	return cmp.Or(cmp.Compare(n.Degree(), m.Degree()), slices.Compare(n[:], m[:]))
}

func (m Monomial) times(n Monomial) (product Monomial, ok bool) {
	degree := m.Degree() + n.Degree()
	if degree > len(m) {
		return product, false
	}
	copy(product[copy(product[:], m.Vars()):], n.Vars())
	slices.Sort(product[:degree])
	slices.Reverse(product[:degree])
	return product, true
}

func (m Monomial) over(n Monomial) (quotient Monomial, ok bool) {
	for _, v := range n.Vars() {
		at := slices.Index(m[:], v)
		if at < 0 {
			return m, false
		}
		copy(m[at:], m[at+1:])
		m[len(m)-1] = 0
	}
	return m, true
}

// A Term is a multiple of a monomial.
type Term struct {
	Factor int64
	Of     Monomial
}

// Poly returns the term as a polynomial.
func (t Term) Poly() Poly {
	if t.Factor == 0 {
		return Poly{}
	}
	return Poly{terms: []Term{t}, lost: !fits(t.Factor)}
}

// A Poly is an immutable polynomial with integer coefficients. The zero value is 0. A result with a
// coefficient beyond 2^61 or a degree beyond six is not [Poly.Valid], and nor is anything made from it.
type Poly struct {
	terms []Term // highest degree first
	lost  bool
}

const maxFactor = 1 << 61

func fits(x int64) bool { return -maxFactor <= x && x <= maxFactor }

func abs(x int64) int64 { return max(x, -x) }

func product(x, y int64) (p int64, ok bool) {
	high, low := bits.Mul64(uint64(abs(x)), uint64(abs(y)))
	return x * y, high == 0 && low <= maxFactor
}

// Const returns a number as a polynomial.
func Const(c int64) Poly { return Term{Factor: c}.Poly() }

// Of returns a variable as a polynomial.
func Of(v Var) Poly { return Term{1, Monomial{v}}.Poly() }

// Valid reports whether p is exact.
func (p Poly) Valid() bool { return !p.lost }

// Terms returns the terms, those of the highest degree first. The slice must not be changed.
func (p Poly) Terms() []Term { return p.terms }

// Add returns p + q.
func (p Poly) Add(q Poly) Poly { return p.AddScaled(1, q) }

// Sub returns p - q.
func (p Poly) Sub(q Poly) Poly { return p.AddScaled(-1, q) }

// Plus returns p + c.
func (p Poly) Plus(c int64) Poly { return p.AddScaled(1, Const(c)) }

// Scale returns c * p.
func (p Poly) Scale(c int64) Poly { return Poly{}.AddScaled(c, p) }

// Neg returns -p.
func (p Poly) Neg() Poly { return p.Scale(-1) }

// Not returns the constraint that holds just where the constraint p does not.
func (p Poly) Not() Poly { return Const(-1).Sub(p) }

// AddScaled returns p + c*q.
func (p Poly) AddScaled(c int64, q Poly) Poly {
	sum := Poly{terms: p.terms, lost: p.lost || q.lost || !fits(c)}
	if c == 0 || len(q.terms) == 0 {
		return sum
	}
	sum.terms = make([]Term, 0, len(p.terms)+len(q.terms))
	rest := p.terms
	for _, t := range q.terms {
		for len(rest) > 0 && rest[0].Of.compare(t.Of) < 0 {
			sum.terms, rest = append(sum.terms, rest[0]), rest[1:]
		}
		factor, ok := product(c, t.Factor)
		if len(rest) > 0 && rest[0].Of == t.Of {
			factor, rest = factor+rest[0].Factor, rest[1:]
		}
		sum.lost = sum.lost || !ok || !fits(factor)
		if factor != 0 {
			sum.terms = append(sum.terms, Term{factor, t.Of})
		}
	}
	sum.terms = append(sum.terms, rest...)
	return sum
}

// maxTerms keeps products of sums from growing exponentially.
const maxTerms = 256

// Mul returns p * q.
func (p Poly) Mul(q Poly) Poly {
	if p.lost || q.lost || len(p.terms)*len(q.terms) > maxTerms {
		return Poly{lost: true}
	}
	var sum Poly
	for _, s := range p.terms {
		row := Poly{terms: make([]Term, len(q.terms))}
		for i, t := range q.terms {
			of, ok := s.Of.times(t.Of)
			row.terms[i], row.lost = Term{t.Factor, of}, row.lost || !ok
		}
		sum = sum.AddScaled(s.Factor, row)
	}
	return sum
}

// Constant returns the value of p, if it has no variable.
func (p Poly) Constant() (c int64, ok bool) {
	return p.Offset(), !p.lost && (len(p.terms) == 0 || p.terms[0].Of[0] == 0)
}

// Offset returns the term without variables.
func (p Poly) Offset() int64 {
	if n := len(p.terms); n > 0 && p.terms[n-1].Of[0] == 0 {
		return p.terms[n-1].Factor
	}
	return 0
}

// Is reports whether p is the number c.
func (p Poly) Is(c int64) bool {
	value, ok := p.Constant()
	return ok && value == c
}

// Equal reports whether two valid polynomials are the same.
func (p Poly) Equal(q Poly) bool { return !p.lost && !q.lost && slices.Equal(p.terms, q.terms) }

// Key returns a string that is the same for equal polynomials only, for use in maps.
func (p Poly) Key() string {
	key := make([]byte, 0, 64)
	for _, t := range p.terms {
		key = binary.AppendVarint(key, t.Factor)
		for _, v := range t.Of.Vars() {
			key = binary.AppendUvarint(key, uint64(v))
		}
		key = append(key, 0)
	}
	return string(key)
}

// Vars yields each factor of each term.
func (p Poly) Vars() iter.Seq[Var] {
	return func(yield func(Var) bool) {
		for _, t := range p.terms {
			for _, v := range t.Of {
				if v != 0 && !yield(v) {
					return
				}
			}
		}
	}
}

// Has reports whether p mentions v.
func (p Poly) Has(v Var) bool {
	return slices.ContainsFunc(p.terms, func(t Term) bool { return slices.Contains(t.Of[:], v) })
}

// HasCounter reports whether p mentions any counter.
func (p Poly) HasCounter() bool {
	return slices.ContainsFunc(p.terms, func(t Term) bool { return t.Of.HasCounter() })
}

// IsAffine reports whether p is valid, and multiplies counters by numbers only.
func (p Poly) IsAffine() bool {
	return !p.lost && !slices.ContainsFunc(p.terms, func(t Term) bool { return t.Of.HasCounter() && t.Of[1] != 0 })
}

// IsStrided reports whether p is valid, and multiplies no counter by a counter.
func (p Poly) IsStrided() bool {
	return !p.lost && !slices.ContainsFunc(p.terms, func(t Term) bool { return t.Of[1].IsCounter() })
}

// Filter returns the sum of the terms that keep accepts.
func (p Poly) Filter(keep func(Term) bool) Poly {
	kept := Poly{lost: p.lost}
	for _, t := range p.terms {
		if keep(t) {
			kept.terms = append(kept.terms, t)
		}
	}
	return kept
}

// Split returns p as coefficient*v + rest, where rest does not mention v.
func (p Poly) Split(v Var) (coefficient, rest Poly) {
	coefficient.lost, rest.lost = p.lost, p.lost
	for _, t := range p.terms {
		if of, ok := t.Of.over(Monomial{v}); ok {
			coefficient.terms = append(coefficient.terms, Term{t.Factor, of})
		} else {
			rest.terms = append(rest.terms, t)
		}
	}
	return coefficient, rest
}

// Slope returns the number that v alone is multiplied by.
func (p Poly) Slope(v Var) int64 {
	for _, t := range p.terms {
		if t.Of == (Monomial{v}) {
			return t.Factor
		}
	}
	return 0
}

// Substitute returns p with q in the place of v.
func (p Poly) Substitute(v Var, q Poly) Poly {
	if !p.Has(v) {
		return p
	}
	coefficient, rest := p.Split(v)
	return rest.Add(coefficient.Substitute(v, q).Mul(q))
}

// Primed returns p with each counter [Var.Primed].
func (p Poly) Primed() Poly {
	primed := Poly{terms: slices.Clone(p.terms), lost: p.lost}
	for i := range primed.terms {
		for j, v := range primed.terms[i].Of {
			if v.IsCounter() {
				primed.terms[i].Of[j] = v.Primed()
			}
		}
	}
	return primed
}

// Abs returns p with every coefficient made positive.
func (p Poly) Abs() Poly {
	positive := Poly{terms: slices.Clone(p.terms), lost: p.lost}
	for i, t := range positive.terms {
		positive.terms[i].Factor = abs(t.Factor)
	}
	return positive
}

// Content returns the greatest common divisor of the coefficients.
func (p Poly) Content() int64 {
	var g int64
	for _, t := range p.terms {
		g = GCD(g, t.Factor)
	}
	return g
}

// Divide returns p as quotient*d + rest, by long division of the terms that d's first one divides.
func (p Poly) Divide(d Poly) (quotient, rest Poly) {
	lead := d.terms[0]
	for len(p.terms) > 0 && !p.lost {
		t := p.terms[0]
		of, ok := t.Of.over(lead.Of)
		if ok && t.Factor%lead.Factor == 0 {
			q := Term{t.Factor / lead.Factor, of}.Poly()
			quotient, p = quotient.Add(q), p.Sub(q.Mul(d))
		} else {
			rest, p.terms = rest.Add(t.Poly()), p.terms[1:]
		}
	}
	return quotient, rest.Add(p)
}

// Tightened returns the same constraint on integers with the smallest coefficients.
func (p Poly) Tightened() Poly {
	variable := p.Plus(-p.Offset())
	g := variable.Content()
	if g <= 1 {
		return p
	}
	quotient, _ := variable.Divide(Const(g))
	quotient.lost = p.lost
	return quotient.Plus(FloorDiv(p.Offset(), g))
}

// GCD returns the greatest common divisor, which is never negative.
func GCD(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return abs(a)
}

// FloorDiv divides by a positive number, and rounds down.
func FloorDiv(a, b int64) int64 {
	if a%b < 0 {
		return a/b - 1
	}
	return a / b
}
